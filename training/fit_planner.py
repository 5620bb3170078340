"""Fit the weights that rank the planner's plans, on the stories in stories/.

No plan is labelled. A plan counts as right where its answer is the one that the story expects, and
declining does where none is. The weights make the right ones, taken together, as likely as can be.
"""

import argparse
import json
import re
import sys
import tempfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import choices
import numpy as np

from graphmem import Memory
from graphmem.query.algebra.running import run
from graphmem.query.answer import substance
from graphmem.query.inquiry import Inquiry
from graphmem.query.planning import fitting
from graphmem.query.planning.planner import tried_plans

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "benchmarks"))
from metrics import meets  # noqa: E402
from stories import Result, shares, tell  # noqa: E402

STORIES = [
    *sorted((ROOT / "training/stories").glob("*.jsonl")),
    ROOT / "tests/data/rewordings.jsonl",
    ROOT / "benchmarks/missed/rewordings.jsonl",
]
FOLDS = 5
# A weight may only have the sign that its feature has by nature.
FOR = r"covered|:support|:relevance|labelled|^whole$|wholly|context|said$|words|agree|all supported"
AGAINST = r"missed|worst|elsewhere|another|doubt|stranger$|unsupported|silent|linked$|asked|echo|rival|unread"
# The weight of a question that no plan gets right. Mostly the graph lacks the fact, which says
# little about what the question means.
UNREACHED = 1.0
# The stories seldom ask about the wrong person or thing, so they cannot show what that costs.
SELDOM_SHOWN = (
    "missed:self",
    "another subject",
    "another object",
    "another kind",
    "another polarity",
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
    "remarks": 2.0, "another subject": -4.0, "another object": -4.0, "another kind": -4.0,
    "unsupported noun": -1.5, "missed:clause": -1.0, "another polarity": -4.0,
    "missed:for another": -1.5,
}  # fmt: skip


@dataclass
class Case:
    story: str
    is_unknown: bool
    features: list[dict[str, float]]
    right: list[bool]
    answers: list[Any]  # None where the plan declined


def cases_of(memory: Memory, story: dict[str, Any]) -> list[Case]:
    cases = []
    for question in story["questions"]:
        scope = memory._scope(story["id"], datetime.fromisoformat(story["now"]))
        tried = tried_plans(question["q"], scope, most=16, margin=12)
        answers = [run(proposal.query, Inquiry(scope, is_trial=True)) for proposal in tried]
        cases.append(
            Case(
                story["id"],
                "unknown" in question["expect"],
                [proposal.features for proposal in tried],
                [answer.known and meets(answer, question["expect"]) for answer in answers],
                [substance(answer) if answer.known else None for answer in answers],
            )
        )
    return cases


def fitted(cases: list[Case], decay: float) -> dict[str, float]:
    """Declining is one more option, with no features."""
    found = []
    for case in cases:
        is_hopeless = not any(case.right)
        wanted = [
            r or (a is None and is_hopeless) for r, a in zip(case.right, case.answers, strict=True)
        ]
        worth = UNREACHED if is_hopeless and not case.is_unknown else 1
        found.append(
            choices.Choice(case.story, [*case.features, {}], [*wanted, is_hopeless], worth)
        )
    return choices.fitted(found, decay, PRIOR, bounds)


def bounds(name: str) -> tuple[float, float]:
    if name in SELDOM_SHOWN:
        return -np.inf, PRIOR[name] / 2
    return 0 if re.search(FOR, name) else -np.inf, 0 if re.search(AGAINST, name) else np.inf


def result_of(case: Case, weights: dict[str, float]) -> Result:
    """The confidence of the likeliest answer, and whether it is right."""
    totals: dict[Any, float] = {}
    for answer, chance in zip(
        case.answers, choices.chances([*case.features, {}], weights), strict=False
    ):
        totals[answer] = totals.get(answer, 0) + chance * (answer is not None)
    best = max(totals, key=totals.__getitem__, default=None)
    is_right = best is not None and case.right[case.answers.index(best)]
    return Result(totals.get(best, 0.0), is_right, case.is_unknown)


def report(cases: list[Case], decay: float) -> None:
    """Each story is scored by weights that were fitted without it."""
    results = []
    for fold in range(FOLDS):
        is_out = [zlib.crc32(case.story.encode()) % FOLDS == fold for case in cases]
        weights = fitted([c for c, out in zip(cases, is_out, strict=True) if not out], decay)
        results += [(c, result_of(c, weights)) for c, out in zip(cases, is_out, strict=True) if out]
    for kind in "work", "personal", "typed", "":
        own = [(case, result) for case, result in results if case.story.startswith(kind)]
        reachable = np.mean([any(case.right) or case.is_unknown for case, _ in own])
        floors = (f"at {floor}, {shares([r for _, r in own], floor)}" for floor in (0.5, 0.6, 0.7))
        print(
            f"{kind or 'all'}: {len(own)}, {reachable:.0%} with a right plan; {'; '.join(floors)}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds", type=int, default=2, help="each lists plans by the last weights"
    )
    parser.add_argument("--decay", type=float, default=1.5)
    parser.add_argument("--db", type=Path, help="keep the stories' memory here, for another run")
    args = parser.parse_args()
    stories = [
        json.loads(line) for path in STORIES for line in path.read_text("utf-8").splitlines()
    ]
    with tempfile.TemporaryDirectory() as folder, Memory(args.db or f"{folder}/m.db") as memory:
        for story in stories:
            tell(memory, story)
        for _ in range(args.rounds):
            cases = [case for story in stories for case in cases_of(memory, story)]
            choices.save(fitting.WEIGHTS, fitted(cases, args.decay))
    report(cases, args.decay)


if __name__ == "__main__":
    main()
