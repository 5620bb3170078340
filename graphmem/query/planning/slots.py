"""The paths that the graph can run from an entity, and the words that each accounts for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from graphmem.language.predicates import phrasing, predicate_words
from graphmem.language.terms import stem, terms
from graphmem.model.assertion import ASSISTANT
from graphmem.model.graph import OWNER_ID, Entity, Fact, with_object, with_predicate
from graphmem.model.message import Passage
from graphmem.model.ontology import Predicate
from graphmem.model.query import Walk
from graphmem.model.words import name_words
from graphmem.query.algebra.paths import is_literal
from graphmem.query.algebra.sources import kinds_of
from graphmem.query.inquiry import Inquiry
from graphmem.query.planning.candidates import NEARBY, QUOTED, Candidate, Step
from graphmem.query.planning.classifier import relevance
from graphmem.query.planning.linking import Link, description, name_cover
from graphmem.query.planning.question import CONTENT, UNNAMED, Cover, Mask
from graphmem.query.planning.similarity import KIND, SYNONYM, Similarity, highest
from graphmem.resources import cypher

MOST_HOPS = 3
FACTS_READ = 200  # in each direction at one entity; past that, a few for each predicate
SAMPLE = 12  # facts of one predicate
BEAM = 6  # paths of each length that are followed further
FANNED = 6  # entities at the end of a path from which it is followed further
TRIGGER = 0.85  # the cover of a word that the ontology lists for a predicate
_PART_OF_TRIGGER = 0.7
SENSES = 4  # other names of one slot
_SENSE = 0.8  # the cover of a word by one of those
_SUPPORTED = 0.3


@dataclass
class _Slot:
    facts: list[Fact]
    ends: list[Entity]
    step: Step


class Slots:
    def __init__(self, similarity: Similarity, inquiry: Inquiry, passages: list[Passage]) -> None:
        """`passages` are those that have the question's words."""
        self.passages = [(p, {*terms(p.text)}) for p in passages if p.role != ASSISTANT]
        self.similarity, self.inquiry, self.question = similarity, inquiry, similarity.question
        self._facts_at = cache(self._read_facts)
        self._denial = {"not" for token in self.question.doc if token.dep_ == "neg"}
        self._label = cache(self._label_of)
        self._spelt = cache(self._spelling_of)
        self._slots_at = cache(self._read_slots)

    def paths_from(self, link: Link, *, hops: int = MOST_HOPS) -> Iterator[Candidate]:
        entity, content = link.entity, self.question.of(*CONTENT)
        slots = self._slots([entity])
        cover = highest(
            [
                self.similarity.of_kinds(entity),
            ],
            link.cover,
        )
        if entity.id == ASSISTANT:  # what it did, it did for the owner
            cover = np.maximum(cover, self.question.of("self"))
        if entity.id != OWNER_ID:  # what is said beside its name describes it: "the Acme deal"
            cover = highest((slot.step.quoted * 0.8 for slot in slots.values()), cover)
        features = {"partly linked": 1 - link.fit, "unlinked": float(not link.fit)}
        root = Candidate("fact", Walk(start=entity.id), [], cover, link.cover, [], [entity])
        beam = [replace(root, features=features, described=description(link, self.question))]
        for depth in range(hops):
            reached = [
                self._extended(before, name, slot)
                for before in beam
                for name, slot in (self._onward(before) if depth else slots).items()
            ]
            for candidate in reached:
                yield candidate
                yield from self._with_values(candidate)
                yield from self._of_a_kind(candidate)
            is_place = self.question.opening == "where"
            onward = [c for c in reached if is_place or ((c.cover < 1) & content).any()]
            onward = list(filter(self._leads_on, onward))
            beam = sorted(onward, key=lambda c: -(c.cover * content).sum())[:BEAM]

    def _onward(self, before: Candidate) -> dict[str, _Slot]:
        """The hops that a word speaks for, or else the one most like the rest of the question."""
        slots = self._slots(before.ends)
        found = {name: slot for name, slot in slots.items() if self._adds_to(before, slot.step)}
        forwards = [name for name, slot in slots.items() if not slot.step.backwards]
        is_named = (before.steps[-1].label * self.question.of(*UNNAMED)).max() > QUOTED
        if forwards and is_named and all(name.startswith("^") for name in found):
            rest = self.question.masked(before.steps[-1].label <= QUOTED)
            name = max(forwards, key=lambda name: relevance(rest, slots[name].step.phrase))
            found[name] = slots[name]
        return found

    def _adds_to(self, before: Candidate, step: Step) -> bool:
        """Whether any word that is not a name speaks for one more hop."""
        support = np.maximum(step.label, step.quoted * (before.cover <= QUOTED))
        return bool(
            (support * self.question.of(*UNNAMED) * (before.named == 0)).max() >= _SUPPORTED
        )

    def _leads_on(self, candidate: Candidate) -> bool:
        return not all(map(is_literal, candidate.ends))

    def _extended(self, before: Candidate, name: str, slot: _Slot) -> Candidate:
        passed = [self._spelt(entity.id)[0] * 0.9 for entity in before.ends if before.steps]
        return replace(
            before,
            walk=before.walk.model_copy(update={"path": (*before.walk.path, name)}),
            records=slot.facts,
            cover=highest([slot.step.label, slot.step.quoted, *passed], before.cover),
            steps=[*before.steps, slot.step],
            ends=slot.ends,
        )

    def _with_values(self, candidate: Candidate) -> Iterator[Candidate]:
        """The same path, held to a value that the question names."""
        for entity in candidate.ends:
            cover, share = self._spelt(entity.id)
            if entity.id == OWNER_ID:
                cover, share = highest([self.question.of("self").astype(float)], cover), 1.0
            cover = cover * (candidate.named == 0)
            if (cover * self.question.of(*CONTENT, "self")).any():
                own = [
                    f for f in candidate.records if isinstance(f, Fact) and entity.id in _ends_of(f)
                ]
                yield replace(
                    candidate,
                    walk=candidate.walk.model_copy(update={"value": entity.id}),
                    records=own,
                    cover=highest([cover], candidate.cover),
                    ends=[entity],
                    valued=cover,
                    features={**candidate.features, "value:share": share},
                )

    def _of_a_kind(self, candidate: Candidate) -> Iterator[Candidate]:
        """Of all that someone owns, "which bikes" asks for some."""
        if (focus := self.question.focus) is not None:
            noun, ontology = self.question.doc[focus].lemma_.lower(), self.inquiry.scope.ontology
            ends = [
                e for e in candidate.ends if noun in kinds_of(e, ontology) | {*name_words(e.name)}
            ]
            if 0 < len(ends) < len(candidate.ends):
                walk = candidate.walk.model_copy(update={"value": noun})
                yield replace(
                    candidate,
                    walk=walk,
                    ends=ends,
                    features={**candidate.features, "of a kind": 1.0},
                )

    def _spelling_of(self, entity_id: str) -> tuple[Cover, float]:
        entity = self.inquiry.entity(entity_id)
        names = [entity.name, *entity.aliases]
        alike = self.similarity.of_text(" ".join(names))
        if not alike.any():
            return alike, 0.0
        cover, share = name_cover(names, self.question)
        return (cover, share) if entity.named and share else (highest([alike], cover), share or 0.5)

    def _slots(self, entities: list[Entity]) -> dict[str, _Slot]:
        followed = tuple(entity.id for entity in entities if not is_literal(entity))[:FANNED]
        return self._slots_at(followed, frozenset(entity.id for entity in entities))

    def _read_slots(self, followed: tuple[str, ...], own: frozenset[str]) -> dict[str, _Slot]:
        grouped: dict[str, list[Fact]] = defaultdict(list)
        for entity_id in followed:
            for name, fact in self._facts_at(entity_id):
                grouped[name].append(fact)
        self.inquiry.get(
            Entity, {e for facts in grouped.values() for f in facts for e in _ends_of(f)}
        )
        for index in np.flatnonzero(self.question.of("noun")):
            alike = [
                name
                for name in grouped
                if name[:4] == "has_" and "|" not in name and self._above(name)[index]
            ]
            if len(alike) > 1:
                grouped["|".join(alike)] = [fact for name in alike for fact in grouped[name]]
        return {name: self._slot(name, facts, own) for name, facts in grouped.items()}

    def _slot(self, name: str, facts: list[Fact], own: frozenset[str]) -> _Slot:
        backwards = name.startswith("^")
        ids = dict.fromkeys(
            f.subject_id if backwards or f.subject_id not in own else f.object_id for f in facts
        )
        ends = [self.inquiry.entity(id_) for id_ in ids]
        steps = [self._label(predicate) for predicate in name.lstrip("^").split("|")]
        label = highest((step.label for step in steps), self.similarity.none())
        kinds = [self.similarity.of_kinds(entity) * 0.9 for entity in ends[:SAMPLE]]
        quotes = dict.fromkeys(said.quote for fact in facts[:SAMPLE] for said in fact.evidence[:2])
        quoted = QUOTED * self.similarity.of_text(" ".join(quotes))
        cited = {said.message_id for fact in facts for said in fact.evidence}
        nearby = [
            self.similarity.of_text(p.text) for p, _ in self.passages if p.message_id in cited
        ]
        counted = Counter(sense for fact in facts[:SAMPLE] for sense in fact.senses)
        senses = [" ".join(predicate_words(sense)) for sense, _ in counted.most_common(SENSES)]
        meant = _SENSE * self.similarity.of_text(" ".join(senses), by_meaning=True)
        worded = {*terms(" ".join([steps[0].phrase, *(fact.object for fact in facts[:SAMPLE])]))}
        step = replace(
            steps[0],
            label=highest([meant, *kinds], label),
            quoted=highest((NEARBY * each for each in nearby), quoted),
            backwards=backwards,
            senses=tuple(sense.removeprefix("has ") for sense in senses),
            unread=sum(
                p.message_id not in cited and bool(worded & said) for p, said in self.passages
            ),
        )
        return _Slot(facts, ends, step)

    def _label_of(self, predicate: str) -> Step:
        scope, of_text = self.inquiry.scope, self.similarity.of_text
        listed = scope.ontology.describe(predicate)
        aliases = scope.predicates[predicate].aliases if predicate in scope.predicates else ()
        own = [" ".join(predicate_words(name)) for name in (predicate, *aliases)]
        triggers = (*listed.holds, *listed.begins, *listed.ends, listed.inverse)
        said = [phrase for phrase in (*own, *triggers) if self._is_said(phrase)]
        covers = [
            of_text(" ".join(listed.nouns)),
            self._above(predicate),
            TRIGGER * (of_text(" ".join(said)) == 1),
            _PART_OF_TRIGGER * (of_text(" ".join(triggers)) == 1),
        ]
        cover = highest(covers, of_text(" ".join(own), by_meaning=True))
        verb, noun = phrasing(predicate, scope.ontology)
        shape = "noun" if noun else "passive" if verb.endswith(" by") else "verb"
        phrase, is_said = own[0].removeprefix("has "), any(" " in each for each in said)
        phases, is_listed = self._phases(listed), predicate in scope.ontology.predicates
        return Step(cover, cover * 0, shape, False, phrase, phases, is_said, is_listed)

    def _phases(self, listed: Predicate) -> dict[str, Mask]:
        """ "Move" begins living somewhere, unless it is "move out"."""

        def verbs(triggers: Iterable[str]) -> Mask:
            return self.similarity.of_text(" ".join(each.split()[0] for each in triggers)) >= 1

        begins = verbs(listed.begins) & ~verbs(listed.holds)
        ends = verbs(listed.ends) & ~verbs(listed.holds) & ~begins
        return {"begins": begins, "ends": ends | verbs(filter(self._is_said, listed.ends))}

    def _is_said(self, phrase: str) -> bool:
        """Whether the question has all its words: "work for" is not "work under"."""
        return bool(phrase) and set(map(stem, phrase.split())) <= {
            *self.question.stems,
            *self._denial,
        }

    def _above(self, predicate: str) -> Cover:
        """The words for a wider relation: "children" for has_son."""
        noun = predicate.removeprefix("has_").replace("_", " ")
        kinds = self.inquiry.scope.ontology.kinds_of(noun) - {"person", "job"}
        return KIND * (self.similarity.of_text(" ".join(kinds)) >= SYNONYM) * (noun != predicate)

    def _read_facts(self, entity_id: str) -> list[tuple[str, Fact]]:
        """Each with the step that walks it, the latest first."""
        scope = self.inquiry.scope
        found = {
            mark: scope.reader.range(Fact, f"{end}:{entity_id}", limit=FACTS_READ, reverse=True)
            for mark, end in (("", "subject"), ("^", "object"))
        }
        if scope.is_whole and FACTS_READ in map(len, found.values()):
            seen = {(mark, fact.predicate) for mark, facts in found.items() for fact in facts}
            for row in scope.reader.query(cypher("queries/predicates_at"), {"id": entity_id}):
                mark, tagger = ("", with_predicate) if row["forwards"] else ("^", with_object)
                if (mark, row["predicate"]) not in seen:
                    tag = tagger(entity_id, row["predicate"])
                    found[mark] += scope.reader.range(Fact, tag, limit=SAMPLE, reverse=True)
        return [
            (mark * (scope.ontology.describe(f.predicate).inverse != f.predicate) + f.predicate, f)
            for mark, facts in found.items()
            for f in self.inquiry.keep(facts)
        ]


def _ends_of(fact: Fact) -> tuple[str, str]:
    return fact.subject_id, fact.object_id
