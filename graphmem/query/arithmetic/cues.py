"""The word lists of data/arithmetic.toml, as tests on a text."""

import re
from functools import cache

from graphmem.language.terms import stem, terms
from graphmem.resources import words


def says(key: str, text: str) -> bool:
    """Whether the text holds a word or phrase of a list."""
    return pattern(key).search(text) is not None


@cache
def pattern(key: str) -> re.Pattern[str]:
    options = sorted(words("arithmetic", key), key=lambda word: (-len(word), word))
    return re.compile(rf"\b(?:{'|'.join(options)})\b", re.IGNORECASE)


def uses(key: str, text: str) -> bool:
    """Like `says`, for single words in any of their forms."""
    return not stems(key).isdisjoint(terms(text))


def listed(key: str, word: str) -> bool:
    return stem(word.lower()) in stems(key)


@cache
def stems(key: str) -> frozenset[str]:
    return frozenset(map(stem, words("arithmetic", key)))
