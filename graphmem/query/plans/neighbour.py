"""The value before or after another value, an event or a date."""

from typing import Literal

from graphmem.model.graph import Fact
from graphmem.model.results import Answer
from graphmem.query.binding.binder import holding, resolve
from graphmem.query.binding.candidates import RECENT, namesakes
from graphmem.query.binding.claims import claims_of
from graphmem.query.binding.lexicon import is_light, stemmed, stems
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UnboundError, anchor, occasion
from graphmem.query.binding.series import series_of
from graphmem.query.description import Description, Reference, Timing, Wanted
from graphmem.query.inquiry import SERIES, Inquiry
from graphmem.query.plans.base import BasePlan, declined, told, with_values


class NeighbourPlan(BasePlan):
    """ "Where did I live before Utrecht?". With no pivot, it is reckoned from the present."""

    kind: Literal["neighbour"] = "neighbour"
    about: Description
    wanted: Wanted = Wanted()
    side: Literal["previous", "next"] = "previous"
    pivot: Timing | None = None
    strict: bool = False  # whether the pivot must be a value of the same history

    def run(self, inquiry: Inquiry) -> Answer | None:
        ahead = self.side == "next" and self.pivot is None
        found = series_of(self.about, self.wanted, inquiry, planned=ahead)
        pivot = self._pivot_among(found, inquiry) if found else None
        if pivot is None and (own := self._history_of_pivot(inquiry)):
            found, pivot = own, self._pivot_among(own, inquiry)
        if not found:
            return None
        if self.strict and (pivot is None or not isinstance(pivot.record, Fact)):
            return None
        if pivot is not None:
            inquiry.anchors.append(pivot.record)
            beyond = self._beyond_value(found, pivot, inquiry)
        else:
            beyond = self._beyond_time(found, inquiry)
        if not beyond:
            word = "before" if self.side == "previous" else "after"
            shown = [pivot] if pivot else found[:1]
            return declined(f"Nothing is known from {word} this: {told(shown)}", shown, inquiry)
        inquiry.step(f"take the {self.side} value")
        if not self.wanted.plural:
            beyond = beyond[-1:] if self.side == "previous" else beyond[:1]
        return with_values(beyond, self.about, inquiry)

    def _history_of_pivot(self, inquiry: Inquiry) -> list[Match]:
        """In "what did I have before the Dacia?", only the Dacia says which history is meant."""
        event = self.pivot.event if self.pivot else None
        is_open = is_light(" ".join(stems(self.about.verb))) and not self.about.words
        if event is None or not is_open or self.wanted.noun:
            return []
        subject = event.subject if event.names_another and not event.words else None
        names = (subject.name,) if subject and not subject.roles else event.names
        facts = [
            fact
            for name in names
            for entity in namesakes(name, inquiry)
            for fact in inquiry.facts("facts_about", object_id=entity.id, limit=RECENT)
            if fact.is_state and inquiry.scope.ontology.is_single(fact.predicate)
        ]
        owners = {s.entity.id for s in resolve(self.about.subject or Reference(), inquiry)}
        fact = next((fact for fact in facts if fact.subject_id in owners), None)
        if fact is None:
            return []
        history = inquiry.facts(
            "fact_history", subject_id=fact.subject_id, predicates=[fact.predicate], limit=SERIES
        )
        claims = claims_of(reversed(history), inquiry)
        return [Match(claim, 0.9, value=claim.parts[0].entity) for claim in claims]

    def _pivot_among(self, found: list[Match], inquiry: Inquiry) -> Match | None:
        """The value that the question reckons from, where it is one of the series."""
        event = self.pivot.event if self.pivot else None
        if self.pivot and event is None:
            return None
        said = stems(" ".join(event.words)) if event else []
        if event and event.subject and event.subject.name not in ("me", "assistant"):
            said += stems(event.subject.name)
        if event and event.subject:
            said += stems(" ".join(event.subject.roles))
        aliases = (inquiry.scope.ontology.canonical_name(n) for n in (event.names if event else ()))
        telling = {*said, *stems(" ".join(aliases))} - stemmed("optional")
        overlaps = [(_overlap(telling, match), match) for match in found]
        most = max(overlap for overlap, _ in overlaps)
        named = [match for overlap, match in overlaps if overlap and overlap == most]
        if named and event and not self._is_leaving(event, inquiry):
            first = self.side == "next" and named[-1] is found[-1]
            return named[0] if first or "first" in event.text.split() else named[-1]
        generic = found[-1].claim.label_words | set(stems(self.wanted.noun))
        if (
            self.side == "previous"
            and found[-1].is_state
            and telling <= generic
            and (event is None or not event.verb or not self._is_dated(event, inquiry))
        ):
            return next(reversed(holding(found, None, inquiry)), None)
        return None

    def _is_leaving(self, event: Description, inquiry: Inquiry) -> bool:
        """ "Before I left Acme" is while I was at Acme."""
        if self.side == "next" or not event.verb:
            return False
        try:
            return occasion(event, inquiry.afresh(self.kind)).phase == "ends"
        except UnboundError:
            return False

    def _is_dated(self, event: Description, inquiry: Inquiry) -> bool:
        try:
            return bool(occasion(event, inquiry.afresh(self.kind)))
        except UnboundError:
            return False

    def _beyond_value(self, found: list[Match], pivot: Match, inquiry: Inquiry) -> list[Match]:
        place = next(index for index, match in enumerate(found) if match is pivot)
        others = found[:place] if self.side == "previous" else found[place + 1 :]
        others = [match for match in others if match.value != pivot.value]
        fact = pivot.record
        if self.side == "next" or not isinstance(fact, Fact):
            return others
        rows = inquiry.rows(
            "transitions_to",
            value_id=fact.object_id,
            subject_id=fact.subject_id,
            predicate=fact.predicate,
        )
        replaced = {row["old_id"] for row in rows if row["fact_id"] == fact.id}
        if self.pivot is None:
            # Among many values at once, only one that has ended is a former one.
            others = [m for m in found if isinstance(m.record, Fact) and m.record.valid_to]
            others = [m for m in others if m.value != pivot.value]
        return sorted(others, key=lambda match: bool(match.value and match.value.id in replaced))

    def _beyond_time(self, found: list[Match], inquiry: Inquiry) -> list[Match]:
        if self.pivot is None and self.side == "previous":
            return found if found[-1].is_state else found[:-1]
        period = anchor(self.pivot or Timing(), inquiry)
        if self.side == "previous":
            return [match for match in found if match.latest.start < period.start]
        own = {record.id for record in inquiry.anchors}
        return [m for m in found if m.latest.start >= period.start and m.record.id not in own]


def _overlap(telling: set[str], match: Match) -> int:
    value = match.value
    labels = (value.name, *value.aliases) if value else ()
    return len(telling & set(stems(" ".join(labels))))
