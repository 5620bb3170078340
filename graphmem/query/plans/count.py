"""How many events, changes or distinct values there were."""

from typing import Literal

from graphmem.language.terms import stem, terms
from graphmem.model.graph import Event, Fact
from graphmem.model.results import Answer
from graphmem.query.binding.binder import TIE, WIDE, actual, best, bind, holding
from graphmem.query.binding.candidates import namesakes
from graphmem.query.binding.lexicon import action, is_light, senses, stemmed, stems
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, adopt, distinct, within
from graphmem.query.binding.sentences import sentences_with
from graphmem.query.binding.series import series_of
from graphmem.query.binding.values import is_kind
from graphmem.query.description import Description, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, declined, told
from graphmem.query.wording import sentence


class CountPlan(BasePlan):
    """ "How many concerts did I go to?", "How many times have I moved?", "How many pets?"."""

    kind: Literal["count"] = "count"
    about: Description
    noun: str = ""  # what is counted; empty for "how many times"
    different: bool = False  # each value once, however often it came up
    current: bool = False  # only what holds now

    def run(self, inquiry: Inquiry) -> Answer | None:
        wanted = Wanted(noun=self.noun, plural=True)
        values = series_of(self.about, wanted, inquiry) if self.noun else []
        events = self._happenings(inquiry)
        by_value = values and (
            not events
            or self.different
            or (values[0].is_state and _top(values) >= _top(events) - 2 * TIE)
            or _top(values) > _top(events) + 2 * TIE
        )
        if not by_value and not events:
            return self._none_came_true(inquiry)
        found = values if by_value else events
        kept = within(found, self.about.timing, inquiry)
        if by_value and self.current and self.about.timing is None and found[0].is_state:
            kept = holding(kept, None, inquiry)
        total = self._values(kept) if by_value else sum(map(self._times, kept))
        for match in kept or found[:1]:
            adopt(match, self.noun or self.about, inquiry)
        if inquiry.is_capped:
            return declined(
                f"At least {total}: there are too many to count here", kept[:1], inquiry
            )
        if inquiry.is_long:  # some may have been told in other words
            if not kept or self._is_told_elsewhere(found, inquiry):
                return None
            inquiry.doubt(UNSURE)
        inquiry.step("count the distinct values" if by_value else "count the happenings")
        text = (
            f"{total}. {sentence(told(kept))}"
            if kept
            else f"None. It is only known that {told(found)}"
        )
        return answered(text, kept or found, inquiry, count=total, values=[str(total)])

    def _is_told_elsewhere(self, found: list[Match], inquiry: Inquiry) -> bool:
        """Whether sentences that were not counted tell of the same thing, with a number."""
        asked = set(terms(self.noun)[-1:] or terms(" ".join(self.about.words)))
        cited = {evidence.quote for match in found for evidence in match.record.evidence}
        others = [
            stems(s.text)
            for s in sentences_with(asked, inquiry)
            if asked <= set(stems(s.text)) and not any(q in s.text or s.text in q for q in cited)
        ]
        return any(word.isdigit() or word in stemmed("numbers") for said in others for word in said)

    def _none_came_true(self, inquiry: Inquiry) -> Answer | None:
        bound = best(bind(self.about.but(words=(*self.about.words, *self.noun.split())), inquiry))
        if not bound or inquiry.is_long or any(match.claim.is_actual for match in bound):
            return None
        adopt(bound[0], self.noun or self.about, inquiry)
        return answered(f"None. {sentence(told(bound))}", bound, inquiry, count=0, values=["0"])

    def _happenings(self, inquiry: Inquiry) -> list[Match]:
        about = self.about.but(words=(*self.about.words, *self.noun.split()))
        bound = [m for m in actual(bind(about, inquiry)) if not m.is_state or not self.noun]
        found = [match for match in best(bound, WIDE + 2 * TIE) if self._is_counted(match)]
        if any(not match.is_state for match in found):
            found = [match for match in found if not match.is_state]
        # "I live in Omaha" tells of no move there, but a second home does.
        return distinct([m for m in found if m.is_state or m.period or _was_change(m, found)])

    def _is_counted(self, match: Match) -> bool:
        """The ticket for a concert is no concert, and nor is the invitation."""
        record = match.record
        if not self.noun or not isinstance(record, Event):
            return True
        roles = {part.role for part in match.claim.parts if is_kind(self.noun, part)}
        has_object = any(part.role == "object" for part in match.claim.parts)
        if has_object and roles and roles <= {"for", "about", "from", "before", "after"}:
            return False
        asked, told = stem(self.about.verb), action(record.verb).stem
        if roles and (is_light(asked) or asked in stemmed("attending_verbs")):
            is_there = is_light(told) or told in stemmed("attending_verbs")
            is_got = asked in ("have", "get") and bool(senses(told, ()) & senses("buy", ()))
            return is_there or is_got or match.score > 0.89
        return match.score >= 0.74

    def _times(self, match: Match) -> int:
        event = match.record
        if not isinstance(event, Event):
            return 1
        head = stems(self.noun)[-1:]
        numbers = [
            part.entity.number
            for part in match.claim.parts
            if part.entity.number and head and head[0] in part.words and not part.entity.named
        ]
        return max(event.times, int(numbers[0]) if numbers else 1)

    def _values(self, matches: list[Match]) -> int:
        values = {match.value.id: match.value for match in matches if match.value}.values()
        return sum(
            1 if v.number is None or (v.named and v.type != "quantity") else int(v.number)
            for v in values
        )


class NamesakePlan(BasePlan):
    """ "How many people called Sam have I mentioned?"."""

    kind: Literal["namesakes"] = "namesakes"
    name: str

    def run(self, inquiry: Inquiry) -> Answer | None:
        names = dict.fromkeys(
            (self.name, self.name.removesuffix("s"), self.name.removesuffix("es"))
        )
        found = next(filter(None, (namesakes(name, inquiry) for name in names)), [])
        people = [entity for entity in found if entity.type == "person"]
        known = [someone for someone in people if someone.nouns or " " in someone.name]
        people = known if len(known) > 1 else people  # a bare "Sam" is then one of the others
        if not people:
            return None
        inquiry.step(f"count the people called {self.name}")
        facts = [
            fact
            for someone in people
            for fact in inquiry.facts("facts_about", object_id=someone.id, limit=1)
            or inquiry.facts("facts_of", subject_id=someone.id, limit=1)
        ]
        inquiry.anchors.extend(facts)
        listing = ", ".join(" ".join((*e.nouns[:1], e.name)) for e in people)
        total = len(people)
        return answered(f"{total}: {listing}", [], inquiry, count=total, values=[str(total)])


def _top(matches: list[Match]) -> float:
    return max(match.score for match in matches)


def _was_change(match: Match, found: list[Match]) -> bool:
    fact = match.record
    if not isinstance(fact, Fact) or match.phase == "ends":
        return True
    return any(m.record.group == fact.group and m.record.order() < fact.order() for m in found)
