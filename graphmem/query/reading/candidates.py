"""A possible answer, and the fitted chance that it is right."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, log
from typing import Literal

from graphmem.language.terms import terms
from graphmem.model.results import Answer, Plan
from graphmem.model.time import Period
from graphmem.query.reading.excerpts import SITTING, Line
from graphmem.query.reading.narration import rename
from graphmem.query.reading.question import Question
from graphmem.query.wording import quoted, sentence
from graphmem.resources import data

Table = Literal["phrase", "date", "amount", "check", "reply", "computed", "final"]
Signals = dict[str, float]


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
        "rival": strongest(differing) * ("plural" not in question.cues),
    }
    if own.table not in ("date", "computed") and not question.period:
        tense = "past" if "past" in question.cues else "present"
        signals[f"later_rival_{tense}"] = strongest([e for e in differing if _follows(e, own)])
        signals[f"earlier_rival_{tense}"] = strongest([e for e in differing if _follows(own, e)])
        alike = [each for each in differing if _counts_the_same(each, own)]
        signals[f"overtaken_{tense}"] = any(_follows(each, own) for each in alike)
        signals[f"overtakes_{tense}"] = any(_follows(own, each) for each in alike)
    return signals


def _counts_the_same(one: Candidate, other: Candidate) -> bool:
    is_counted = all(each.signals.get("right_unit") for each in (one, other))
    return is_counted and one.unit == other.unit and one.unit.isalpha() and one.unit != "day"


def _agree(one: Candidate, other: Candidate) -> bool:
    if one.period and other.period:
        return one.period.overlaps(other.period)
    if one.answer.yes is not None or one.answer.days is not None:
        return (one.answer.yes, one.answer.days) == (other.answer.yes, other.answer.days)
    first, second = (set(terms(" ".join(each.answer.values))) for each in (one, other))
    return bool(first and second) and (first <= second or second <= first)


def _follows(one: Candidate, other: Candidate) -> bool:
    return one.answer.evidence[0].said_at - other.answer.evidence[0].said_at > SITTING
