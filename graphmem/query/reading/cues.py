"""The phrase lists of data/reading.toml, as tests on a text."""

import re
from functools import cache

from graphmem.resources import data


def has_cue(name: str, text: str) -> bool:
    return _pattern(name).search(text.replace("’", "'")) is not None


def cues_in(name: str, text: str) -> list[str]:
    return [cue.lower() for cue in _pattern(name).findall(text.replace("’", "'"))]


@cache
def _pattern(name: str) -> re.Pattern[str]:
    phrases = [cue if "'" in cue[:2] else rf"\b{cue}" for cue in data("reading")[name]]
    return re.compile(rf"(?:{'|'.join(phrases)})\b", re.IGNORECASE)
