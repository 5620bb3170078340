"""A rule is a pattern that finds a span, and a function that reads it or turns it down."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Literal

from graphmem.dates.periods import Days
from graphmem.dates.vocabulary import MONTHS, any_of, spelled_year
from graphmem.model.time import Period
from graphmem.resources import words

Tense = Literal["past", "future"]
DIGIT = "0"  # the cue of rules that need only a digit
# People muddle tense near the day: "I signed up for the race on 20 May", said on 3 May.
NEAR_DAYS = 31
_REACH = 160  # how far from a span its sentence is read
_SENTENCE_END = re.compile(r"[.!?;]\s|\n")
_TENSE_CUE = re.compile(
    rf"\b(?:(?P<future>{any_of(words('dates', 'future_cues'))})|"
    rf"(?P<present>{any_of(words('dates', 'present_cues'))})|"
    rf"(?P<past>{any_of(words('dates', 'past_cues'))}|[a-z]{{2,}}ed))\b"
)


@dataclass
class Span:
    """A match in folded text, with what is needed to read it."""

    match: re.Match[str]
    original: str
    said_at: datetime
    given_tense: Tense | None

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    @property
    def today(self) -> date:
        return self.said_at.date()

    @cached_property
    def before(self) -> str:
        """The sentence up to the span."""
        start = self.match.start()
        return _SENTENCE_END.split(self.match.string[max(0, start - _REACH) : start])[-1]

    @cached_property
    def after(self) -> str:
        end = self.match.end()
        return _SENTENCE_END.split(self.match.string[end : end + _REACH])[0]

    @property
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
        return bool(self.follower) and self.follower not in words("dates", "after_number")

    @property
    def is_label(self) -> bool:
        """Whether the figures name something else: a version, or part of a telephone number."""
        is_joined = re.search(r"\w-$|\+\d+ $", self.before[-8:])
        return self.lead in words("dates", "labels") or bool(is_joined)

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
        if self.lead == "for" and re.search(r"book|schedul|reserv|\bset\b|plan", self.before):
            return "future"
        if self.lead == "to" and re.search(r"moved|push|postpon|resched|extend", self.before):
            return None if " from " in self.before else "future"
        if self.lead in ("by", "due"):  # a deadline is often set in the past tense
            return "future" if self.given_tense == "future" else None
        if self.given_tense:
            return self.given_tense
        earlier = reversed(list(_TENSE_CUE.finditer(self.before)))
        for cue in (*earlier, *_TENSE_CUE.finditer(self.after)):
            if cue[0] not in words("dates", "not_past"):
                return "past" if cue["past"] else "future" if cue["future"] else None
        return None

    def choose(self, occurrences: Iterable[Days], *, slack: int = 0) -> Days | None:
        """Which of a recurring date's occurrences, given in order, is meant.

        "Last" and "next" decide, then the tense, then nearness. One that is at most `slack` days
        on the wrong side of today still agrees with the tense.
        """
        options, today, which = list(occurrences), self.today, self["which"]
        if re.search("last|past|gone|previous", which):
            return next((o for o in reversed(options) if o.last < today), None)
        if re.search("next|coming|following", which):
            return next((o for o in options if o.first > today), None)
        if self.tense == "past":
            return next((o for o in reversed(options) if (o.first - today).days <= slack), None)
        if self.tense == "future":
            return next((o for o in options if (today - o.last).days <= slack), None)
        return min(options, key=lambda o: max(o.first - today, today - o.last), default=None)

    def yearly(self, occurrence: Callable[[int], Days], *, slack: int = 0) -> Days | None:
        """A date that comes once a year, in the year that the span names or implies."""
        if year := self["year"]:
            return occurrence(self._named_year(year))
        options = []
        for candidate in range(self.today.year - 4, self.today.year + 5):
            with suppress(ValueError):  # 29 February
                options.append(occurrence(candidate))
        return self.choose(options, slack=slack)

    def _named_year(self, text: str) -> int:
        if text.isdigit():
            return int(text)
        if text.startswith("'"):
            return self.full_year(int(text[1:]))
        if not text.endswith(" year"):
            return spelled_year(text)
        return self.today.year + {"last": -1, "next": 1}.get(text[:4], 0)

    def full_year(self, year: int) -> int:
        """The year that two digits stand for."""
        if year >= 100:
            return year
        latest = self.today.year + 15
        return latest - (latest - year) % 100


Reader = Callable[[Span], Days | Period | None]


@dataclass
class Rule:
    source: str
    cues: frozenset[str]  # the pattern runs only near one of these words
    read: Reader
    since: bool  # whether the span by itself says "from then until now"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # Not inside a word, a price, a path, an address or a longer number.
        return re.compile(
            rf"(?<![\w$£€#@/\\=])(?<!\w\.)(?<!\d[,:])(?:{self.source})"
            r"(?![\w%@]|[.,:/]\d|\.[a-z]{2,4}\b)",
            re.ASCII,
        )


class Rules(list[Rule]):
    def add(
        self, source: str, cues: Iterable[str], *, since: bool = False
    ) -> Callable[[Reader], Reader]:
        def register(read: Reader) -> Reader:
            self.append(Rule(source, frozenset(cues), read, since))
            return read

        return register
