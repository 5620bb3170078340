"""The phrase lists of data/reading.toml, as tests on a text."""

import re
from functools import cache

from graphmem.resources import data


def has_cue(name: str, text: str) -> bool:
    return cue(name).search(text) is not None


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('reading')[name])})\b", re.IGNORECASE)
