"""When a frame holds or happened, from the dates in its sentence."""

import re
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Literal, NamedTuple

from graphmem.dates import TimeExpression, find_durations, find_times
from graphmem.ingest.extract.analysis import Analysis, place_of
from graphmem.ingest.extract.lexicon import is_past_form, listed
from graphmem.ingest.extract.syntax import (
    children,
    clause_of,
    extent,
    is_past,
    is_verb,
    overlap,
    text_of,
)
from graphmem.language.frames import Frame, Span
from graphmem.model.time import Period, Precision

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

Tense = Literal["past", "future"] | None
_EFFECTIVE = re.compile(r"\b(?:from|as of|effective|starting)(?: from| on)? (?:the )?$", re.I)
_BREAK = re.compile(r"[,;:.!?(]|\b(?:and|but|so|I|we|that|which|who|when|because|after|before)\b")
_DAY_BESIDE = re.compile(r"\bthe (?:(day before)|next day|day after)(?: that)?\b(?! (?:yest|tomo))")
_LASTING = re.compile(r"\b(?:for|since)(?: \w+){0,3} $", re.I)
_LONGEST = 40_000  # days


class Timing(NamedTuple):
    period: Period | None = None
    until: Period | None = None
    is_start: bool = False  # "since May", "for two years"
    is_effective: bool = False  # "from 1 July": it takes effect with no more said


def dates_in(sentence: "Doc", said_at: datetime, tense: Tense) -> dict[Span, TimeExpression]:
    offset = extent(sentence)[0]
    found = (
        find_times(text_of(sentence), said_at, tense=tense) if sentence.user_data["dates"] else ()
    )
    return {(offset + date.start, offset + date.end): date for date in found}


def timing_of(frame: Frame, analysis: Analysis, said_at: datetime) -> Timing:
    tokens = analysis.tokens(place_of(frame))
    if not tokens:
        return Timing()
    verb = clause_of(tokens[0])
    is_done = frame.modality == "asserted" and any(is_past_form(word.text) for word in tokens)
    is_over = is_past(verb) or frame.phase == "held" or (is_done and frame.kind == "event")
    tense: Tense = "past" if is_over else None
    if frame.modality == "planned" and tense is None:
        tense = "future"
    sentence = analysis.sentence_at(frame.time[0]) if frame.time else tokens[0].doc
    dates = dates_in(sentence, said_at, tense)
    if frame.kind != "event":
        taken = [
            part for f in analysis.frames if f.kind != "event" for part in (f.value, f.previous)
        ]
        dates = {at: d for at, d in dates.items() if not any(overlap(at, part) for part in taken)}
    until = next((d.until or d.period for at, d in dates.items() if overlap(at, frame.until)), None)
    place = next((at for at in dates if overlap(at, frame.time)), None)
    free = [at for at in dates if not overlap(at, frame.until)]
    place = place or _in_reach(frame, verb, free, analysis)
    if place is None:
        start = None if frame.kind == "event" else _lasting(frame, verb, analysis, said_at)
        return Timing(start, until, is_start=start is not None)
    date = dates[place]
    is_effective = bool(_EFFECTIVE.search(analysis.text, max(0, place[0] - 24), place[0]))
    if date.relation == "until" and frame.phase != "ends":
        return Timing(None, date.period)
    if date.relation in ("before", "after") and not frame.time:
        return Timing(None, until)
    beside = _DAY_BESIDE.search(analysis.text, place[1], max(place[1], place_of(frame)[1] + 16))
    if beside and date.period.days == 1 and place[1] < place_of(frame)[0]:
        return Timing(Period.day_of(date.period.start + timedelta(days=-1 if beside[1] else 1)))
    is_start = date.relation == "since" or is_effective
    return Timing(date.period, date.until or until, is_start, is_effective and not date.until)


def _in_reach(frame: Frame, verb: "Token", dates: list[Span], analysis: Analysis) -> Span | None:
    """A date in the frame's own clause. A change may also take the one date of its sentence."""
    clauses = {at: clause_of(analysis.tokens(at)[-1]) for at in dates}
    is_change = frame.kind == "event" or frame.phase in ("begins", "ends")
    start, end = place_of(frame)
    own = [at for at in dates if at[0] >= end and not _BREAK.search(analysis.text, end, at[0])]
    own = own or [at for at, clause in clauses.items() if clause == verb]
    own += [at for at in dates if overlap(at, (start, end))]
    if frame.kind in ("relative", "role", "has_pet", "has_partner", "reports_to") and not is_change:
        own = [at for at in own if "since" in analysis.text[max(0, at[0] - 12) : at[1]]]
    if own:
        nearest = min(own, key=lambda at: abs(at[0] - start) * (1 if at[0] > start else 3))
        before = analysis.text[max(0, nearest[0] - 12) : nearest[1]].lower()
        is_marked = re.search(r"\b(?:since|as of|from|until) ", before)
        return nearest if is_change or is_marked or frame.phase == "held" else None
    if len(dates) != 1 or not is_change or frame.modality != "asserted":
        return None
    other = clauses[dates[0]]
    if any(overlap(dates[0], f.time) and f.modality != "asserted" for f in analysis.frames):
        return None
    if _DAY_BESIDE.search(text_of(verb.doc)):
        return dates[0]
    links = {w.lower_ for each in (verb, other) for w in children(each, "mark", "cc", "advmod")}
    is_said_apart = (
        frame.kind != "event"
        and any(
            w.lower_ in ("so", "and") and children(verb, "nsubj", "nsubjpass")
            for w in verb.doc[min(verb.i, other.i) : max(verb.i, other.i)]
        )
        and other.i > verb.i
    )
    is_apart = (
        is_said_apart or links & listed("other_time_links") or "relcl" in (verb.dep_, other.dep_)
    )
    is_ahead = is_verb(other) and is_past(verb) and not is_past(other) and other.lemma_ != "be"
    return None if is_apart or is_ahead else dates[0]


def _lasting(frame: Frame, verb: "Token", analysis: Analysis, said_at: datetime) -> Period | None:
    """The start of something that has gone on "for three years"."""
    helpers = {word.lower_.lstrip("'’") for word in children(verb, "aux")}
    is_perfect = helpers & {"have", "has", "ve", "s", "been"} or verb.lower_ == "been"
    is_going_on = is_perfect or (frame.time and frame.phase == "begins" and verb.tag_ != "VBD")
    if not is_going_on or frame.phase in ("held", "ends") or frame.modality != "asserted":
        return None
    offset = extent(verb.doc)[0]
    for length in find_durations(text_of(verb.doc)):
        place = offset + length.start, offset + length.end
        is_own = clause_of(analysis.tokens(place)[-1]) == verb
        is_lasting = is_own and _LASTING.search(text_of(verb.doc), 0, length.start)
        if (is_lasting or overlap(place, frame.time)) and length.days < _LONGEST:
            middle = said_at.date() - timedelta(days=length.days)
            reach = timedelta(days=min(length.days // 14, 45))
            precision: Precision = "day" if not reach else "days" if reach.days < 7 else "month"
            return Period.of_days(
                middle - reach, middle + reach, said_at.tzinfo, precision, approximate=True
            )
    return None
