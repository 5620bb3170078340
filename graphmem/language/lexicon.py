"""When two words count as the same, and how nearly."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from graphmem.language.terms import stem
from graphmem.model.assertion import Phase
from graphmem.resources import data, words

T = TypeVar("T")
_WORD = re.compile(r"[^\W_]+")


class Action(NamedTuple):
    """A verb as a stem, with the words that a phrasal verb needs beside it."""

    stem: str
    extra: frozenset[str] = frozenset()


def stems(text: str) -> list[str]:
    """Unlike search terms, these keep the stop words: May and Will are names."""
    return [stem(word) for word in _WORD.findall(text.casefold())]


def action(phrase: str) -> Action:
    first, *rest = stems(phrase) or [""]
    return Action(first, frozenset(rest))


@cache
def stemmed(key: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words("lexicon", key))


def same_family(first: str, second: str) -> bool:
    """Whether two stems differ only by an ending: "allergi" and "allerg"."""
    short, long = sorted((first, second), key=len)
    if short.endswith(("e", "i")) and not long.startswith(short):
        short = short[:-1]
    fits = long.startswith(short) and len(short) >= (3 if long == f"{short}er" else 4)
    return fits and long[len(short) :] in words("lexicon", "endings")


def other_names(word: str) -> frozenset[str]:
    """The stems that name the same thing as a stem: mum for mother."""
    return _same_things().get(word, frozenset())


def senses(verb: str, beside: Iterable[str]) -> frozenset[int]:
    """The groups of synonyms that a verb belongs to. With its particle it is another verb."""
    entries = _synonyms().get(verb)
    return frozenset(_most_specific(entries, frozenset(beside)) if entries else ())


def phase_of(verb: str, beside: Iterable[str]) -> Phase | None:
    """Whether a verb tells of a start or of an end, whatever its object."""
    return next(iter(_most_specific(_phases().get(verb, []), frozenset(beside))), None)


def _most_specific(entries: list[tuple[frozenset[str], T]], beside: frozenset[str]) -> list[T]:
    fitting = [(len(extra), value) for extra, value in entries if extra <= beside]
    longest = max((size for size, _ in fitting), default=0)
    return [value for size, value in fitting if size == longest]


@cache
def _synonyms() -> dict[str, list[tuple[frozenset[str], int]]]:
    index: dict[str, list[tuple[frozenset[str], int]]] = {}
    for number, group in enumerate(data("lexicon")["synonyms"]):
        for verb in map(action, group):
            index.setdefault(verb.stem, []).append((verb.extra, number))
    return index


@cache
def _phases() -> dict[str, list[tuple[frozenset[str], Phase]]]:
    index: dict[str, list[tuple[frozenset[str], Phase]]] = {}
    lists: dict[Phase, str] = {"begins": "beginning", "ends": "ending"}
    for phase, key in lists.items():
        for verb in map(action, data("lexicon")[key]):
            index.setdefault(verb.stem, []).append((verb.extra, phase))
    return index


@cache
def _same_things() -> dict[str, frozenset[str]]:
    index: dict[str, frozenset[str]] = {}
    for group in data("lexicon")["same_things"]:
        members = frozenset(map(stem, group))
        index.update({member: index.get(member, members) | members for member in members})
    return index
