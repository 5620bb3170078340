"""Fit the weights that rank the planner's plans, and then the chooser's, on stories/.

No plan is labelled. A plan counts as right where its answer is the one that the story expects, and
declining does where none is. The weights make the right ones, taken together, as likely as can be.
The chooser is fitted to plans whose chances come from weights that never saw their story.
"""

import argparse
import json
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import choices
import numpy as np

from graphmem import Memory
from graphmem.model.results import Answer
from graphmem.query import choosing
from graphmem.query.algebra.running import run
from graphmem.query.answer import NEGLIGIBLE, SURE
from graphmem.query.choosing import Option
from graphmem.query.inquiry import Inquiry
from graphmem.query.passages import from_sentences
from graphmem.query.planning import fitting
from graphmem.query.planning.planner import Proposal, tried_plans
from graphmem.query.scope import Scope
from graphmem.query.verifying import verified
from graphmem.resources import Features

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "benchmarks"))
from metrics import meets, names  # noqa: E402
from stories import Result, shares, tell  # noqa: E402

STORIES = [
    *sorted((ROOT / "training/stories").glob("*.jsonl")),
    ROOT / "tests/data/rewordings.jsonl",
    ROOT / "benchmarks/missed/rewordings.jsonl",
]
FOLDS = 4
# How often a plan that has not understood the question would be right if it always said no, or
# always yes. Declining earns as much, so that such a plan earns no weight.
BY_LUCK = {False: 0.65, True: 0.35}
TOO_EARLY = timedelta(days=20)
PAST = re.compile(r"\b(?:did|was|were)\b")
# A weight may only have the sign that its feature has by nature.
FOR = (
    r"covered|:support|:relevance|^labelled|^whole$|several whole|wholly|context|said$|words|agree|"
    r"all supported|:match"
)
AGAINST = (
    r"missed|worst|elsewhere|another|doubt|stranger$|unsupported|silent|linked$|asked|echo|rival|"
    r"unread|borrowed|unlabelled|left over|stops short"
)
# The stories seldom ask about the wrong person or thing, so they cannot show what that costs.
SELDOM_SHOWN = (
    "missed:self",
    "another subject",
    "another object",
    "another kind",
    "another polarity",
    "certain unsupported noun",
    "certain another predicate",
    "certain anchor:elsewhere",
)
# What the weights are drawn towards, and what finds the first plans to learn from.
PRIOR = {
    "plan": 1.0, "label": 1.0, "covered": 2.0, "worst": -2.0, "missed:name": -0.7,
    "missed:titled": -1.0, "missed:number": -2.0, "missed:noun": -1.0, "missed:rare": -1.0,
    "missed:verb": -1.0, "missed:other": -0.5, "missed:self": -1.5, "another predicate": -1.0,
    "open:support": 2.0, "valued:support": 1.0, "valued": 1.0, "open:unsupported": -1.0,
    "way:unsupported": -2.0, "event:support": 2.0, "sentence:support": 1.0, "sentence": -1.0,
    "role:asked": -3.0, "open:asked": -3.0, "described": -0.5, "echo": -3.0,
    "role:subject:nsubj": 1.0, "role:object:dobj": 1.0, "event:wholly": 1.0,
    "way:silent": -1.0, "role:agrees": 3.0,
    "missed:modifier": -1.0, "role:linked": -2.0, "role:none": -2.0, "unlinked": -1.0,
    "focus:missed": -1.0, "hops:2": -0.5, "hops:3": -1.0, "returns": -1.0, "value:outside": -2.0,
    "loose": -0.5, "anchor": -3.0, "sentence:untrue": -2.0, "sentence:undated": -1.0,
    "event:stranger": -2.0, "entities:missed": -0.5, "paths:entities:2": 3.0,
    "changes:entities:0": 3.0, "changes:entities:1": 3.0, "changes:missed": -0.5,
    "identity:entities:1": 1.0, "identity:entities:2": 1.0, "alias:entities:1": 2.0,
    "namesakes:entities:1": 2.0, "conflicts:entities:0": 2.0, "events:entities:1": 2.0,
    "remarks": 2.0, "another subject": -4.0, "another object": -7.0, "another kind": -10.0,
    "unsupported noun": -1.5, "missed:clause": -1.0, "another polarity": -4.0,
    "missed:for another": -1.5, "certain unsupported noun": -5.0,
    "certain another predicate": -3.0, "certain anchor:elsewhere": -2.0,
}  # fmt: skip


# With these alone, plans and a reading keep their chances, and share them where they agree.
CHOOSER_PRIOR = {"planned": 1.0, "read alone": 1.0, "agreed planned": -0.4, "agreed read": 0.5}
# benchmarks/fit_reading.py learns from these, so they would flatter the reading. It also learns
# from chat_* and assistant_01 and 02, which stay, since the chooser has little else of their kind.
READ_BEFORE = ("work-04", "work-05", "work-06", "personal-01", "personal-02")
KINDS = ("work", "personal", "chat", "assistant", "typed")


@dataclass
class Case:
    story: str
    now: str
    question: str
    expect: dict[str, Any]
    known_at: str | None = None
    tried: list[Proposal] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)  # as weights that did not see it rank them
    read: Answer | None = None

    def is_right(self, answer: Answer) -> bool:
        return answer.known and meets(answer, self.expect)

    def is_sound(self, answer: Answer) -> bool:
        """A list from chat says that there may be more, so it need only hold nothing wrong."""
        wanted = self.expect.get("values", ())
        if self.story.startswith("typed") or not 1 < len(answer.values) < len(wanted):
            return self.is_right(answer)
        return answer.known and all(any(names(v, w) for w in wanted) for v in answer.values)

    def choice(
        self, features: list[Features], answers: list[Answer], luck: float = 0
    ) -> choices.Choice:
        """Declining is one more option, with no features."""
        right = [*map(self.is_sound, answers)]
        is_hopeless = not any(right)
        wanted = [not a.known for a in answers] if is_hopeless else right
        return choices.Choice(self.story, [*features, {}], [*wanted, max(is_hopeless, luck)])

    @property
    def is_open(self) -> bool:
        """Whether `ask` would read the passages."""
        is_sure = bool(self.options) and self.options[0].chance >= SURE
        return not is_sure and not self.story.startswith("typed")


def cases_of(story: dict[str, Any]) -> Iterator[Case]:
    """Some dates are also asked for well before they came, as a near miss that has no answer."""
    for question in story["questions"]:
        yield Case(story["id"], story["now"], question["q"], question["expect"])
        when = question["expect"].get("when")
        if when and story["messages"] and zlib.crc32(question["q"].encode()) % 2:
            before = min(when[0], story["now"])[:10]
            early = f"{date.fromisoformat(before) - TOO_EARLY}T00:00:00+00:00"
            if story["messages"][0]["timestamp"] < early and PAST.search(question["q"]):
                yield Case(story["id"], early, question["q"], {"unknown": True}, early)


def scope_of(memory: Memory, case: Case) -> Scope:
    scope = memory._scope(case.story, datetime.fromisoformat(case.now))
    return scope.as_known_at(case.known_at, is_now=False)


def plan(memory: Memory, case: Case) -> None:
    scope = scope_of(memory, case)
    case.tried = tried_plans(case.question, scope, most=14, margin=11)
    case.answers = [run(each.query, Inquiry(scope, is_trial=True)) for each in case.tried]


def read(memory: Memory, case: Case) -> None:
    scope = scope_of(memory, case)
    case.options = verified(case.question, case.options, scope)
    case.read = from_sentences(case.question, scope)


def fit_plans(cases: list[Case], decay: float) -> dict[str, float]:
    found = [
        c.choice([p.features for p in c.tried], c.answers, BY_LUCK.get(c.expect.get("yes"), 0))
        for c in cases
    ]
    return choices.fitted(reweighted(found), decay, PRIOR, bounds)


def reweighted(found: list[choices.Choice]) -> list[choices.Choice]:
    """Most stories are written to be hard, and most of what people ask is plain."""
    plain = [choice for choice in found if not choice.story.startswith(KINDS)]
    return [*found, *plain, *plain]


def bounds(name: str) -> tuple[float, float]:
    if name in SELDOM_SHOWN:
        return -np.inf, PRIOR[name] / 2
    if ":entities:" in name and name in PRIOR:  # they seldom ask for these operations either
        return PRIOR[name], np.inf
    return 0 if re.search(FOR, name) else -np.inf, 0 if re.search(AGAINST, name) else np.inf


def cross_validate(cases: list[Case], decay: float) -> None:
    for fold in range(FOLDS):
        out = {case.story for case in cases if zlib.crc32(case.story.encode()) % FOLDS == fold}
        weights = fit_plans([case for case in cases if case.story not in out], decay)
        for case in (case for case in cases if case.story in out):
            chances = choices.chances([*(p.features for p in case.tried), {}], weights)
            case.options = choosing.pooled(
                Option(answer, float(chance), proposal.query)
                for answer, chance, proposal in zip(case.answers, chances, case.tried, strict=False)
                if chance >= NEGLIGIBLE
            )


def fit_chooser(cases: list[Case]) -> dict[str, float]:
    found = []
    for case in cases:
        if described := choosing.described(case.question, case.options, case.read):
            options, features = zip(*described, strict=True)
            found.append(case.choice([*features], [option.answer for option in options]))
    return choices.fitted(reweighted(found), 1.0, CHOOSER_PRIOR, chooser_bounds)


def chooser_bounds(name: str) -> tuple[float, float]:
    """The reading's own chance was fitted to more text, so it stands where no plan rivals it."""
    if name == "read alone":
        return 1, 1
    return 0 if name.startswith("borne out") else -np.inf, 0 if name.endswith(
        ":differs"
    ) else np.inf


def report(cases: list[Case], *, reading: bool) -> None:
    results = []
    for case in cases:
        options = case.options
        if reading and case.is_open:
            options = choosing.beside_reading(case.question, options, case.read)
        best = options[0] if options and options[0].answer.known else None
        chance, is_right = (best.chance, case.is_right(best.answer)) if best else (0.0, False)
        results.append((case.story, Result(chance, is_right, "unknown" in case.expect)))
    print("With the passages:" if reading else "Plans alone:")
    for kind in *KINDS, "":
        if own := [result for story, result in results if story.startswith(kind)]:
            floors = (f"at {floor}, {shares(own, floor)}" for floor in (0.5, 0.6, 0.7))
            print(f"  {kind or 'all'}: {len(own)}; {'; '.join(floors)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decay", type=float, default=1.5)
    parser.add_argument("--db", type=Path, help="keep the stories' memory here, for another run")
    args = parser.parse_args()
    stories = [json.loads(s) for path in STORIES for s in path.read_text("utf-8").splitlines()]
    cases = [case for story in stories for case in cases_of(story)]
    with tempfile.TemporaryDirectory() as folder, Memory(args.db or f"{folder}/m.db") as memory:
        for story in stories:
            tell(memory, story)
        for case in cases:  # the plans are listed by the last weights
            plan(memory, case)
        choices.save(fitting.WEIGHTS, fit_plans(cases, args.decay))
        cross_validate(cases, args.decay)
        cases = [c for c in cases if not (c.story.startswith(READ_BEFORE) or c.known_at)]
        unsettled = [case for case in cases if case.is_open]
        for case in unsettled:
            read(memory, case)
    choices.save(choosing.WEIGHTS, fit_chooser(unsettled))
    report(cases, reading=False)
    report(cases, reading=True)


if __name__ == "__main__":
    main()
