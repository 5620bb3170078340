"""A rule is a pattern that finds a span, and a function that reads it or turns it down."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Literal

from graphmem.dates.periods import Days
from graphmem.dates.refine import PART
from graphmem.dates.vocabulary import MONTHS, any_of, listed, spelled_year, steps_of
from graphmem.model.time import Period

Relation = Literal["at", "since", "until", "before", "after", "by"]
Tense = Literal["past", "future"]
DIGIT, FOUR_DIGITS = "0", "0000"  # the cues of rules that need only figures
# People muddle tense near the day: "I signed up for the race on 20 May", said on 3 May.
NEAR_DAYS = 31
_REACH = 160  # how far from a span its sentence is read
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_TENSE_CUE = re.compile(
    rf"\b(?:(?P<future>{any_of(listed('future_cues'))})|"
    rf"(?P<present>{any_of(listed('present_cues'))})|"
    rf"(?P<past>{any_of(listed('past_cues'))}|[a-z]{{2,}}ed))\b"
)
_ASKS = re.compile(r"\W*(?:what|who|which|how|did)\b")
_REQUESTS = re.compile(rf"\W*{any_of(listed('requests'))}\b")
PROMISE = any_of(listed("promises"))
_GOINGS = any_of(listed("goings")) + " "


@dataclass(frozen=True)
class TimeExpression:
    """A date in a text. The span leaves out the preposition that `relation` stands for."""

    start: int
    end: int
    text: str
    period: Period
    relation: Relation = "at"
    until: Period | None = None  # the end of a range, which `period` begins
    relative: bool = False  # whether reading it needed the time of speaking

    @property
    def whole(self) -> Period:
        """The period, or all of a range."""
        if self.until is None:
            return self.period
        precision = "years" if self.period.precision == "year" else self.period.precision
        if precision in ("moment", "day"):
            precision = "days"
        return Period(start=self.period.start, end=self.until.end, precision=precision)


@dataclass
class Span:
    """A match in folded text, with what is needed to read it."""

    match: re.Match[str]
    original: str
    said_at: datetime
    given_tense: Tense | None
    frame: TimeExpression | None = None  # a longer period that is named beside it

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    @property
    def today(self) -> date:
        return self.said_at.date()

    @property
    def anchor(self) -> date:
        """The day around which to look for a recurring date."""
        return self.frame.period.first if self.frame else self.today

    @cached_property
    def before(self) -> str:
        """The sentence up to the span."""
        start = self.match.start()
        return _SENTENCE_END.split(self.match.string[max(0, start - _REACH) : start])[-1]

    @cached_property
    def after(self) -> str:
        end = self.match.end()
        return _SENTENCE_END.split(self.match.string[end : end + _REACH])[0]

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})$", self.before[-48:]))

    @cached_property
    def lead(self) -> str:
        """The word just before the span, if no punctuation comes between."""
        found = re.search(r"([a-z]+) +$", self.before[-24:])
        return found[1] if found else ""

    @property
    def follower(self) -> str:
        found = re.match(r" +([a-z]+)", self.after)
        return found[1] if found else ""

    @property
    def counts_something(self) -> bool:
        """Whether the end of the span belongs to the next word: "in 2000 words"."""
        return bool(self.follower) and self.follower not in listed("after_number")

    @property
    def says_when(self) -> bool:
        """Whether it stands where a date needs no preposition: "I'm away the weekend"."""
        return self.follower in listed("after_date") and self.follows(_GOINGS)

    @property
    def is_part(self) -> bool:
        """Whether a part of it is named: "early", "the end of"."""
        return bool(PART.search(self.before[-48:]))

    @property
    def is_story(self) -> bool:
        """In "we left the following week", the week follows some other time than now."""
        return self.tense == "past" and not self.is_asked

    @property
    def is_asked(self) -> bool:
        return bool(_ASKS.match(self.before) or _REQUESTS.match(self.before))

    @property
    def is_arranged(self) -> bool:
        """Whether it is in a request or a promise, which count from now."""
        return bool(_REQUESTS.match(self.before) or self.follows(rf"{PROMISE}\b.*"))

    @property
    def is_label(self) -> bool:
        """Whether the figures name something else: a version, or part of a telephone number."""
        is_joined = re.search(r"\w-$|\+\d+ $", self.before[-8:])
        return self.lead in listed("labels") or bool(is_joined)

    @property
    def is_habitual(self) -> bool:
        return bool(re.search(r"\b(every|each|usually|always|often|used to)\b", self.before[-40:]))

    @property
    def is_in_a_name(self) -> bool:
        """As in "Mr Friday", "TGI Friday's" and "the Sunday Times"."""
        start, end = self.match.span()
        before, after = self.original[max(0, start - 12) : start], self.original[end : end + 3]
        is_titled = re.search(r"\b(?:Mrs?|Ms|Miss|Dr)\.? $", before)
        is_branded = re.search(r"\b[A-Z]{2,5} $", before) and after[:2] in ("'s", "’s")
        opens_title = before.lower().endswith("the ") and re.match(r" [A-Z][a-z]", after)
        return bool(is_titled or is_branded or (opens_title and self.follower not in MONTHS))

    def capitalised(self, group: str) -> bool:
        return self.original[self.match.start(group)].isupper()

    @cached_property
    def tense(self) -> Tense | None:
        """The caller's tense, else that of the nearest verb. "Booked for Friday" looks ahead."""
        if self.lead == "since":
            return "past"
        if self.follows("(now|today|tomorrow) (until|till|to|through) "):
            return "future"
        if self.lead == "for" and re.search(r"book|schedul|reserv|\bset\b|plan", self.before):
            return "future"
        is_moving = self.lead == "to" or (self.lead, self.follower) == ("from", "to")
        if is_moving and re.search(r"moved|push|postpon|resched|extend", self.before):
            return None if " from " in self.before else "future"
        if self.lead in ("by", "due"):  # a deadline is often set in the past tense
            return "future" if self.given_tense == "future" else None
        if self.given_tense:
            return self.given_tense
        earlier = reversed(list(_TENSE_CUE.finditer(self.before)))
        for cue in (*earlier, *_TENSE_CUE.finditer(self.after)):
            if cue[0] not in listed("not_past"):
                return "past" if cue["past"] else "future" if cue["future"] else None
        return None

    def choose(self, occurrences: Iterable[Days], *, slack: int = 0) -> Days | None:
        """Which of a recurring date's occurrences, given in order, is meant.

        The frame decides, or else "last" and "next", the tense or nearness. One at most `slack`
        days on the wrong side of today still agrees with the tense.
        """
        options, today, which = list(occurrences), self.today, self["which"]
        if self.frame:
            inside = [o for o in options if self.anchor <= o.first <= self.frame.period.last]
            return inside[0] if len(inside) == 1 else None
        if which and steps_of(which) < 0:
            return next((o for o in reversed(options) if o.last < today), None)
        if which and steps_of(which) > 0:
            return next((o for o in options if o.first > today), None)
        if self.tense == "past":
            return next((o for o in reversed(options) if (o.first - today).days <= slack), None)
        if self.tense == "future":
            return next((o for o in options if (today - o.last).days <= slack), None)
        return min(options, key=lambda o: max(o.first - today, today - o.last), default=None)

    def yearly(self, occurrence: Callable[[int], Days], *, slack: int = 0) -> Days | None:
        """A date that comes once a year, in the year that the span names or implies."""
        if (year := self["year"]).endswith(" year"):
            return occurrence(self.today.year + {"last": -1, "next": 1}.get(year[:4], 0))
        if year:
            digits = year.lstrip("'")
            return occurrence(
                self.full_year(int(digits)) if digits.isdigit() else spelled_year(year)
            )
        options = []
        for candidate in range(self.anchor.year - 4, self.anchor.year + 5):
            with suppress(ValueError):  # 29 February
                options.append(occurrence(candidate))
        return self.choose(options, slack=slack)

    def full_year(self, year: int) -> int:
        """The year that two digits stand for."""
        latest = self.today.year + 15
        return year if year >= 100 else latest - (latest - year) % 100


# A "since" says by itself "from then until now". A "lone" span counts from any other date of the
# text, and so is read only where there is none.
Kind = Literal["plain", "since", "lone"]
Reader = Callable[[Span], Days | Period | None]
_Decorator = Callable[[Reader], Reader]


@dataclass
class Rule:
    source: str
    cues: frozenset[str]  # the pattern runs only near one of these words
    read: Reader
    kind: Kind

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # Not inside a word, a price, a path, an address or a longer number.
        return re.compile(
            rf"(?<![\w$£€#@/\\=])(?<!\w\.)(?<!\d[,:])(?:{self.source})"
            r"(?![\w%@]|[.,:/]\d|\.[a-z]{2,4}\b)",
            re.ASCII,
        )


class Rules(list[Rule]):
    def add(self, source: str, cues: Iterable[str], kind: Kind = "plain") -> _Decorator:
        def register(read: Reader) -> Reader:
            self.append(Rule(source, frozenset(cues), read, kind))
            return read

        return register
