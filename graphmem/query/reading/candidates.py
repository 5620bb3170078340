"""A possible answer, and the fitted chance that it is right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, log
from typing import Literal

from graphmem.language.terms import terms
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period
from graphmem.query.reading.cues import has_cue
from graphmem.query.reading.excerpts import SITTING, Line
from graphmem.query.reading.narration import rename
from graphmem.query.reading.question import Question
from graphmem.query.wording import quoted, sentence
from graphmem.resources import data

Table = Literal["phrase", "date", "amount", "check", "reply", "item", "computed", "final"]
Signals = dict[str, float]
ONE_MORE = 0.3  # the chance at which a further value joins a list


@dataclass(eq=False)
class Candidate:
    table: Table  # of weights, in data/reading_weights.toml
    signals: Signals
    answer: Answer
    line: Line | None = None  # the one sentence that gives it
    start: int = 0  # in that sentence
    period: Period | None = None
    number: float | None = None
    unit: str = ""
    rivalry: Signals = field(default_factory=dict)

    def score(self, question: Question) -> float:
        """Its log odds, were there no other candidate."""
        return log_odds(self.table, self.signals, personal=question.personal)


def log_odds(table: Table, signals: Mapping[str, float], *, personal: bool) -> float:
    """A signal has two weights. The second is for a question that names no speaker."""
    weights = data("reading_weights").get(table, {})
    held = {"bias": 1.0, **signals}.items()
    return float(sum(value * weights.get(name, (0, 0))[personal] for name, value in held))


def chance(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def quoting(value: str, line: Line, question: Question, **fields: object) -> Answer:
    """An answer that leads with a value, and quotes the sentence that it is from."""
    value = value.replace("**", "")
    if question.personal:
        value = rename(value, [(f"{question.owner}'s", "your"), (question.owner, "you")])
    steps = [f"search the passages for: {question.asked.strip()}", f"take {value!r} from the best"]
    return Answer(
        known=True,
        text=f"{sentence(value)} {sentence(quoted(line.evidence()))}",
        values=[value],
        evidence=[line.evidence()],
        plan=Plan(kind="reading", steps=steps),
    ).model_copy(update=fields)


def ranked(found: Sequence[Candidate], question: Question) -> list[Candidate]:
    """Likeliest first, each with its confidence, which allows for what the others say."""
    chances = {each: chance(each.score(question)) for each in found}
    for each in found:
        each.rivalry = _rivalry(each, chances, question)
        odds = log_odds("final", each.rivalry, personal=question.personal)
        each.answer.confidence = chance(odds)
    return sorted(found, key=lambda each: -each.answer.confidence)


def listed(found: Sequence[Candidate]) -> Answer:
    """The likeliest phrase, with each other likely one that says something else."""
    kept = [found[0]]
    for each in found[1:]:
        is_likely = each.table == "phrase" and each.answer.confidence >= ONE_MORE
        if is_likely and not any(_agree(each, other) for other in kept):
            kept.append(each)
    text = " ".join(
        [*(each.answer.text for each in kept), "There may be more that were told elsewhere."]
    )
    values = [value for each in kept for value in each.answer.values]
    evidence = [each.answer.evidence[0] for each in kept]
    return found[0].answer.model_copy(update={"text": text, "values": values, "evidence": evidence})


def _rivalry(own: Candidate, chances: Mapping[Candidate, float], question: Question) -> Signals:
    """Agreement helps. Another value hurts, and most where it was told later and so replaces it."""
    others = [each for each in chances if each is not own]
    agreeing = [each for each in others if _agree(own, each)]
    differing = [each for each in others if each not in agreeing]

    def strongest(among: Sequence[Candidate]) -> float:
        return max((chances[each] / (chances[each] + chances[own]) for each in among), default=0)

    signals = {
        "alone": own.score(question),
        f"is_{own.table}": 1.0,
        "agreement": log(1 + sum(chances[each] for each in agreeing)),
        "share": chances[own] / sum(chances.values()),
        "long_message": own.signals.get("long_message", 0),
        "rival": strongest(differing) * (not question.wants_list),
    }
    if own.table not in ("date", "computed") and not question.period:
        tense = "past" if "past" in question.cues else "present"
        tense = next((n for n in ("earliest", "current") if has_cue(n, question.text)), tense)
        signals[f"later_rival_{tense}"] = strongest([e for e in differing if _follows(e, own)])
        signals[f"earlier_rival_{tense}"] = strongest([e for e in differing if _follows(own, e)])
        signals[f"overtaken_{tense}"] = max((_retells(e, own) for e in differing), default=0)
        signals[f"overtakes_{tense}"] = max((_retells(own, e) for e in differing), default=0)
    return signals


def _retells(later: Candidate, earlier: Candidate) -> float:
    """How far it gives a new figure for the same thing: both in one unit, and both to the point."""
    pair = later, earlier
    if not (_follows(*pair) and all(each.signals.get("right_unit") for each in pair)):
        return 0
    return 2 * min(each.signals["line_coverage"] for each in pair)


def _agree(one: Candidate, other: Candidate) -> bool:
    if one.period and other.period:
        return one.period.overlaps(other.period)
    if one.answer.yes is not None or one.answer.days is not None:
        return (one.answer.yes, one.answer.days) == (other.answer.yes, other.answer.days)
    first, second = (set(terms(" ".join(each.answer.values))) for each in (one, other))
    return bool(first and second) and (first <= second or second <= first)


def _follows(one: Candidate, other: Candidate) -> bool:
    return one.answer.evidence[0].said_at - other.answer.evidence[0].said_at > SITTING
