"""The ontology's triggers and nouns, indexed for look-up."""

from collections.abc import Iterator
from dataclasses import dataclass

from graphmem.ingest.extract.lexicon import listed, table
from graphmem.ingest.extract.syntax import Clause, Slot
from graphmem.model.assertion import Phase
from graphmem.model.ontology import Ontology

_PHASES: tuple[Phase, ...] = ("holds", "begins", "ends")


@dataclass(frozen=True)
class Trigger:
    text: str
    predicate: str
    phase: Phase
    object: str  # the type or kind that the object should have


class Triggers:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self._by_text: dict[str, list[Trigger]] = {}
        self._by_noun: dict[str, str] = {}
        for name, predicate in ontology.predicates.items():
            for phase in _PHASES:
                for text in getattr(predicate, phase):
                    trigger = Trigger(text, name, phase, predicate.object)
                    self._by_text.setdefault(text.lower(), []).append(trigger)
            self._by_noun.update((noun.lower(), name) for noun in predicate.nouns)

    def spelled(self, text: str) -> list[Trigger]:
        return self._by_text.get(text, [])

    def of(self, clause: Clause, slot: Slot) -> list[Trigger]:
        """The triggers of which this slot is the object, by the fullest wording that has any."""
        return next(
            (found for text in _wordings(clause, slot) if (found := self.spelled(text))), []
        )

    def named_by(self, noun: str) -> str | None:
        return self._by_noun.get(noun)

    def relation(self, noun: str) -> str:
        """What "my NOUN" stands in to the speaker: reports_to for "boss", has_aunt for "aunt"."""
        if "pet" in self.ontology.kinds_of(noun):
            return "has_pet"
        return self._by_noun.get(noun) or f"has_{noun.replace(' ', '_').replace('-', '_')}"

    def object_of(self, predicate: str) -> str:
        return self.ontology.describe(predicate).object


def _wordings(clause: Clause, slot: Slot) -> Iterator[str]:
    assert clause.verb is not None
    verbs = [clause.phrasal]
    if plainer := table("plainer_verbs").get(clause.phrasal):
        verbs.append(plainer)
    if clause.particle in ("back", "over", "up", "down", "out", "in") and slot.role in (
        "to",
        "in",
        "into",
    ):
        verbs.append(table("plainer_verbs").get(clause.lemma, clause.lemma))
    if clause.lemma == "stay" and clause.verb.tag in ("VBP", "VBZ") and not clause.times:
        verbs.append("live")  # as in Scotland, India and South Africa
    if clause.is_passive:
        helper = "get" if clause.auxiliaries[-1].lemma == "get" else "be"
        verbs.insert(0, f"{helper} {clause.verb.lower}")
    middle = clause.first("object", "quality")
    for verb in verbs:
        if slot.role in ("object", "quality"):
            yield verb
            continue
        if slot.role == "there" and clause.lemma in ("leave", "quit"):
            yield verb
        for role in ("in", "at", "to") if slot.role == "there" else (slot.role,):
            if middle is not None:
                yield f"{verb} {middle.head.lemma} {role}"
                yield f"{verb} {middle.head.lower} {role}"
                yield f"{verb} {middle.lower} {role}"
                if middle.head.lemma in listed("job_nouns"):
                    yield f"{verb} job {role}"
            if (
                middle is None
                or clause.is_passive
                or clause.lemma in ("work", "teach", "study", "live", "play", "sing", "major")
            ):
                yield f"{verb} {role}"
