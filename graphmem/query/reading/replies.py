"""Candidates for what the assistant said earlier: a list's item, or a phrase of its prose."""

import math
import re
from collections.abc import Iterator

from graphmem.dates import find_durations
from graphmem.dates.vocabulary import any_of, number
from graphmem.language import comprehension
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import terms
from graphmem.model.graph import Evidence
from graphmem.model.message import Message, in_session
from graphmem.model.results import Answer, Plan
from graphmem.query.reading.candidates import Candidate, Signals
from graphmem.query.reading.cues import cue, has_cue
from graphmem.query.reading.phrases import LONGEST_TEXT, certainty
from graphmem.query.reading.question import Question
from graphmem.query.scope import Scope
from graphmem.query.search import search
from graphmem.query.wording import quoted, sentence
from graphmem.resources import data, words

MESSAGES = 6
_ITEM = re.compile(r"^[ \t#*]*(?:(?P<number>\d{1,3})[.)]|[-*•]) +(?P<text>.+)", re.MULTILINE)
_LABEL = re.compile(r"(.{2,80}?)(?::| [-–—] |\. |$)")
_PLACE = re.compile(
    rf"\b(?P<rank>\d+(?:st|nd|rd|th)|{any_of(data('dates')['ordinals'])}|last|final)"
    r" (?!time|chat|conversation|week|month|year|night)[a-z]"
)


def asks_for_reply(question: Question) -> bool:
    is_mine = re.search(r"\b(?:did|do|have|was|am) I\b", question.parsed.doc.text)
    return has_cue("recalling", question.asked) and not is_mine


def replies(question: Question, scope: Scope) -> Iterator[Candidate]:
    if question.kind in ("when", "whether"):
        return
    framing = words("reading", "looking_back") | words("reading", "framing")
    wanted = set(terms(question.asked)) - set(
        terms(" ".join(framing | words("lexicon", "framing")))
    )
    exchanges = list(_exchanges(question, scope))
    fits = _fits([f"{request} {reply.content}" for request, reply in exchanges], wanted)
    if not any(fits):
        return
    request, reply = exchanges[fits.index(max(fits))]
    text = re.sub(r"```.*?(?:```|\Z)|\*\*|__", "", reply.content, flags=re.DOTALL)
    absent = wanted - set(terms(f"{request} {text}"))
    names = set(terms(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+", question.asked))))
    shared = {"coverage": 1 - len(absent) / len(wanted), "name_missing": bool(absent & names)}
    for value, line, signals in _parts(question, wanted - set(terms(request)) or wanted, text):
        value, lengths = value.strip(' "“”*_.,:;'), find_durations(value)
        evidence = Evidence.of(reply, line)
        answer = Answer(
            known=True,
            text=f"{sentence(value)} {sentence(quoted(evidence))}",
            values=[value],
            days=round(lengths[0].days) if lengths else None,
            evidence=[evidence],
            plan=Plan(kind="reading", steps=["find the assistant's reply", f"take {value!r}"]),
        )
        yield Candidate("reply", shared | signals, answer)


def _exchanges(question: Question, scope: Scope) -> Iterator[tuple[str, Message]]:
    """Each reply that search finds, or finds the request of, with that request."""
    found = dict.fromkeys(p.message_id for p, _ in search(question.asked, scope, limit=16))
    for message in scope.reader.get(Message, list(found)[:MESSAGES]).values():
        tag, here = in_session(message.session_id), message.order()
        if message.role == "assistant":
            turns = [*scope.reader.range(Message, tag, stop=here, limit=1, reverse=True), message]
        else:
            turns = scope.reader.range(Message, tag, start=here, limit=2)
        if turns[-1].role == "assistant":
            yield turns[0].content, turns[-1]


def _fits(texts: list[str], wanted: set[str]) -> list[float]:
    """The wanted terms that each text holds, with those that few of them hold counting most."""
    held = [wanted.intersection(terms(text)) for text in texts]
    rarity = {t: math.log(1 + len(held) / max(1, sum(t in each for each in held))) for t in wanted}
    return [sum(rarity[term] for term in each) for each in held]


def _parts(question: Question, wanted: set[str], text: str) -> Iterator[tuple[str, str, Signals]]:
    asking = question.parsed.doc.text
    found = list(_ITEM.finditer(text))
    items = [item["text"] for item in [each for each in found if each["number"]] or found]
    place = _PLACE.search(asking)
    if place and items[1:] and place[0][:-1] not in text.lower():
        index = len(items) if place["rank"] in ("last", "final") else int(number(place["rank"]))
        yield from ((_label(item), item, {"by_place": 1.0}) for item in items[index - 1 : index])
        return
    items = [item["text"] for item in found]
    if items[1:] and question.kind in ("thing", "person", "place"):
        (second, _), (best, item) = sorted(zip(_fits(items, wanted), items, strict=True))[-2:]
        named = set(terms(_label(item)))
        if best and not named <= set(terms(question.asked)):
            signals = {"lead": 1 - second / best, "echo": len(named & wanted) / len(named)}
            yield _label(item), item, {"by_description": 1, **signals}
            if second < best:
                return
    lines = [text[start:end] for start, end in sentence_spans(text)]
    kept: set[int] = set()
    for _, index in sorted((-fit, index) for index, fit in enumerate(_fits(lines, wanted))):
        if sum(len(lines[each]) for each in kept) < LONGEST_TEXT * 2 / 3:
            kept |= {index, min(index + 1, len(lines) - 1)}
    prose = " ".join(lines[index] for index in sorted(kept))
    for span in (
        comprehension.answer_spans(cue("reporting").sub("", asking), prose)[:5] if prose else ()
    ):
        value = prose[span.start : span.end]
        if not set(terms(question.asked)).issuperset(terms(value)) and len(value.split()) <= 12:
            yield (
                value,
                next((each for each in lines if value in each), value),
                certainty(span.margin),
            )
            return


def _label(item: str) -> str:
    label = _LABEL.match(item)
    return label[1] if label else item
