"""Topics in the order that they were first brought up, whenever they happened."""

from typing import Literal

from pydantic import Field

from graphmem.language.terms import terms
from graphmem.model.graph import Evidence
from graphmem.model.message import Passage, time_order
from graphmem.model.results import Answer
from graphmem.model.time import spell_day
from graphmem.query.binding.binder import TIE, best, bind
from graphmem.query.binding.lexicon import is_light
from graphmem.query.description import Description
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan
from graphmem.query.wording import sentence, series

MENTIONS = 200  # passages looked through for the earliest


class MentionOrderPlan(BasePlan):
    """ "Which did I mention first, A or B?". With one topic: "When did I first mention A?"."""

    kind: Literal["mention_order"] = "mention_order"
    options: tuple[Description, ...] = Field(min_length=1, max_length=12)
    keep: Literal["all", "first", "last"] = "all"
    confirms: bool = False  # it asks whether the first option is the one kept

    def run(self, inquiry: Inquiry) -> Answer | None:
        firsts = []
        for about in self.options:
            mentions = _mentions(about, inquiry)
            if not mentions:
                return None
            alone_last = self.keep == "last" and len(self.options) == 1
            firsts.append((mentions[-1] if alone_last else mentions[0], str(about)))
            inquiry.step(f'find where "{about}" was brought up')
        firsts.sort(key=lambda pair: pair[0][0], reverse=self.keep == "last")
        evidence = [mention for (_, mention), _ in firsts]
        labels = [label for _, label in firsts]
        dated = (
            f"{x} on {spell_day(e.said_at.date())}" for x, e in zip(labels, evidence, strict=True)
        )
        day = evidence[0].said_at.date()
        return Answer(
            known=True,
            text=sentence(f"Brought up: {series(dated, ', and ')}"),
            values=labels if self.keep == "all" else labels[:1],
            when=(day, day) if len(labels) == 1 else None,
            yes=labels[0] == str(self.options[0]) if self.confirms else None,
            evidence=evidence,
        )


def _mentions(about: Description, inquiry: Inquiry) -> list[tuple[str, Evidence]]:
    """Where a human used all the words of a topic, or else told of it; each with a sort key."""
    asked = {
        word
        for word in terms(" ".join(about.words) if about.verb and about.words else str(about))
        if not is_light(word)
    }
    hits = inquiry.scope.reader.match(sorted(asked), MENTIONS) if asked else []
    found = [
        (p.order(), Evidence.of(p, p.text))
        for p in inquiry.get(Passage, (hit.passage_id for hit in hits))
        if p.role == "user" and asked <= set(terms(p.text))
    ]
    if not found:
        for match in best(bind(about, inquiry), 4 * TIE):
            inquiry.doubt(match.score)
            found += [(time_order(e.said_at), e) for e in match.record.evidence]
    return sorted(found, key=lambda pair: pair[0])
