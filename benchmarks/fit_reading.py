"""Fit the weights that rate an answer from the passages, and print reading_weights.toml.

It fits on the project's own stories, and first scores each under weights fitted without it.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from chats import chats
from corpora import Conversation, Question
from graphmem import Answer, Memory
from graphmem.query.reading import question as reading
from graphmem.query.reading.candidates import Candidate, Signals, ranked
from graphmem.query.reading.narration import rename
from graphmem.query.reading.reader import candidates
from graphmem.query.scope import Scope
from graphmem.resources import data
from metrics import meets, on_the_mark, period_is_right
from regression import logistic

HERE = Path(__file__).parent
STORIES = {
    "work": sorted(HERE.parent.glob("training/stories/work_0[456].jsonl")),
    "personal": sorted(HERE.parent.glob("training/stories/personal_0[12].jsonl")),
    "passing": [HERE / "told_in_passing.jsonl"],
}
PENALTIES = (1.5, 5.0)  # how closely each of a signal's two weights is held to zero
FOLDS = 5
BANDS = (0.0, 0.3, 0.5, 0.7, 0.85, 1.0)


class Asked(NamedTuple):
    suite: str
    fold: int
    question: Question
    read: reading.Question | None
    found: list[Candidate]
    right: list[bool]  # for each of those


def stories(paths: list[Path]) -> Iterator[Conversation]:
    for path in paths:
        for story in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            questions = [
                Question(q["q"], "story", expect=q["expect"], unanswerable="unknown" in q["expect"])
                for q in story["questions"]
            ]
            now = datetime.fromisoformat(story["now"])
            yield Conversation(story["id"], story["messages"], questions, now)


def sort_of(question: Question) -> str:
    """Empty where an answer cannot be judged."""
    sorts = {
        "unanswerable": question.unanswerable,
        "when": question.when,
        "answer": question.expect,
        "list": question.kind == "multi_hop",
    }
    return next((name for name, holds in sorts.items() if holds), "")


def is_right(answer: Answer, question: Question) -> bool:
    if question.unanswerable:
        return False
    if question.when:
        return period_is_right(answer.when, question.when)
    return meets(answer, question.expect) if question.expect else on_the_mark(answer, question)


def about_the_other(questions: list[Question], speakers: tuple[str, ...]) -> list[Question]:
    """Some questions are also put about the wrong person, and then have no answer."""
    if len(speakers) != 2:
        return []
    a, b = speakers
    about_one = [q for q in questions if (q.when or q.expect) and (a in q.text) != (b in q.text)]
    return [
        replace(q, text=rename(q.text, [(a, b), (b, a)]), unanswerable=True) for q in about_one[::4]
    ]


def gather(suite: str, conversations: Iterable[Conversation], memories: Path) -> Iterator[Asked]:
    """A conversation is ingested only the first time."""
    with Memory(memories / suite) as memory:
        for number, conversation in enumerate(conversations):
            if conversation.name not in memory.store.tenants():
                memory.add(conversation.messages, user_id=conversation.name)
            reader = memory.store.reader(conversation.name)
            scope = Scope(reader, memory.ontology, memory.embedder, conversation.now)
            judged = list(filter(sort_of, conversation.questions))
            for question in judged + about_the_other(judged, scope.profile.speakers):
                read = reading.read_question(question.text, scope)
                found = candidates(read, scope) if read else []
                right = [is_right(each.answer, question) for each in found]
                yield Asked(suite, number % FOLDS, question, read, found, right)


def regression(rows: list[tuple[Signals, Asked, bool]]) -> dict[str, list[float]]:
    names = ["bias", *sorted({name for signals, _, _ in rows for name in signals})]
    table = np.array([[1, *(row[0].get(name, 0) for name in names[1:])] for row in rows], float)
    personal, counts, right = np.array(
        [(asked.read.personal, IMPORTANCE.get(asked.suite, 1), hit) for _, asked, hit in rows]
    ).T
    table = np.hstack([table, table * personal[:, None]])
    penalty = np.repeat(PENALTIES, len(names))
    penalty[[0, len(names)]] /= 10
    weights = logistic(table, right, penalty, counts)
    return dict(zip(names, weights.reshape(2, -1).T.round(2).tolist(), strict=True))


def fit(asked: list[Asked]) -> None:
    """Replace the weights in use: each candidate's own, and then those of their rivalry."""
    tables = defaultdict(list)
    for each in asked:
        for candidate, right in zip(each.found, each.right, strict=True):
            tables[candidate.table].append((candidate.signals, each, right))
    data("reading_weights").update({name: regression(rows) for name, rows in tables.items()})
    rows = []
    for each in (each for each in asked if each.found):
        leading = sorted(each.found, key=lambda c: -c.score(each.read))[:3]
        ranked(each.found, each.read)
        rows += [(c.rivalry, each, each.right[each.found.index(c)]) for c in leading]
    data("reading_weights")["final"] = regression(rows)


def held_out(asked: list[Asked]) -> Iterator[tuple[Asked, float, bool]]:
    """The confidence of each question's best answer, and whether that is right."""
    for fold in range(FOLDS):
        fit([each for each in asked if each.fold != fold])
        for each in (each for each in asked if each.fold == fold):
            best = ranked(each.found, each.read)[0] if each.found else None
            right = best is not None and each.right[each.found.index(best)]
            yield each, best.answer.confidence if best else 0.0, right


def report(results: list[tuple[Asked, float, bool]]) -> Iterator[str]:
    groups = defaultdict(list)
    for asked, confidence, right in results:
        groups[asked.suite, sort_of(asked.question)].append(right if confidence >= 0.5 else None)
    for (suite, sort), given in sorted(groups.items()):
        yield f"{suite} {sort}: {given.count(True)} right, {given.count(False)} wrong of {len(given)}"
    for suite in sorted({suite for suite, _ in groups}):
        own = [(chance, right) for asked, chance, right in results if asked.suite == suite]
        bands = {low: [r for c, r in own if low < c <= high] for low, high in pairwise(BANDS)}
        shares = (f"over {low}, {sum(band)} of {len(band)}" for low, band in bands.items())
        yield f"{suite}, right by confidence: {'; '.join(shares)}"


def as_toml() -> Iterator[str]:
    yield "# Each signal's weight: [always, added where the question names no speaker]."
    yield "# benchmarks/fit_reading.py makes this file."
    for table, weights in sorted(data("reading_weights").items()):
        yield f"\n[{table}]"
        yield from (f"{name} = {row}" for name, row in weights.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=Path, required=True, help="a folder to keep them in")
    args = parser.parse_args()
    args.memories.mkdir(parents=True, exist_ok=True)
    suites = {"chats": chats(), **{suite: stories(paths) for suite, paths in STORIES.items()}}
    asked = [each for suite in suites.items() for each in gather(*suite, args.memories)]
    print(*report(list(held_out(asked))), sep="\n", file=sys.stderr)
    fit(asked)
    print(*as_toml(), sep="\n")


if __name__ == "__main__":
    main()
