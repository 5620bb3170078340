"""Retrieved passages with the turns around them, retold in the third person."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from graphmem.dates import TimeExpression, find_times
from graphmem.language.markers import is_bulk
from graphmem.language.parser import parse_all
from graphmem.language.sentences import sentence_spans
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage, in_session
from graphmem.query.reading.narration import narrate
from graphmem.query.reading.question import ASSISTANT, Question
from graphmem.query.scope import Scope
from graphmem.query.search import Found, search

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

CANDIDATES = 8
TURNS_BEFORE = 4
SITTING = timedelta(hours=6)  # turns further apart than this do not explain each other
REACH = 90  # characters on each side of a figure that can be about it
_JOINT = re.compile(r"[;,] (?:and|but|so|while)\b| (?:and|but|after|before|while|since) |[,;] ")
_LASTED = re.compile(
    r"(?:\b(?:has|have)|'s been|\bBeen) .*?\bfor (?:[a-z]+ ){,2}?"
    r"(?P<length>(?:an? (?:few |couple of )?|(?!past|last)\w+ )(?:day|week|month|year)s?)\b"
)


@dataclass(frozen=True)
class Line:
    """One sentence."""

    passage: Passage
    said: str
    told: str  # in the third person

    @property
    def asks(self) -> bool:
        return self.said.endswith("?")

    @cached_property
    def doc(self) -> "Doc":
        return parse_all([self.told], entities=False)[0]

    @cached_property
    def times(self) -> list[TimeExpression]:
        """What has gone on "for six weeks now" began six weeks ago."""
        found = find_times(self.told, self.passage.said_at)
        for lasted in _LASTED.finditer(self.told):
            start, end = lasted.span("length")
            for ago in find_times(f"{lasted['length']} ago", self.passage.said_at):
                found = [time for time in found if time.end <= start or end <= time.start]
                found.append(replace(ago, start=start, end=end, relation="since"))
        return sorted(found, key=lambda time: time.start)

    def token_at(self, offset: int) -> "Token":
        return next((t for t in self.doc if t.idx + len(t) > offset), self.doc[-1])

    def parts(self, spans: Sequence[tuple[int, int]]) -> list[str]:
        """The words that belong to each of several figures. Most stand before their figure."""
        cuts = [0]
        for (_, end), (start, _) in pairwise(spans):
            joint = _JOINT.search(self.told, end, max(end, start))
            cuts.append(joint.start() if joint else end)
        return [
            self.told[max(first, start - REACH) : min(last, end + REACH)]
            for (first, last), (start, end) in zip(
                pairwise([*cuts, len(self.told)]), spans, strict=False
            )
        ]

    def evidence(self) -> Evidence:
        return Evidence.of(self.passage, self.said)


@dataclass
class Excerpt:
    passage: Passage
    speaker: str  # as the retelling names them
    lines: list[Line]
    before: list[Line]  # the earlier turns of the same sitting
    prior: float  # from search

    @cached_property
    def prompt(self) -> list[Line]:
        """What the passage replies to: the questions of the turn before it, or else its end."""
        turn = [line for line in self.before if line.passage is self.before[-1].passage]
        return [line for line in turn if line.asks][-2:] or turn[-1:]


def retrieve(question: Question, scope: Scope, limit: int = CANDIDATES) -> list[Excerpt]:
    """Code, pasted documents and an assistant's essays tell nothing of anyone's life."""
    found = search(question.asked, scope, limit=3 * limit)
    if question.subject == ASSISTANT:
        found = [reply for each in found[:limit] for reply in _replies(each, scope)]
        said = list({each.passage.id: each for each in found[::-1]}.values())
        said.sort(key=lambda each: -each.score)
    else:
        said = [each for each in found if not is_bulk(each.passage)]
    said = [each for each in said if "```" not in each.passage.text]
    return _excerpts(said[:limit], question, scope)


def _replies(found: Found, scope: Scope) -> list[Found]:
    """A request has the subject's words, and its reply may have none of them."""
    passage = found.passage
    after = scope.reader.range(
        Passage, in_session(passage.session_id), start=passage.order(), limit=2
    )
    return [Found(each, found.score) for each in after if each.speaker == "assistant"][:1]


def _excerpts(found: Sequence[Found], question: Question, scope: Scope) -> list[Excerpt]:
    excerpts = []
    for passage, score in found:
        earlier = scope.reader.range(
            Passage,
            in_session(passage.session_id),
            stop=passage.order(),
            limit=TURNS_BEFORE,
            reverse=True,
        )
        turns = [p for p in reversed(earlier) if passage.said_at - p.said_at <= SITTING]
        cast = {_name(turn, question) for turn in (*turns, passage)}
        if len(cast) == 1:
            cast |= set(scope.profile.speakers)
        if len(cast) == 1:
            cast |= {ASSISTANT, question.owner}
        before = [line for turn in turns for line in _lines(turn, question, cast)]
        if lines := _lines(passage, question, cast):
            excerpts.append(Excerpt(passage, _name(passage, question), lines, before, score))
    return excerpts


def _name(passage: Passage, question: Question) -> str:
    return {"user": question.owner, "assistant": ASSISTANT}.get(passage.speaker, passage.speaker)


def _lines(passage: Passage, question: Question, cast: set[str]) -> list[Line]:
    speaker = _name(passage, question)
    others = cast - {speaker}
    listener = next(iter(others)) if len(others) == 1 else None  # in a group, "you" is unclear
    sentences = (passage.text[start:end] for start, end in sentence_spans(passage.text))
    lines = (Line(passage, said, narrate(said, speaker, listener)) for said in sentences)
    return [line for line in lines if line.told]
