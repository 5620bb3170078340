"""Scores the extractor on the idioms of statements.txt beside this file, and lists its misses."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from graphmem import Memory
from tests.english.test_statements import cases, outcome


def main():
    told = [case.values for case in cases(Path(__file__).with_name("statements.txt"))]
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory.db") as memory:
        missed = [
            said
            for said, before, history, values, day in told
            if outcome(memory, said, before, history, dated=bool(day)) != (values, day)
        ]
    print(*missed, sep="\n", file=sys.stderr)
    print(f"{len(told) - len(missed)} of {len(told)} right")


if __name__ == "__main__":
    main()
