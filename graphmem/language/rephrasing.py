"""Idioms and turns of syntax, put into the plain words that the rules know."""

import re
from functools import cache

from graphmem.resources import data


def rephrased(text: str, rules: str, *, ignore_case: bool = False) -> str:
    """Applies the rules of data/RULES.toml in order: each is cues, a pattern, and plain words.

    A pattern is tried, and compiled, only on text that holds one of its cues.
    """
    lower = text.lower()
    for cues, pattern, plain in _rules(rules):
        if any(cue in lower for cue in cues):
            text = _compiled(rules, pattern, ignore_case).sub(plain, text)
            lower = text.lower()
    return " ".join(text.split())


@cache
def _rules(name: str) -> list[tuple[list[str], str, str]]:
    return [(cues.split("|"), pattern, plain) for cues, pattern, plain in data(name)["rules"]]


@cache
def _compiled(name: str, pattern: str, ignore_case: bool) -> re.Pattern[str]:
    parts = data(name)["parts"]
    whole = re.sub(r"<([A-Z]+)>", lambda part: f"(?:{parts[part[1]]})", pattern)
    return re.compile(rf"\b(?:{whole})", re.IGNORECASE if ignore_case else 0)
