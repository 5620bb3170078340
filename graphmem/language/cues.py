"""Wording that tells what a sentence is for, without a parse. The patterns are in recall.toml."""

import re
from functools import cache

from graphmem.resources import data


def plain(text: str) -> str:
    """The form of a text that cues are looked for in."""
    return text.lower().replace("’", "'")


@cache
def cue(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('recall')[name])})\b")


def shows(name: str, text: str) -> bool:
    return cue(name).search(plain(text)) is not None
