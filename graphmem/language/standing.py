"""Statements that are meant to last: instructions to the assistant, and preferences."""

import re
from functools import cache

from graphmem.resources import data


def is_instruction(sentence: str) -> bool:
    """ "Always give metric units", "From now on, be brief"; not "I always walk to work"."""
    return bool(_pattern("instruction").search(_plain(sentence)))


def is_preference(sentence: str) -> bool:
    """A taste or a constraint of the speaker: "I prefer trains", "I'm allergic to nuts"."""
    return bool(_pattern("preference").search(_plain(sentence)))


def _plain(sentence: str) -> str:
    return sentence.lower().replace("’", "'")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(data('recall')[name])})\b")
