"""Who or what a name stands for, and whose it is."""

from typing import Literal

from graphmem.model.results import Answer
from graphmem.query.binding.binder import resolve
from graphmem.query.binding.candidates import RECENT
from graphmem.query.binding.claims import claims_of
from graphmem.query.binding.matching import Match
from graphmem.query.binding.values import is_kind
from graphmem.query.description import Reference
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered
from graphmem.query.wording import person, series


class IdentityPlan(BasePlan):
    """ "Who is Noor?", "What breed is Luna?", "Whose parrot is Kiwi?"."""

    kind: Literal["identity"] = "identity"
    who: Reference
    report: Literal["noun", "owner"] = "noun"
    among: str = ""  # a kind that the noun must be of: "animal", "dog"

    def run(self, inquiry: Inquiry) -> Answer | None:
        subjects = resolve(self.who, inquiry)
        if len(subjects) != 1:
            return None
        entity = subjects[0].entity
        facts = inquiry.facts("facts_about", object_id=entity.id, limit=RECENT)
        ties = [
            claim for claim in claims_of(facts, inquiry) if claim.is_actual and claim.is_relation
        ]
        ties = [tie for tie in ties if not self.among or is_kind(self.among, tie.parts[0])]
        nouns = [noun for noun in entity.nouns if noun not in ("pet", "person", self.among)]
        nouns = [noun for noun in nouns if noun not in self.who.roles]
        if not ties or not (nouns or self.report == "owner"):
            return None
        owner = ties[0].record.subject
        ontology = inquiry.scope.ontology
        noun = max(nouns or [self.among], key=lambda noun: len(ontology.kinds_of(noun)))
        inquiry.step(f"find whose {noun} {entity.name} is")
        return answered(
            f"{entity.name} is {person(owner)}'s {noun}",
            [Match(ties[0], 1.0, path=subjects[0].path)],
            inquiry,
            values=[noun if self.report == "noun" else owner],
        )


class AliasPlan(BasePlan):
    """ "What is Katherine's nickname?". With `other`: "Are Kit and Katherine the same person?"."""

    kind: Literal["alias"] = "alias"
    who: Reference
    other: Reference | None = None

    def run(self, inquiry: Inquiry) -> Answer | None:
        found = [resolve(who, inquiry) for who in (self.who, self.other) if who is not None]
        if any(len(subjects) != 1 for subjects in found):
            return None
        entity, *others = (subjects[0].entity for subjects in found)
        for each in (entity, *others):
            inquiry.anchors += inquiry.facts("facts_about", object_id=each.id, limit=1)
            inquiry.anchors += inquiry.facts("facts_of", subject_id=each.id, limit=1)
        if others:
            same = entity.id == others[0].id
            text = f"{self.who} and {self.other} are {'one person' if same else 'two people'}"
            return answered(f"{'Yes' if same else 'No'}: {text}", [], inquiry, yes=same)
        asked = set(self.who.name.casefold().split())
        names = [
            n for n in (entity.name, *entity.aliases) if n.casefold() not in asked and n.istitle()
        ]
        names = [name for name in names if name != self.who.name]
        if not names:
            return None
        return answered(f"{self.who} is also called {series(names)}", [], inquiry, values=names)
