"""The dates of a sentence, read in each tense until its clause shows which is meant."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from graphmem.dates import TimeExpression, find_times
from graphmem.ingest.extract.lexicon import amount
from graphmem.model.time import Period

_FROM_THAT = re.compile(
    r"\b(?:(?P<count>the|a|\w+) (?P<unit>day|night|morning|evening|week)s? "
    r"(?:(?P<way>before|after)(?: that|(?=[,.;!]|$| (?:I|we)\b))|(?P<on>later|earlier)\b)"
    r"|the (?:very )?(?P<step>next|following|previous) (?:day|morning|night|evening)\b"
    r"|(?P<same>(?:the|that) same (?:day|night|evening)|"
    r"(?:later )?that (?:day|night|evening|afternoon))\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class When:
    start: int
    end: int
    past: TimeExpression | None = None
    future: TimeExpression | None = None
    guessed: TimeExpression | None = None  # with the tense that nearby words suggest
    shift: int = 0  # with no readings: days from the last date told, as in "the day before that"

    def read(self, tense: str | None, anchor: Period | None) -> TimeExpression | None:
        if self.guessed:
            return {"past": self.past, "future": self.future}.get(tense or "") or self.guessed
        if anchor is None or not 100 < anchor.start.year < 9000:
            return None
        step = timedelta(days=self.shift)
        precision = "day" if anchor.precision == "moment" else anchor.precision
        period = Period.of_days(
            anchor.first + step, anchor.last + step, anchor.start.tzinfo, precision
        )
        return TimeExpression(self.start, self.end, "", period)


def times_in(text: str, said_at: datetime) -> list[When]:
    shifted = [when for match in _FROM_THAT.finditer(text) if (when := _shift(match))]
    guesses = find_times(text, said_at)
    if not guesses:
        return shifted
    past = {found.start: found for found in find_times(text, said_at, tense="past")}
    future = {found.start: found for found in find_times(text, said_at, tense="future")}
    dated = [
        When(found.start, found.end, past.get(found.start), future.get(found.start), found)
        for found in guesses
        if not any(found.start < other.end and other.start < found.end for other in shifted)
    ]
    return dated + shifted


def _shift(match: re.Match[str]) -> When | None:
    if match["same"]:
        days = 0
    elif match["step"]:
        days = -1 if match["step"].lower() == "previous" else 1
    else:
        counted = amount(["one" if match["count"].lower() in ("the", "a") else match["count"]])
        if counted is None or counted[0] > 400:
            return None
        days = int(counted[0]) * (7 if match["unit"].lower() == "week" else 1)
        dates_a_clause = match.string.startswith((" I ", " we "), match.end())
        if (
            dates_a_clause
            and match["way"]
            and not match[0].endswith("that")
            and (match["count"].lower() != "the" or match.string.endswith(", ", 0, match.start()))
        ):
            days = -days  # "two days after I resigned" dates the resigning
        days *= -1 if (match["way"] or match["on"]).lower() in ("before", "earlier") else 1
    return When(match.start(), match.end(), shift=days)
