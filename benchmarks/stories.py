"""Score `ask` on files of short stories, and show how often each level of confidence is right.

python benchmarks/stories.py benchmarks/unseen/*/scenarios.jsonl
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from graphmem import Memory
from graphmem.query.answer import DEFAULT_FLOOR
from metrics import meets

BANDS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 1.01)


class Result(NamedTuple):
    confidence: float  # 0 where it has no answer at any floor
    is_right: bool  # that answer
    is_unanswerable: bool

    def verdict(self, floor: float) -> str:
        if self.confidence < floor:
            return "right" if self.is_unanswerable else "declined"
        return "right" if self.is_right else "wrong"


def tell(memory: Memory, story: dict[str, Any]) -> None:
    """Store a story, as the tenant that its id names."""
    memory.add(story["messages"], user_id=story["id"])
    memory.add_facts(story.get("facts", []), at=story["now"], user_id=story["id"])
    memory.add_events(story.get("events", []), at=story["now"], user_id=story["id"])


def results(path: Path, *, misses: bool) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
        for story in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            tell(memory, story)
            asking = {"user_id": story["id"], "now": story["now"], "budget": 0, "min_confidence": 0}
            for question in story["questions"]:
                answer, expect = memory.ask(question["q"], **asking), question["expect"]
                result = Result(answer.confidence, meets(answer, expect), "unknown" in expect)
                if misses and (verdict := result.verdict(DEFAULT_FLOOR)) != "right":
                    print(f"{verdict} {story['id']}: {question['q']} {expect}", file=sys.stderr)
                yield result


def shares(found: list[Result], floor: float) -> str:
    verdicts = [result.verdict(floor) for result in found]
    return ", ".join(f"{verdicts.count(v) / len(found):.1%} {v}" for v in ("right", "wrong"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="list each miss on standard error")
    parser.add_argument("--floors", type=float, nargs="+", default=[DEFAULT_FLOOR])
    args = parser.parse_args()
    everything = []
    for path in args.files:
        everything += (found := list(results(path, misses=args.misses)))
        by_floor = "; ".join(f"at {floor}, {shares(found, floor)}" for floor in args.floors)
        print(f"{path}: {len(found)} questions; {by_floor}", flush=True)
    for low, high in pairwise(BANDS):
        if band := [r.is_right for r in everything if r.confidence and low <= r.confidence < high]:
            print(f"confidence from {low}: {sum(band) / len(band):.0%} of {len(band)} are right")


if __name__ == "__main__":
    main()
