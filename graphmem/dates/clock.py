"""Times of day: "9:30pm", "17:00", "noon", "half past four in the afternoon"."""

import re
from datetime import datetime, time

from graphmem.dates.periods import shift
from graphmem.dates.rule import DIGIT, Rules, Span
from graphmem.dates.vocabulary import HOUR_WORD, number
from graphmem.model.time import Period

RULES = Rules()
_CLOCK = (
    rf"(?:(?:(?P<fraction>half|quarter|five|ten|twenty) (?P<side>past|(?<=quarter )to) )?"
    rf"(?P<hour>[01]?\d|{HOUR_WORD})"
    r"(?:[:.](?P<minute>[0-5]\d)(?::[0-5]\d)?)?(?: o'?clock)?"
    r" ?(?P<half>[ap]\.?m\b|in the (?:morning|afternoon|evening))|"
    r"(?P<hour24>[01]?\d|2[0-3]):(?P<minute24>[0-5]\d)(?::[0-5]\d)?\b|(?P<noon>noon|midday)\b)"
)
_AFTER = re.compile(rf",? (?:at |around |by |@ ?)?{_CLOCK}")
_BEFORE = re.compile(rf"\b{_CLOCK},? (?:on )?$")
_FRACTIONS = {"half": 30, "quarter": 15, "five": 5, "ten": 10, "twenty": 20, None: 0}
_REACH = 48


def _time(found: re.Match[str]) -> time:
    if found["noon"]:
        return time(12)
    if found["hour24"]:
        return time(int(found["hour24"]), int(found["minute24"]))
    hour = int(number(found["hour"])) % 12 + 12 * bool(re.match("p|in the [ae]", found["half"]))
    minutes = 60 * hour + int(found["minute"] or 0)
    minutes += _FRACTIONS[found["fraction"]] * (-1 if found["side"] == "to" else 1)
    return time(*divmod(minutes % 1440, 60))


def clock_beside(text: str, start: int, end: int) -> tuple[int, int, time] | None:
    """A time of day next to a date, and the span of the two together."""
    found = _AFTER.match(text, end) or _BEFORE.search(text, max(0, start - _REACH), start)
    return (min(start, found.start()), max(end, found.end()), _time(found)) if found else None


@RULES.add(rf"{_CLOCK}|midnight", [DIGIT, "noon", "midday", "midnight", "am", "pm"], "lone")
def time_alone(span: Span) -> Period | None:
    """The last or the next such time, as the tense says. With no tense it may be a routine."""
    is_offered = span.is_arranged and (span["half"] or span.lead in ("around", "before", "after"))
    is_led = span.lead in ("at", "by", "until") or (is_offered and not span.counts_something)
    if not is_led or not (span.tense or span.is_arranged) or span.is_habitual:
        return None
    clock = time(23, 59) if span.match[0] == "midnight" else _time(span.match)
    now = span.said_at.time()
    days = -(clock > now) if span.tense == "past" else int(clock < now)
    moment = datetime.combine(shift(span.today, days), clock, span.said_at.tzinfo)
    return Period.instant(moment).model_copy(update={"approximate": True})
