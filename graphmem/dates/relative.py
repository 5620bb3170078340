"""Days, weeks and other units named from the day of speaking: "yesterday", "next Friday"."""

import re

from graphmem.dates.periods import Days, between, calendar_unit, later, one_day, shift, weekend_of
from graphmem.dates.rule import PROMISE, Rules, Span
from graphmem.dates.vocabulary import STEP_WORDS, WEEKDAY, WEEKDAYS, WHICH, listed, steps_of

RULES = Rules()
_PART = r"(?:morning|afternoon|evening|night|lunchtime)"
_NEAR_DAYS = {
    word: n for n, key in enumerate(("yesterday", "today", "tomorrow"), -1) for word in listed(key)
}
_AFTER_WEEKDAY = rf" (?:{_PART}|(?:at )?\d\d?(?:[ap]m)?\b)|-{WEEKDAY}"
_UNIT = r"(?P<unit>weekend|week|wk|fortnight|month|quarter|year|yr|decade|century)"
_BEYOND = r"(?P<beyond>before last|after next|(?:that's |that )?just (?:gone|passed))"
_BEYOND_STEPS = {"last": -2, "next": 2, "gone": -1, "passed": -1}


@RULES.add(
    rf"(?:earlier |later |(?:the )?day (?P<side>before|after) )?(?P<name>{'|'.join(_NEAR_DAYS)})"
    rf"(?: {_PART})?",
    {name.lstrip("2") for name in _NEAR_DAYS},
)
@RULES.add(
    rf"(?:earlier |later )?this (?:{_PART}|eve|noon)|just now|(?:a )?moments? ago|"
    r"(?:the )?current (?:day|date)|(?<=from )now(?= (?:until|till|to) )|(?<=between )now|"
    r"(?P<last>last (?:night|nite|evening))|the night (?P<side>before) last",
    listed("day_cues"),
)
def near_day(span: Span) -> Days | None:
    is_era = re.match(r"'s (world|market|society|economy|digital|fast)", span.after)
    if is_era or (span["last"] and _is_final(span)):
        return None
    steps = _NEAR_DAYS.get(span["name"], -1 if span["last"] or span["side"] else 0)
    return one_day(shift(span.today, steps + {"before": -1, "after": 1, "": 0}[span["side"]]))


@RULES.add(
    rf"(?:the )?(?P<which>next|following|previous|prior) (?:day|{_PART})|"
    r"the day (?P<side>after|before)(?! \w)|in the (?P<part>morning|afternoon|evening)|"
    r"(?P<now>(?:right )?now|at the moment)(?! \w)",
    listed("day_cues"),
    "lone",
)
def day_beside(span: Span) -> Days | None:
    """As in "I'll send it the next day", "I'll call in the morning" and "let's go now"."""
    steps = steps_of(span["which"] or span["side"])
    if span.tense != ("past" if steps < 0 else "future") or span.is_habitual:
        return None
    if not (span.is_arranged or span.is_asked) or span.is_story or span.counts_something:
        return None
    if span["now"]:  # "can you tell me where she works now" asks about a state
        return one_day(span.today) if span.follows(rf"{PROMISE} (\w+ ){{1,3}}") else None
    if span["part"]:
        steps = span.said_at.hour >= {"morning": 9, "afternoon": 17, "evening": 22}[span["part"]]
    return one_day(shift(span.today, steps))


def _is_final(span: Span) -> bool:
    """In "my last week at work", "last" means final."""
    return span.lead in listed("determiners") and not span.after.startswith("'s")


@RULES.add(
    rf"(?:(?P<side>earlier|later) )?{WHICH} (?:fiscal |financial |calendar |school |"
    rf"(?P<working>business |working |work ?))?{_UNIT}",
    [*STEP_WORDS, "workweek"],
)
@RULES.add(rf"(?:the )?{_UNIT} {_BEYOND}", STEP_WORDS)
def named_unit(span: Span) -> Days | None:
    unit, which, today = span["unit"], span["which"], span.today
    steps = steps_of(which) if which else _BEYOND_STEPS[span["beyond"].split()[-1]]
    if which and steps and (_is_final(span) or (which in listed("story_steps") and span.is_story)):
        return None
    if unit == "weekend" and today.weekday() < 5:
        steps = 0 if "coming" in which else -1 if not steps and span.tense == "past" else steps
    whole = calendar_unit(unit, today, steps)
    if span["working"] and unit == "week":
        return between(whole.first, shift(whole.first, 4))
    if span["side"] == "earlier" and whole.first < today < whole.last:
        return Days(whole.first, shift(today, -1), whole.precision, True)
    if span["side"] == "later" and whole.first < today < whole.last:
        return Days(shift(today, 1), whole.last, whole.precision, True)
    return whole


@RULES.add("the weekend", ["weekend"])
def the_weekend(span: Span) -> Days | None:
    if span.lead not in ("over", "at", "on", "during", "for", "by") and not span.says_when:
        return None
    if span.follower in ("of", "before", "after") or re.search("usually|often|always", span.before):
        return None
    return span.choose(weekend_of(shift(span.today, days)) for days in (-7, 0, 7))


@RULES.add(rf"(?:{WHICH} |past )?(?P<day>{WEEKDAY})(?: {_PART})?", WEEKDAYS)
@RULES.add(rf"(?:the )?(?P<day>{WEEKDAY}) (?:{_BEYOND}|(?P<which>last|week)(?! \w))", WEEKDAYS)
def weekday(span: Span) -> Days | None:
    name, which, today = span["day"], span["which"], span.today
    if span.lead in listed("not_weekdays") or span.follower in listed("weekly_nouns"):
        return None
    if span.is_in_a_name or (which in listed("story_steps") and span.is_story):
        return None
    if name in ("sat", "sun", "wed", "mon", "thu"):  # words and names too
        is_title = span.original[span.match.start("day") :][:3].istitle()
        is_timed = re.match(_AFTER_WEEKDAY, span.match[0][3:] + span.after)
        is_led = which or span.lead in ("on", "since", "until", "by") or span.says_when
        if span.frame and not span.follows("(i|we|he|she|they|you|the|and) "):  # "I sat last week"
            is_led = True
        is_placed = is_timed or span.follows(f"{WEEKDAY}( to |-)")
        if not ((is_title and is_placed) or (is_led and (name != "sun" or is_title))):
            return None
    day = shift(span.anchor, WEEKDAYS[name] - span.anchor.weekday())
    days = [one_day(shift(day, weeks * 7)) for weeks in (-1, 0, 1, 2)]
    if span.frame:
        return span.choose(days)
    if not which and span.is_habitual:
        return None
    if which in ("next", "nxt") or span["beyond"] == "after next":
        return days[2 if which else 3]
    if which == "this" and span.tense != "past":
        return next(day for day in days if day.first >= today)
    if which not in ("", "week"):
        return span.choose(days)
    # With no past verb, a bare weekday is the one to come: "the dentist is on Friday".
    is_recalled = span.after.startswith("'s") and span.tense is None  # "about Monday's storm"
    is_past = span.tense == "past" or is_recalled or span.match[0].startswith("past")
    steps = _BEYOND_STEPS[span["beyond"].split()[-1]] if span["beyond"] else -1 if is_past else 1
    return one_day(later(today, 2 if which else steps, name))


@RULES.add(r"the other (?P<unit>day|night|evening|morning|week)|recently", ["other", "recently"])
def lately(span: Span) -> Days | None:
    if span.lead in ("most", "more", "least", "how"):
        return None
    near, far = {"week": (7, 21), "": (0, 13)}.get(span["unit"], (1, 7))
    return between(shift(span.today, -far), shift(span.today, -near), True)
