"""Candidates for an item of a list that the assistant gave, by its place or its description."""

import math
import re
from collections.abc import Iterator, Sequence

from graphmem.dates.vocabulary import any_of, number
from graphmem.language.terms import terms
from graphmem.model.message import Message
from graphmem.query.reading.candidates import Candidate, Signals, quoting
from graphmem.query.reading.excerpts import Line
from graphmem.query.reading.support import Support
from graphmem.resources import data

MOST_LISTS = 2
_ITEM = re.compile(r"^[ \t#*]*(?:(?P<number>\d{1,3})[.)]|[-*•]) +(?P<text>.+)", re.MULTILINE)
_LABEL = re.compile(r"(.{2,80}?)(?::| [-–—] |\. |$)")
_PLACE = re.compile(
    rf"\b(?P<rank>\d+(?:st|nd|rd|th)|{any_of(data('dates')['ordinals'])}|last|final)"
    r" (?!time|chat|conversation|week|month|year|night)[a-z]"
)


def items(support: Support) -> Iterator[Candidate]:
    question = support.question
    excerpts = {each.passage.message_id: each for each in support.excerpts}
    replies = support.scope.reader.get(Message, excerpts)
    for rank, (id_, excerpt) in enumerate(list(excerpts.items())[:MOST_LISTS]):
        text = re.sub(r"```.*?(?:```|\Z)|\*\*|__", "", replies[id_].content, flags=re.DOTALL)
        coverage = support.coverage(text, *(line.told for line in excerpt.before))
        for item, signals in _meant(support, text) if coverage else ():
            signals |= {"coverage": 2 * coverage, "later_found": rank}
            answer = quoting(_label(item), Line(excerpt.passage, item, item), question)
            yield Candidate("item", signals, answer)


def _fits(texts: Sequence[str], wanted: set[str]) -> list[float]:
    """The wanted terms that each text holds, with those that few of them hold counting most."""
    held = [wanted.intersection(terms(text)) for text in texts]
    rarity = {t: math.log(1 + len(held) / max(1, sum(t in each for each in held))) for t in wanted}
    return [sum(rarity[term] for term in each) for each in held]


def _meant(support: Support, text: str) -> Iterator[tuple[str, Signals]]:
    question, found = support.question, list(_ITEM.finditer(text))
    place = _PLACE.search(question.text)
    if place and place[0][:-1] not in text.lower():
        numbered = [item["text"] for item in [each for each in found if each["number"]] or found]
        index = len(numbered) if place["rank"] in ("last", "final") else int(number(place["rank"]))
        yield from ((item, {"by_place": 1.0}) for item in numbered[index - 1 : index])
    elif found[1:] and question.kind in ("thing", "person", "place"):
        listed, wanted = [item["text"] for item in found], set(question.keywords)
        (second, _), (best, item) = sorted(zip(_fits(listed, wanted), listed, strict=True))[-2:]
        named = set(terms(_label(item)))
        if best and not named <= set(terms(question.asked)):
            yield item, {"lead": 2 - 2 * second / best, "echo": len(named & wanted) / len(named)}


def _label(item: str) -> str:
    label = _LABEL.match(item)
    return (label[1] if label else item).strip(' "“”*_.,:;')
