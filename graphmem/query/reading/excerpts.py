"""Retrieved passages with the turns around them, retold in the third person."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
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
from graphmem.query.reading.narration import narrate, rename
from graphmem.query.reading.question import ASSISTANT, Question
from graphmem.query.scope import Scope
from graphmem.query.search import Found, search

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

CANDIDATES = 8
RIVALS = 3
TURNS_BEFORE = 4
SITTING = timedelta(hours=6)  # turns further apart than this do not explain each other
REACH = 90  # characters on each side of a figure that can be about it
_JOINT = re.compile(r"[;,] (?:and|but|so|while)\b| (?:and|but|after|before|while|since) |[,;] ")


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
        return find_times(self.told, self.passage.said_at)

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

    @cached_property
    def opening(self) -> str:
        return " ".join([*(line.told for line in self.prompt), f"{self.speaker} said: "])

    @cached_property
    def text(self) -> str:
        return self.opening + " ".join(line.told for line in self.lines)

    def line_at(self, offset: int) -> tuple[Line, int] | None:
        """The message's own sentence that holds an offset of `text`, and where it starts."""
        start = 0
        for line in self.prompt:  # a long message is cut into passages anywhere
            if (
                offset < start + len(line.told)
                and line.passage.message_id == self.passage.message_id
            ):
                return line, start
            start += len(line.told) + 1
        start = len(self.opening)
        for line in self.lines:
            if start <= offset < start + len(line.told):
                return line, start
            start += len(line.told) + 1
        return None


def retrieve(question: Question, scope: Scope, limit: int = CANDIDATES) -> list[Excerpt]:
    """Code, pasted documents and an assistant's essays tell nothing of anyone's life."""
    found = search(question.asked, scope, limit=3 * limit)
    said = [each for each in found if not is_bulk(each.passage) and "```" not in each.passage.text]
    return _excerpts(said[:limit], question, scope)


def rivals(question: Question, scope: Scope, near: Sequence[Excerpt]) -> list[Excerpt]:
    """What the other person in the conversation said that would answer the same question.

    Where that fits much better, the question has given one person's story to another.
    """
    speakers, subject = scope.profile.speakers, question.subject
    present = (line.passage.speaker for e in near for line in (*e.lines, *e.before))
    other = next((name for name in present if name != subject and name in speakers), None)
    if other is None or subject is None or subject not in speakers:
        return []
    swapped = rename(question.asked, [(subject, other), (other, subject)])
    found = search(swapped, scope, limit=RIVALS)
    return _excerpts([f for f in found if f.passage.speaker == other], question, scope)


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
