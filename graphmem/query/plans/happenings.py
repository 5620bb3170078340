"""What happened in a period."""

from typing import Literal

from graphmem.model.graph import Event
from graphmem.model.results import Answer
from graphmem.model.time import TICK, iso
from graphmem.query.binding.binder import TIE, best, resolve
from graphmem.query.binding.claims import claims_of
from graphmem.query.binding.lexicon import kinds
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, adopt, distinct, occasions, window, within
from graphmem.query.description import Description, Reference
from graphmem.query.inquiry import SERIES, Inquiry
from graphmem.query.plans.base import BasePlan, answered, told


class HappeningsPlan(BasePlan):
    """ "What did I do in March?", "What meetings did I have last week?"."""

    kind: Literal["happenings"] = "happenings"
    about: Description
    planned: bool = False
    of_a_kind: bool = False  # whether its last word must name a kind of event, as "meeting" does
    keep: Literal["all", "first", "last"] = "all"

    def run(self, inquiry: Inquiry) -> Answer | None:
        if self.of_a_kind and "event" not in kinds(
            " ".join(self.about.words[-1:]), inquiry.scope.ontology
        ):
            return None
        found = (
            best(occasions(self.about, inquiry, planned=self.planned), 5 * TIE)
            if self.about.words
            else self._everything(inquiry)
        )
        found = distinct([m for m in found if isinstance(m.record, Event) and m.period])
        if self.planned:
            found = [match for match in found if match.claim.is_planned] or found
        found = {"all": found, "first": found[:1], "last": found[-1:]}[self.keep]
        if not found:
            return None
        if inquiry.is_long:
            inquiry.doubt(UNSURE)
        for match in found:
            adopt(match, self.about, inquiry)
        values = [_label(match.record) for match in found if isinstance(match.record, Event)]
        return answered(told(found), found, inquiry, values=values)

    def _everything(self, inquiry: Inquiry) -> list[Match]:
        if self.about.timing is None:
            return []
        period = window(self.about.timing, inquiry)
        events = [
            event
            for subject in resolve(self.about.subject or Reference(), inquiry, period)
            for event in inquiry.events(
                "events_during",
                entity_id=subject.entity.id,
                start=iso(period.start),
                stop=iso(period.end - TICK),
                limit=SERIES,
            )
        ]
        claims = claims_of(events, inquiry)
        kept = [c for c in claims if c.is_actual or (self.planned and c.is_planned)]
        return within([Match(claim, 1.0) for claim in kept], self.about.timing, inquiry)


def _label(event: Event) -> str:
    is_someone = event.subject_id == "me" or event.subject == "assistant"
    return event.text if is_someone else f"{event.subject} {event.text}"
