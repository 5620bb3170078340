"""The parts of a question that say when: dates, and clauses about another event."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from graphmem.dates import find_times
from graphmem.model.time import Period
from graphmem.query.description import Relation, Timing
from graphmem.query.question.clause import Clause, is_nominal
from graphmem.resources import data, words

if TYPE_CHECKING:
    from spacy.tokens import Doc

_LINKS = ("in", "on", "at", "during", "of", "around", "from", "for", "over", "the", "as", "back")
_BOUNDS: dict[str, Relation] = {
    "before": "before",
    "after": "after",
    "since": "since",
    "until": "until",
    "till": "until",
    "by": "until",
}


@dataclass(frozen=True)
class Dates:
    """The dates of a question, each under the position of the last word before it."""

    by_position: dict[int, Timing]

    def within(self, clause: Clause) -> Timing | None:
        """The date that followed any word of the clause."""
        if not clause:
            return None
        first, last = clause.tokens[0].i, clause.tokens[-1].i
        return next((t for i, t in self.by_position.items() if first - 1 <= i <= last), None)


class Anchored(NamedTuple):
    main: Clause
    relation: Relation
    anchor: Clause


def take_dates(doc: "Doc", now: datetime) -> tuple[Clause, Dates]:
    """The question without its dates and their prepositions, and those dates."""
    ahead = any(token.lower_ in ("will", "upcoming", "next", "'ll") for token in doc)
    present = doc[0].lower_ in ("am", "is", "are") or any(t.lower_ in ("do", "am") for t in doc[:4])
    gone: set[int] = set()
    found: dict[int, Timing] = {}
    for time in find_times(doc.text, now, tense="future" if ahead else None if present else "past"):
        span = doc.char_span(time.start, time.end, alignment_mode="expand")
        if span is None or _is_cue(span.text.lower()):
            continue
        start = span.start
        while start and doc[start - 1].lower_ in _LINKS and start - 1 not in gone:
            start -= 1
            if doc[start].lower_ not in ("the", "of") and doc[start - 1].lower_ != "back":
                break
        relation = _BOUNDS.get(time.relation, "at")
        if start and doc[start - 1].lower_ in (*_BOUNDS, "between"):
            start -= 1
            relation = _BOUNDS.get(doc[start].lower_, relation)
        if "as of" in doc[start : span.end].text.lower():
            relation = "at"
        period = time.period
        if time.until:
            relation = "at"
            period = Period(start=period.start, end=time.until.end, precision="days")
        gone.update(range(start, span.end))
        found[start - 1] = Timing(relation=relation, period=period)
    for link in doc[:-1]:  # a month by itself is a date only where nothing else can be meant
        month = link.nbor()
        is_bare = month.i not in gone and (month.i + 1 == len(doc) or month.nbor().is_punct)
        if link.lower_ in _BOUNDS and is_bare:
            for time in find_times(f"in {month.text}", now, tense="past"):
                gone.update((link.i, month.i))
                found[link.i - 1] = Timing(relation=_BOUNDS[link.lower_], period=time.period)
    kept = (token for token in doc if token.i not in gone and not token.is_space)
    return Clause(tuple(token for token in kept if token.text != "?")), Dates(found)


def split_anchor(clause: Clause) -> Anchored | None:
    """ "where did I live" and "I joined Acme", either side of "when"."""
    relations: dict[str, Relation] = {
        phrase: relation
        for relation, phrases in data("questions")["connectives"].items()
        for phrase in phrases
    }
    for start, end in clause.spans(relations):
        anchor = clause[end:]
        is_adjective = clause.word(start - 1) in ("the", "look", "looked", "looking")
        is_adjective |= clause.word(start) == "follow" and clause.word(start - 1) in ("i", "we")
        is_frame = clause.word(start) == "the" and end - start == 2  # "the day I got her"
        if is_frame and clause.word(end) not in ("i", "we", "my", "our"):
            continue
        if is_adjective or clause.word(end) in ("all", ","):
            continue
        if any(is_nominal(t) or t.pos_ == "VERB" for t in anchor.without("fillers", "present")):
            phrase = " ".join(token.lower_ for token in clause[start:end])
            return Anchored(clause[:start], relations[phrase], anchor)
    return None


def _is_cue(text: str) -> bool:
    return text in words("questions", "present") or text in ("recently", "lately", "just now")
