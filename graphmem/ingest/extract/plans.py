"""Plans, and their rescheduling and cancellation."""

from functools import partial
from typing import Any

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood
from graphmem.ingest.extract.reading import Reading
from graphmem.ingest.extract.syntax import Clause, Phrase
from graphmem.ingest.extract.wording import HAPPENINGS, arguments_of, is_happening, what_follows
from graphmem.language.terms import terms
from graphmem.model.assertion import Argument, EventAssertion, Mention
from graphmem.model.time import Period


def plan(reading: Reading, what: Mention, **told: Any) -> None:
    """Something that the user is to have or attend."""
    head = (what.noun or what.name).split()[-1].lower()
    subject = what.owner if what.owner and what.owner.form == "speaker" else reading.user
    more = told.pop("arguments", ())
    if what.owner and what.owner.form != "speaker":
        more = (*more, Argument(role="of", mention=what.owner))
    is_change = told.get("reschedules") or told.get("modality") == "negated"
    if is_change and (meant := _plan_meant(reading, what, head, more)):
        kept = {
            "text": meant.text,
            "verb": meant.verb,
            "head": meant.head,
            "arguments": meant.arguments,
        }
        reading.event(meant.subject, **kept, **({"modality": "planned"} | told))
        return
    text = " ".join([what.name, *(f"{a.role} {a.mention.name}" for a in more)])
    arguments = (Argument(role="object", mention=what), *more)
    reading.event(
        subject,
        text=text,
        verb="have",
        head=head,
        arguments=arguments,
        **({"modality": "planned"} | told),
    )


def _plan_meant(
    reading: Reading, what: Mention, head: str, more: tuple[Argument, ...]
) -> EventAssertion | None:
    """The earlier plan that other words refer to: "your reservation" for "a table at Kyma"."""
    plans = reading.known_plans
    mentions = (what, *(argument.mention for argument in more))
    if same := {known.text: known for known in plans if known.head == head}:
        is_plain = all(m.form != "name" for m in mentions) and len(same) == 1
        meant = same.popitem()[1]
        return meant if is_plain and set(terms(what.name)) <= _words_of(meant) else None
    words = set(terms(" ".join(mention.name for mention in mentions)))
    closest = max(reversed(plans), key=lambda known: len(words & _words_of(known)), default=None)
    if closest and words & _words_of(closest):
        return closest
    is_generic = head in listed("bookings") and " " not in what.name
    return closest if is_generic and all(m.form != "name" for m in mentions) else None


def _words_of(known: EventAssertion) -> set[str]:
    mentions = (known.subject, *(argument.mention for argument in known.arguments))
    return set(terms(" ".join((known.text, *(m.name for m in mentions if m.form != "speaker")))))


def _is_planned(reading: Reading, what: Mention) -> bool:
    words = set(terms(what.name))
    return any(words and words <= _words_of(known) for known in reading.known_plans)


def booking(
    reading: Reading, clause: Clause, arguments: list[Argument], period: Period | None
) -> None:
    """ "Booked the inspection for Friday" is also a plan for Friday."""
    things = [a for a in arguments if a.mention.form != "speaker"]
    if things and period:
        plan(reading, things[0].mention, period=period, arguments=tuple(things[1:]))


def plan_changed(reading: Reading, clause: Clause, mood: Mood) -> bool:
    """Rescheduling and cancelling. Gives whether that was all that the clause had to tell."""
    is_decided = mood.modality == "planned" and clause.lemma in ("skip", "cancel")
    target = _target(clause) if mood.modality == "asserted" or is_decided else None
    if target is None:
        return False
    what = reading.referents.of(target)
    if target.is_pronoun and clause.lemma == "miss":  # "my train was cancelled, so I missed it"
        what = next(filter(partial(_is_occasion, reading), reading.referents.recent), what)
    if what is None and target.is_pronoun and clause.lemma in listed("booking_verbs"):
        what = Mention(name="booking", form="thing", noun="booking")
    if what is None or what.form in ("speaker", "role", "value"):
        return False
    new = next((t for t in clause.times if t.determiner in ("to", "until", "till", "for")), None)
    is_movable = what.form != "name" or clause.first("object") or clause.is_passive
    if new and is_movable and clause.lemma in listed("reschedule_verbs"):
        plan(reading, what, period=reading.period_of(new, "future"), reschedules=True)
        return True
    if clause.lemma in listed("booking_verbs") and clause.is_passive and clause.times:
        more = (*_details(reading, target, clause.lead), *arguments_of(reading, clause))
        others = tuple(argument for argument in more if argument.mention != what)
        plan(reading, what, period=reading.period_of(clause.times[0], "future"), arguments=others)
        return True
    if _cancels(clause, mood) and (is_happening(reading, target) or _is_planned(reading, what)):
        is_missed = clause.lemma in ("skip", "miss")
        period = (
            reading.timing(clause, mood).period if is_missed else reading.period_of(target, None)
        )
        more = _details(reading, target, clause.lead if target in clause.subjects else clause.tail)
        plan(reading, what, modality="negated", period=period, arguments=more)
    return False


def _is_occasion(reading: Reading, mention: Mention) -> bool:
    is_off = any(
        isinstance(told, EventAssertion) and (told.head, told.modality) == (mention.noun, "negated")
        for told in reading.assertions
    )
    return bool(reading.referents.kinds(mention) & HAPPENINGS) and not is_off


def _target(clause: Clause) -> Phrase | None:
    subject = next(iter(clause.subjects), None)
    is_booked_in = subject is not None and subject.is_pronoun and clause.lemma == "book"
    roles = ("object", "of", "from", "on", *(("into", "at") if is_booked_in else ()))
    return clause.first(*roles) or subject


def _cancels(clause: Clause, mood: Mood) -> bool:
    is_settled = mood.tense == "past" or mood.perfect or mood.progressive or clause.is_passive
    is_settled = is_settled or mood.modality == "planned"
    return clause.phrasal == "be off" or (clause.phrasal in listed("cancel_verbs") and is_settled)


def _details(reading: Reading, target: Phrase, around: list[Phrase]) -> tuple[Argument, ...]:
    """What follows a phrase: "the table | at Kyma"."""
    after = around[around.index(target) + 1 :] if target in around else []
    return tuple(what_follows(reading, after)[0])


def called_off(reading: Reading, candidates: list[Mention], period: Period | None) -> bool:
    """ "So I didn't go", of the happening that was just named."""
    what = next((m for m in candidates if reading.referents.kinds(m) & HAPPENINGS), None)
    if what:
        plan(reading, what, modality="negated", period=period)
    return what is not None


def decided_against(reading: Reading, clause: Clause, mood: Mood) -> None:
    phrase = clause.first("against")
    what = reading.referents.of(phrase) if phrase and clause.lemma == "decide" else None
    if what and mood.modality == "asserted":
        plan(reading, what, modality="negated")


def mused_on(reading: Reading, clause: Clause) -> None:
    """ "Considering a move to Oslo"."""
    phrase = clause.first("object", "about", "of")
    if (
        clause.lemma in ("consider", "contemplate", "think")
        and phrase
        and phrase.determiner in ("a", "an")
        and is_happening(reading, phrase)
    ):
        what = reading.referents.of(phrase)
        if what and phrase in clause.tail and reading.subjects(clause) == [reading.speaker]:
            more = _details(reading, phrase, clause.tail)
            plan(reading, what, modality="hypothetical", arguments=more)
