"""States that no verb triggers, shown by the kind of a thing and the talk around it.

"I do payroll for Tamarack Supply" has no verb of working, but it has a firm and a word of work.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from graphmem.ingest.extract.lexicon import listed
from graphmem.ingest.extract.mood import Mood, mood_of
from graphmem.ingest.extract.reading import Reading, Sentence
from graphmem.ingest.extract.states import state
from graphmem.ingest.extract.syntax import Clause, Phrase, spelled
from graphmem.model.assertion import Mention, Phase
from graphmem.resources import data

_UNDONE = re.compile(r"\b(?:fell through|(?:is|called) off|cancell?ed|postponed|delayed|on hold)\b")
_LONGEST_MESSAGE = 400  # in a longer one, a word of work may be about something else


def read_hints(reading: Reading, sentences: list[Sentence]) -> None:
    if len(reading.message.content) > _LONGEST_MESSAGE:
        return
    for reading.span, clauses in sentences:
        sentence = reading.message.content[reading.span[0] : reading.span[1]]
        for clause in () if _UNDONE.search(sentence) else clauses:
            mood = mood_of(clause) if clause.verb else Mood()
            is_stated = mood and mood.modality == "asserted" and not clause.is_asked
            if mood and is_stated and _is_about_speaker(clause):
                for role, value in _unplaced(reading, clause):
                    if predicate := _hinted(reading, sentence, clause, role, value):
                        _tell(reading, clause, mood, predicate, role, value)


def _is_about_speaker(clause: Clause) -> bool:
    is_duty = any(_is_a_duty(clause, slot.role) for slot in clause.slots)
    if clause.is_negated or (clause.lemma in listed("passing_verbs") and not is_duty):
        return False
    if clause.verb is None:
        return clause.previous is None or _is_about_speaker(clause.previous)
    is_own = not clause.subjects or any(said.lower in ("i", "we") for said in clause.subjects)
    is_done_to = clause.lemma in ("employ", "hire", "pay", "bring", "give", "send") and any(
        p.lower == "me" for p in clause.tail
    )
    is_defined = clause.lemma == "be" and any(
        p.lower in ("i", "we", "my") or p.determiner == "my" for p in _around(clause)
    )
    return (
        is_own
        or is_done_to
        or _is_a_move(clause)
        or (is_defined and not any(s.name or s.determiner == "my" for s in clause.subjects))
    )


def _is_a_move(clause: Clause) -> bool:
    nouns = ("move", "relocation", "address")
    return any(said.head.lemma in nouns and not said.possessor for said in clause.subjects)


def _around(clause: Clause) -> list[Phrase]:
    """With the relative clause that describes its subject: "the phone I've got | is a Moto"."""
    before = clause.previous
    return [*clause.lead, *clause.tail, *(before.lead if before and before.marker == "gap" else ())]


def _unplaced(reading: Reading, clause: Clause) -> Iterator[tuple[str, Mention]]:
    placed = {
        mention.name.lower()
        for fact in reading.facts
        for mention in (fact.object, fact.previous)
        if mention and fact.predicate in (*data("extraction")["hints"], *listed("rival_predicates"))
    }
    phrases = [("subject", said) for said in clause.subjects]
    phrases += [
        (a.lower, b)
        for a, b in pairwise(clause.lead)
        if a.kind == "preposition" and b.kind == "noun"
    ]
    for role, phrase in phrases + [(slot.role, slot.phrase) for slot in clause.slots]:
        is_quoted = phrase.head.entity == "WORK_OF_ART" and len(phrase.text.split()) > 3
        value = None if phrase.is_pronoun or is_quoted else reading.referents.of(phrase)
        if phrase.core[1:] and phrase.core[0].is_name and phrase.head.lemma in listed("dwellers"):
            value, role = Mention(name=spelled(phrase.core[:-1]), form="name", type="place"), "in"
        if value and value.name.lower() not in placed and role not in ("not", "instead", "like"):
            yield role, value


def _hinted(
    reading: Reading, sentence: str, clause: Clause, role: str, value: Mention
) -> str | None:
    kinds = reading.referents.kinds(value) | {value.type}
    is_firm = value.type == "thing" or (value.type != "place" and _is_a_duty(clause, role))
    if value.form == "name" and " " in value.name and is_firm and not value.noun:
        kinds |= {"organization"}
    if role in ("in", "into") and value.type == "person" and not value.noun:
        kinds |= {"place"}  # the tagger takes Adelaide and Florence for people
    for predicate, hint in data("extraction")["hints"].items():
        is_fit = (
            hint["kind"] in kinds and role in hint["roles"] and value.name.lower() != hint["kind"]
        )
        is_named = value.form == "name" or not hint.get("named")
        is_settled = any(
            f.predicate == predicate
            and f.phase != "ends"
            and f.subject == reading.speaker
            and f.object
            and f.object.form == "name"
            for f in reading.facts
        )
        text = sentence if hint.get("near") else reading.message.content
        is_hinted = _words(predicate).search(text) or (
            predicate == "works_at" and _is_a_duty(clause, role)
        )
        if is_fit and is_named and not is_settled and is_hinted:
            return str(predicate)
    return None


def _is_a_duty(clause: Clause, role: str) -> bool:
    """ "I handle claims for Norcott", "I'm in sales at Norcott"."""
    is_habit = clause.verb is not None and clause.verb.tag == "VBP" and not clause.times
    has_matter = len(clause.slots) > 1 and (
        clause.lemma != "be" or clause.slots[0].role in ("in", "on")
    )
    return is_habit and has_matter and role in ("at", "for") and clause.lemma in listed("duties")


def _tell(
    reading: Reading, clause: Clause, mood: Mood, predicate: str, role: str, value: Mention
) -> None:
    timing = reading.timing(clause, mood)
    is_over = mood.tense == "past" or (
        mood.perfect and not timing.is_start and not mood.progressive
    )
    is_parted = clause.phrasal in listed("parting_verbs") and role != "for"
    is_swapped = role == "object" and clause.first("for") is not None and is_over
    phase: Phase = "begins" if is_over or timing.is_start else "holds"
    if timing.until or mood.phase == "held":
        phase = "held"
    elif is_parted or is_swapped or mood.phase == "ends":
        phase = "ends"
    elif (
        is_over
        and (predicate == "works_at" or clause.lemma == "be")
        and clause.lemma not in listed("joining_verbs") - {"sign", "go", "come"}
        and not _is_a_move(clause)
    ):
        return  # "I gave a talk at Acme for work" is no job there
    before = clause.previous
    period = timing.period
    if period is None and before and ("now" in clause.adverbs or clause.verb is None):
        period = reading.timing(before, mood_of(before) or Mood(tense="past")).period
        phase = "begins" if period and phase == "holds" else phase
    if not reading.is_future(period):
        reading.assertions = [a for a in reading.assertions if a not in _vague(reading, predicate)]
        state(
            reading,
            reading.speaker,
            predicate,
            value,
            phase=phase,
            period=period,
            until=timing.until,
        )


def _vague(reading: Reading, predicate: str) -> list[object]:
    """ "A second hobby" and "the phone" stood in for what is now named."""
    nouns = reading.triggers.ontology.describe(predicate).nouns
    return [
        f
        for f in reading.facts
        if f.object and f.object.form == "thing" and f.object.noun in nouns and f.phase != "ends"
    ]


@cache
def _words(predicate: str) -> re.Pattern[str]:
    cues = data("extraction")["hints"][predicate]["words"]
    return re.compile(rf"\b(?:{'|'.join(cues)})\b", re.IGNORECASE)
