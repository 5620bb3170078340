"""Yes or no. "No" needs a reason: an end, a denial, a correction, or another value in its place."""

import re
from typing import Literal

from graphmem.model.graph import OWNER_ID, Event, Evidence, Fact
from graphmem.model.results import Answer
from graphmem.model.time import Period
from graphmem.query.binding.binder import TIE, WIDE, actual, best, bind, holding, not_ended
from graphmem.query.binding.lexicon import stems
from graphmem.query.binding.matching import Match
from graphmem.query.binding.occasions import UNSURE, adopt, anchor, window, within
from graphmem.query.binding.sentences import said_both_ways, said_to_be_over
from graphmem.query.binding.series import series_of
from graphmem.query.binding.testimony import testimony
from graphmem.query.description import Description, Reference, Wanted
from graphmem.query.inquiry import Inquiry
from graphmem.query.plans.base import BasePlan, answered, declined, later_word, told
from graphmem.query.plans.contradiction import both_sides, conflict
from graphmem.query.wording import sentence


class CheckPlan(BasePlan):
    """ "Do I still work at Acme?", "Was I promoted before the wedding?"."""

    kind: Literal["check"] = "check"
    about: Description
    tense: Literal["present", "past"] = "present"
    planned: bool = False  # it asks about an arrangement, so that a plan is a yes
    negated: bool = False  # "do I no longer ...?"
    which_side: bool = False  # "before or after": the value is one of the two

    def run(self, inquiry: Inquiry) -> Answer | None:
        answer = self._check(inquiry)
        if answer is None or answer.yes is None or not self.negated:
            return answer
        text = re.sub(r"^(Yes|No)\b", "No" if answer.yes else "Yes", answer.text)
        return answer.model_copy(update={"yes": not answer.yes, "text": text})

    def _check(self, inquiry: Inquiry) -> Answer | None:
        timing = self.about.timing
        period = window(timing, inquiry) if timing else None
        bound = bind(self.about, inquiry, at=period, any_verb=self.tense == "present")
        # A verb that stands only elsewhere in the sentence says nothing of this event.
        bound = [
            m
            for m in bound
            if m.score > UNSURE or isinstance(m.record, Fact) or not m.claim.is_actual
        ]
        found = best(bound, 5 * TIE)
        if self.tense == "present" and not self.planned:
            facts = [match for match in found if isinstance(match.record, Fact)]
            found = facts or best(bound, WIDE)
        if disputed := [m for m in found if _is_disputed(m)]:
            return both_sides(self._with_rivals(disputed, inquiry), self.about, inquiry)
        is_open = self.tense == "past" and timing is None and self.about.subject == Reference()
        if (
            is_open
            and inquiry.is_long
            and all(m.record.status != "corrected" for m in found)
            and (sides := said_both_ways(self.about, inquiry))
        ):
            return Answer(known=True, text=conflict(sides), evidence=sides)
        if not found and (kept := not_ended(self.about, inquiry)):
            return self._verdict(False, kept[:1], inquiry)
        if not found:
            return self._another_value(period, inquiry) or self._never_told_so(inquiry)
        is_dated = timing is not None and timing.period is not None
        arranged = self.planned or (is_dated and self.about.verb in ("", "be", "have"))
        true = [m for m in found if m.claim.is_actual or (arranged and m.claim.is_planned)]
        untrue = [match for match in found if match not in true]
        # "Did the Lotus job go ahead?" is not borne out by just any event that names Lotus.
        is_only_named = self.about.verb in ("", "happen") and all(
            isinstance(m.record, Event) and m.claim.phase != "begins" for m in true
        )
        is_unmet = is_only_named and any(m.claim.is_intended for m in untrue)
        if not true or is_unmet or (untrue and true[0].score < untrue[0].score - 3 * TIE):
            return self._untrue(untrue, inquiry)
        denials = [match for match in best(untrue) if _denies_all(match, true)]
        if denials:
            return both_sides([true[0], denials[0]], self.about, inquiry)
        if timing is not None:
            return self._timed(best(true, 3 * TIE), period, inquiry)
        if self.tense == "past" or self.planned:
            return self._verdict(True, true[:1], inquiry)
        return self._now(true, inquiry)

    def _now(self, true: list[Match], inquiry: Inquiry) -> Answer | None:
        facts = [match for match in true if isinstance(match.record, Fact)]
        if not facts:
            return self._by_events(true, inquiry) or self._never_told_so(inquiry)
        if facts[0].phase == "ends":
            return self._verdict(True, facts[:1], inquiry)
        facts = best(facts)
        held = holding(facts, None, inquiry)
        # A car is both driven and owned; that it was replaced settles both.
        replaced = [m for m in facts if m not in held and m.claim.predicate.cardinality == "one"]
        if replaced and self.about.verb != "own" and all(_is_owning(match) for match in held):
            held = []
        if held and (said := said_to_be_over(held, inquiry)):
            return self._over(said, held, inquiry)
        return self._verdict(bool(held), held[:1] or facts[-1:], inquiry)

    def _over(self, said: Evidence, matches: list[Match], inquiry: Inquiry) -> Answer:
        adopt(matches[0], self.about, inquiry)
        inquiry.step("find a later sentence that ends it")
        answer = answered(f"No. {later_word(said)}", matches[:1], inquiry, yes=False)
        return answer.model_copy(update={"evidence": [said, *answer.evidence]})

    def _by_events(self, events: list[Match], inquiry: Inquiry) -> Answer | None:
        """With no fact to go by, what was begun goes on until it is said to be over."""
        last = max(events, key=lambda match: match.latest.start)
        if said := said_to_be_over([last], inquiry):
            return self._over(said, [last], inquiry)
        phase = last.claim.phase
        if phase is None:
            return None
        inquiry.doubt(UNSURE)
        return self._verdict(phase == "begins", [last], inquiry)

    def _timed(self, true: list[Match], period: Period | None, inquiry: Inquiry) -> Answer | None:
        timing = self.about.timing
        if timing is None or period is None:
            return None
        if timing.event is not None and timing.relation in ("before", "after"):
            pivot = anchor(timing, inquiry)
            others = [m for m in true if m.record not in inquiry.anchors]
            if not others:
                return None
            dated = [match for match in others if match.period] or others
            if not dated[0].period and not dated[0].is_state:
                inquiry.doubt(UNSURE)
            if all(match.latest.start == pivot.start for match in dated):
                return declined(f"The dates do not tell: {told(dated)}", dated, inquiry)
            before = timing.relation == "before"
            kept = [m for m in dated if (m.latest.start < pivot.start) == before]
            answer = self._verdict(bool(kept), kept[:1] or dated[:1], inquiry)
            if not self.which_side:
                return answer
            side = "before" if kept else "after"
            text = f"{sentence(side)} {answer.text.partition(' ')[2]}"
            return answer.model_copy(update={"text": text, "values": [side], "yes": None})
        states = [match for match in true if match.is_state]
        kept = holding(states, period, inquiry) if states else within(true, timing, inquiry)
        if not kept and not states:  # it was under way, between its start and its end
            begun = [m for m in true if m.claim.phase == "begins" and m.latest.start < period.end]
            ended = [m for m in true if m.claim.phase == "ends" and m.latest.end > period.start]
            kept = begun if ended else []
        if not kept and all(m.period is None and m.latest.start >= period.start for m in true):
            return self._another_value(period, inquiry) or declined(
                f"Nothing is known for that time: {told(true[:1])}", true[:1], inquiry
            )
        if not kept and not states and inquiry.is_long:
            inquiry.doubt(UNSURE)
        return self._verdict(bool(kept), kept[:1] or true[-1:], inquiry)

    def _untrue(self, untrue: list[Match], inquiry: Inquiry) -> Answer:
        """All that was said of it is a plan, a wish, a denial or a mistake."""
        settled = [match for match in untrue if not _is_open_plan(match)]
        if not settled and (said := said_to_be_over(untrue, inquiry)):
            return self._over(said, untrue, inquiry)
        # A move or a new job that had come about would have been told as one.
        displacing = any(match.claim.predicate.cardinality == "one" for match in untrue)
        if (
            not settled
            and not displacing
            and self.tense == "past"
            and untrue[0].period
            and untrue[0].latest.end < inquiry.scope.now
        ):
            text = f"It was not said whether it took place: {told(untrue[:1])}"
            return self._another_value(None, inquiry) or declined(text, untrue[:1], inquiry)
        if inquiry.is_long and not any(map(_is_denial, settled)):
            inquiry.doubt(UNSURE)
        return self._verdict(False, (settled or untrue)[:1], inquiry)

    def _another_value(self, period: Period | None, inquiry: Inquiry) -> Answer | None:
        """One lives in one place at a time, so another place is a no; "no pets" rules out a dog."""
        if denied := self._denied_kind(inquiry):
            return self._verdict(False, denied[:1], inquiry)
        if self.tense == "past" and period is None:
            return None
        named = set(" ".join(self.about.names).lower().split())
        rest = tuple(word for word in self.about.words if word not in named)
        if not named and len(rest) != 1:
            return None
        about = self.about.but(words=rest if named else (), names=(), timing=None)
        found = series_of(about, Wanted(), inquiry, at=period)
        single = [m for m in found if m.is_state and m.claim.predicate.cardinality == "one"]
        held = [m for m in holding(single, period, inquiry) if m.score >= 0.9]
        if len({m.record.group for m in held}) != 1:
            return None
        inquiry.doubt(UNSURE)
        return self._verdict(False, held, inquiry)

    def _never_told_so(self, inquiry: Inquiry) -> Answer | None:
        """No claim binds. It may have been told of someone else, or in words that made none."""
        if inquiry.is_long:
            return None
        inquiry.doubt(UNSURE)
        anyones = best(actual(bind(self.about.but(subject=None), inquiry)))
        others = (m.claim.subject.is_animate and m.record.subject_id != OWNER_ID for m in anyones)
        if self.about.subject == Reference() and anyones and all(others):
            text = f"Not as far as is known. It was only said that {told(anyones[:1])}"
            return answered(text, anyones[:1], inquiry, yes=False)
        is_timed = self.about.timing is not None
        said = testimony(self.about, inquiry, ever=self.tense == "past")
        if said is None or (is_timed and (said.yes or self.which_side)):
            return self._not_in_history(inquiry) if said is None and not is_timed else None
        inquiry.step("read the sentences that name it")
        text = f"{'Yes' if said.yes else 'Not as far as is known'}. {later_word(said.evidence)}"
        return Answer(known=True, text=text, yes=said.yes, evidence=[said.evidence])

    def _not_in_history(self, inquiry: Inquiry) -> Answer | None:
        """A firm that was spoken of, but never as an employer, is none of the employers known."""
        about = self.about
        named = {e.id for name in about.names for e in inquiry.entities_called(name)}
        if not named or len(about.words) != len(" ".join(about.names).split()):
            return None
        found = series_of(about.but(words=(), names=()), Wanted(), inquiry)
        held = [m for m in found if m.is_state and m.claim.predicate.cardinality == "one"]
        if not held or held[0].score < 0.85:
            return None
        text = f"Not as far as is known: {told(held)}"
        return answered(text, held, inquiry, yes=False)

    def _denied_kind(self, inquiry: Inquiry) -> list[Match]:
        ontology = inquiry.scope.ontology
        for word in self.about.words[-1:]:
            for kind in sorted(ontology.kinds_of(word.removesuffix("s")) - {word}):
                found = bind(self.about.but(words=(kind,), names=(), timing=None), inquiry)
                denials = [m for m in found if _is_denial(m) and _is_about(m, kind)]
                if denials and not actual(found):
                    return denials
        return []

    def _with_rivals(self, disputed: list[Match], inquiry: Inquiry) -> list[Match]:
        bare = self.about.but(words=(), names=(), timing=None)
        groups = {match.record.group for match in disputed}
        rivals = [m for m in bind(bare, inquiry) if _is_disputed(m) and m.record.group in groups]
        return list({m.record.id: m for m in (*rivals, *disputed)}.values())

    def _verdict(self, yes: bool, matches: list[Match], inquiry: Inquiry) -> Answer:
        for match in matches:
            adopt(match, self.about, inquiry)
        text = f"{'Yes' if yes else 'No'}. {sentence(told(matches))}"
        return answered(text, matches, inquiry, yes=yes)


def _is_disputed(match: Match) -> bool:
    return match.record.status == "disputed"


def _is_denial(match: Match) -> bool:
    record = match.record
    return record.modality == "negated" if isinstance(record, Fact) else record.status == "denied"


def _is_open_plan(match: Match) -> bool:
    record = match.record
    return record.modality == "planned" if isinstance(record, Fact) else match.claim.is_planned


def _is_owning(match: Match) -> bool:
    return isinstance(match.record, Fact) and match.record.predicate == "owns"


def _is_about(match: Match, kind: str) -> bool:
    return any(stems(part.entity.name)[-1:] == stems(kind) for part in match.claim.parts)


def _denies_all(match: Match, true: list[Match]) -> bool:
    """ "I have never ...", said after it was told to have happened."""
    if not isinstance(match.record, Event) or not _is_denial(match):
        return False
    is_later = any(other.record.said_at < match.record.said_at for other in true)
    return "never" in match.claim.quoted and is_later and match.score >= true[0].score - TIE
