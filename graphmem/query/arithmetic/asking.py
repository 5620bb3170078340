"""What a question about an amount wants measured, of what, and over which period."""

import re
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from graphmem.dates import find_times
from graphmem.language.parser import parse
from graphmem.language.sentences import sentence_spans
from graphmem.language.terms import stem, terms
from graphmem.model.time import Period
from graphmem.query.arithmetic.cues import listed, says, uses
from graphmem.query.arithmetic.quantities import BARE, CLOCK, MONEY, PERCENT, Measure
from graphmem.query.scope import Scope
from graphmem.resources import data

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

LONGEST = 400  # characters
_OPENING = re.compile(
    r"\b(?:how (?P<degree>many|much|long|far|old|often)|"
    r"(?:(?:total|combined|average|(?:difference|increase|decrease|change) in(?: the| my)?) )"
    r"(?:(?P<count>number) of)?|(?P<share>percent(?:age)?)|what time|"
    r"(?:more|less)(?= (?:on|for|money)\b.* than )|(?<=s the )amount|"
    r"difference(?= between)|(?P<tally>number) of)",
    re.IGNORECASE,
)
_DATE_LEAD = re.compile(r"\s*\b(?:in|on|during|over|for|from|since|within)? $")


@dataclass(frozen=True)
class Asking:
    text: str
    opening: re.Match[str]
    scope: Scope

    @cached_property
    def doc(self) -> "Doc":
        return parse(self.text)

    @property
    def degree(self) -> str:
        """ "Many" in "how many"."""
        return (self.opening["degree"] or "").lower()

    @property
    def is_polar(self) -> bool:
        return (
            re.match(r"(?:Did|Do|Does|Is|Was|Are|Were|Have|Has) (?!you\b)", self.text) is not None
        )

    @property
    def counts(self) -> bool:
        return self.degree == "many" or bool(self.opening["count"] or self.opening["tally"])

    @property
    def rest(self) -> str:
        return self.text[self.opening.end() :].strip(" ?.")

    @cached_property
    def topic(self) -> str:
        """`rest` without its dates."""
        text = self.rest
        for time in reversed(find_times(text, self.scope.now, tense="past")):
            text = _DATE_LEAD.sub("", text[: time.start]) + text[time.end :]
        return text

    @cached_property
    def verbs(self) -> set[str]:
        return set(terms(" ".join(token.text for token in self.doc if token.pos_ == "VERB")))

    @property
    def combines(self) -> bool:
        """Whether it takes more than one amount to answer."""
        compares = says("comparatives", self.text.partition(" I ")[0])
        lists = " and " in self.rest and (says("totals", self.text) or not self.counts)
        is_share = (
            says("remaining", self.text) or says("growing", self.text) or "difference" in self.text
        )
        return compares or lists or is_share or says("averages", self.text)

    @cached_property
    def periods(self) -> list[Period]:
        found: list[Period] = []
        if re.search(r"\bdo I\b", self.text):
            return found  # a habit: "on Saturday mornings"
        for time in find_times(self.text, self.scope.now, tense="past"):
            if time.relation == "since":
                today = self.scope.now
                found.append(Period.of_days(time.period.first, today.date(), today.tzinfo, "days"))
            elif time.relation == "at" and time.text.lower() != "recently":
                found.append(time.whole)
        return found

    def is_in_period(self, period: Period, *, stated: bool) -> bool:
        """Where the date is only that of the telling, the thing may have come some weeks before."""
        slack = timedelta(days=0 if stated else 21)
        return not self.periods or any(
            asked.first <= period.last and period.first - slack <= asked.last
            for asked in self.periods
        )

    @cached_property
    def named(self) -> list["Token"]:
        """The words for what is measured: "model kits" in "how many pieces of model kits"."""
        found: list[Token] = []
        for token in (t for t in self.doc if t.idx >= self.opening.end()):
            if _is_container(token):
                continue
            if token.lower_ == "of" and not found:
                continue
            if token.lower_ in ("more", "different", "total", "'s", "-"):
                continue
            if token.pos_ in ("NOUN", "PROPN", "ADJ") or (not found and token.pos_ == "VERB"):
                found.append(token)
                if token.tag_ == "NNS" and token.dep_ != "compound":
                    break
            elif found and token.tag_ in ("VBZ", "VBG") and token.pos_ == "VERB":
                found.append(token)  # a noun that was taken for a verb: "free stays"
            else:
                break
        return found

    @cached_property
    def measure(self) -> Measure | None:
        if self.opening["share"]:
            return Measure(PERCENT)
        if self.opening[0].lower() == "what time":
            return Measure(CLOCK)
        head = self.named[-1].lemma_.lower() if self.named else ""
        if self.counts:
            return measure_of(head) if head else None
        usual = data("arithmetic")["usual_units"]
        for word in (self.degree, *self.rest.split()[:1], *(t.lower_ for t in self.named)):
            if word in usual:
                return measure_of(usual[word])
        if head == "count" and len(self.named) > 1:
            return measure_of(self.named[-2].lemma_)
        if uses("paying", self.text) or (self.degree and says("comparatives", self.rest[:5])):
            return Measure(MONEY)
        if self.degree or not head:
            return None
        return measure_of(head) if self.named[-1].tag_ == "NNS" else Measure(BARE)


def _is_container(token: "Token") -> bool:
    return listed("containers", token.text) and token.doc[token.i + 1 : token.i + 2].text == "of"


def measure_of(noun: str) -> Measure:
    measure = Measure(stem(noun.lower()))
    return measure._replace(label=noun.lower()) if measure.is_unit else measure


def read_asking(question: str, scope: Scope) -> Asking | None:
    """None where the question wants no amount, or wants the assistant's words or advice."""
    text = question.replace("’", "'")
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    text = ([s for s in sentences if s.endswith("?")] or sentences or [""])[-1]
    opening = _OPENING.search(text)
    if opening is None or len(text) > LONGEST or says("not_own", text[opening.start() :]):
        return None
    return Asking(text, opening, scope)
