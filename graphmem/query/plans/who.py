"""The inverse question: whose fact or event it is."""

import re
from dataclasses import replace
from typing import Literal

from graphmem.language.terms import stem
from graphmem.model.graph import OWNER_ID, Entity, Event
from graphmem.model.results import Answer
from graphmem.query.binding.binder import TIE, WIDE, actual, best, bind, holding
from graphmem.query.binding.lexicon import is_light
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import adopt, occasions, window, within
from graphmem.query.binding.values import is_kind
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, told, with_values


class WhoPlan(BasePlan):
    """ "Who works at Acme?", "Which of my friends moved to Oslo?"."""

    kind: Literal["who"] = "who"
    about: Description
    wanted: Wanted = Wanted(sort="person")
    past: bool = False
    keep: Literal["all", "first", "last"] = "all"
    intended: bool = False  # it asks who planned it, or wanted to

    def run(self, inquiry: Inquiry) -> Answer | None:
        if not self.about.words and is_light(stem(self.about.verb)):
            return None
        timing = self.about.timing
        period = window(timing, inquiry) if timing else None
        bound = bind(self.about.but(subject=None), inquiry)
        bound = [m for m in bound if m.claim.is_intended] if self.intended else actual(bound)
        found = best(filter(self._may_be_meant, bound), 3 * TIE)
        if not self.intended and (states := [match for match in found if match.is_state]):
            held = holding(states, period, inquiry)
            found = held or (states if self.past and not timing else [])
        else:
            found = within(found, timing, inquiry)
        if not found:
            return None
        if self.keep != "all":
            found.sort(key=lambda match: match.latest.start)
            found = found[:1] if self.keep == "first" else found[-1:]
        # Someone talking alone does not ask who they are.
        others = [match for match in found if match.claim.subject.entity.id != OWNER_ID]
        found = others or (found if inquiry.scope.profile.owner else [])
        if not found:
            return None
        people = [
            replace(match, value=self._told_apart(match.claim.subject.entity)) for match in found
        ]
        return with_values(people, self.about, inquiry)

    def _told_apart(self, entity: Entity) -> Entity:
        """To "which Alex?", "Alex" is no answer."""
        if entity.name.casefold() != self.wanted.noun or not entity.nouns:
            return entity
        return entity.model_copy(update={"name": f"{entity.nouns[0]} {entity.name}"})

    def _may_be_meant(self, match: Match) -> bool:
        subject = match.claim.subject
        if set(self.about.words) & {label.lower() for label in subject.labels}:
            return False
        if self.wanted.noun in ("", "person", "people"):
            if self.wanted == Wanted():  # "what broke down?"
                return not subject.is_animate
            return subject.is_animate or subject.entity.named or "person" in subject.kinds
        return is_kind(self.wanted.noun, subject)


class WhosePlan(BasePlan):
    """ "Whose wedding did I go to in October?". The first of the words is what is owned."""

    kind: Literal["whose"] = "whose"
    about: Description

    def run(self, inquiry: Inquiry) -> Answer | None:
        if not self.about.words:
            return None
        owned = re.escape(self.about.words[0].removesuffix("s"))
        possessor = re.compile(
            rf"((?:my|our) \w+|[A-Z]\w+(?: (?:and )?[A-Z]\w+)*)'s (?:\w+ )?{owned}"
        )
        owners = {
            found[1]: match
            for match in best(occasions(self.about, inquiry), WIDE)
            if isinstance(match.record, Event) and (found := possessor.search(match.record.text))
        }
        for match in owners.values():
            adopt(match, self.about, inquiry)
        matches = list(owners.values())
        return answered(told(matches), matches, inquiry, values=list(owners)) if owners else None
