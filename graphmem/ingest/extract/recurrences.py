"""One more of what was told before: "another on the 16th", "mine was yesterday"."""

import re
from collections.abc import Iterator

from graphmem.ingest.extract.lexicon import is_past_form
from graphmem.ingest.extract.mood import Mood, mood_of
from graphmem.ingest.extract.reading import Reading, Sentence
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.model.assertion import EventAssertion
from graphmem.model.time import Period

_NONE = re.compile(r"\b(?:not|no|never|without|cancel\w*|miss\w*|skip\w*|almost|nearly)\b|n't")
_OWN = re.compile(r"^(?:mine|ours)$|\bown(?: session| visit)?$")


def read_recurrences(reading: Reading, sentences: list[Sentence]) -> None:
    for reading.span, clauses in sentences:
        sentence = reading.message.content[reading.span[0] : reading.span[1]].lower()
        for at, clause in () if _NONE.search(sentence) else enumerate(clauses):
            if earlier := _repeated(reading, clause):
                _tell_again(reading, earlier, list(_days(reading, clauses[at:])))


def _repeated(reading: Reading, clause: Clause) -> EventAssertion | None:
    """The earlier happening of which the clause tells one more, with no deed of its own."""
    mood = mood_of(clause) if clause.verb else None
    is_noted = clause.verb is None or clause.lemma in ("add", "log", "note", "record", "count")
    if clause.is_asked or (mood and mood.modality != "asserted"):
        return None
    for event in reversed(reading.known_events):
        if event.head == event.verb or not any(a.mention.form == "thing" for a in event.arguments):
            continue
        named = (p for p in clause.lead + clause.tail if _is_one_more(p, event.head))
        is_own = any(_OWN.search(said.lower) for said in clause.subjects + clause.all("object"))
        if (is_noted and any(named)) or (is_own and event.head in reading.message.content.lower()):
            return event if event.subject == reading.speaker or _names(reading, event) else None
    return None


def _is_one_more(phrase: Phrase, head: str) -> bool:
    is_new = phrase.determiner in ("", "a", "an", "another") and not phrase.possessor
    return bool(phrase.core) and is_new and any(word.lemma == head for word in phrase.core[-2:])


def _names(reading: Reading, event: EventAssertion) -> bool:
    return event.subject.name in reading.message.content


def _days(reading: Reading, clauses: list[Clause]) -> Iterator[Period]:
    """The days that a clause names, with those of the fragments that go on from it."""
    for clause in clauses:
        if clause is not clauses[0] and clause.verb and clause.subjects and not clause.governor:
            return
        for time in clause.times:
            period = reading.timing(clause, Mood(tense="past"), [time]).period
            if period and period.days == 1 and not reading.is_future(period):
                yield period


def _tell_again(reading: Reading, earlier: EventAssertion, days: list[Period]) -> None:
    told = [a for a in reading.assertions if isinstance(a, EventAssertion)]
    if not days or (
        len(days) == 1 and any((a.head, a.period) == (earlier.head, days[0]) for a in told)
    ):
        return
    reading.assertions = [
        each
        for each in reading.assertions
        if not (isinstance(each, EventAssertion) and each.start == reading.span[0])
        or (each.period not in days and (each.period or each.head != earlier.head))
    ]
    what = next(a for a in earlier.arguments if a.mention.form == "thing")
    name = what.mention.name.partition(" ")[2] if what.mention.number else what.mention.name
    one = what.mention.model_copy(update={"name": name or what.mention.noun, "number": None})
    opening = earlier.text.split()[0]
    for day in days:
        reading.event(
            earlier.subject,
            text=f"{opening if is_past_form(opening) else 'had'} another {one.name}",
            verb=earlier.verb,
            head=earlier.head,
            arguments=(what.model_copy(update={"mention": one}),),
            period=day,
            again=True,
        )
