"""Fit the weights that rate a passage's answers, and print them as data/reading.toml holds them."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora import Conversation, Question
from graphmem import Memory
from graphmem.query.reading.narration import rename
from graphmem.query.reading.question import read_question
from graphmem.query.reading.reader import as_answer, candidates
from graphmem.query.scope import Scope
from metrics import meets, period_is_right
from score import READERS

# A weight may only have the sign that its signal has by nature. These count against an answer.
AGAINST = {
    "behind_rival", "date_out_of_period", "never_said", "not_a_thing", "noun_missing", "one_word",
    "open_question", "other_ordinal", "other_speaker", "out_of_period", "points_elsewhere",
    "runner_up", "undated", "wrong_tense",
}  # fmt: skip
PENALTY = 6.0
UNANSWERABLE_WEIGHT = 1.5
NEWTON_STEPS = 12


class Example(NamedTuple):
    table: str
    signals: dict[str, float]
    right: bool
    weight: float


def about_the_other(questions: list[Question], speakers: tuple[str, ...]) -> list[Question]:
    """LoCoMo has no unanswerable "when", so every second one is also put about the wrong person."""
    if len(speakers) != 2:
        return []
    a, b = speakers
    about_one = [q for q in questions if q.when and (a in q.text) != (b in q.text)]
    return [
        replace(q, text=rename(q.text, [(a, b), (b, a)]), unanswerable=True) for q in about_one[::2]
    ]


def examples(conversation: Conversation) -> Iterator[Example]:
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory") as memory:
        memory.add(conversation.messages)
        reader = memory.store.reader("default")
        scope = Scope(reader, memory.ontology, memory.embedder, conversation.now)
        judged = [q for q in conversation.questions if q.when or q.expect or q.unanswerable]
        for question in judged + about_the_other(judged, scope.profile.speakers):
            read = read_question(question.text, scope)
            for found in candidates(read, scope) if read else ():
                answer = as_answer(found, read)
                if question.unanswerable:
                    yield Example(found.table, found.signals, False, UNANSWERABLE_WEIGHT)
                elif question.when:
                    right = period_is_right(answer.when, question.when)
                    yield Example(found.table, found.signals, right, 1)
                else:
                    yield Example(found.table, found.signals, meets(answer, question.expect), 1)


def fit(rows: list[Example]) -> dict[str, float]:
    """Logistic regression. A signal whose weight takes the wrong sign is left out, in turn."""
    names = sorted({name for row in rows for name in row.signals})
    table = np.array([[*(row.signals.get(name, 0) for name in names), 1] for row in rows], float)
    right, counts = np.array([(row.right, row.weight) for row in rows], float).T
    spread = table.std(axis=0)
    penalty = np.append(PENALTY * np.maximum(spread[:-1], 0.4) ** 2, 0.01)
    signs = np.array([*(-1 if name in AGAINST else 1 for name in names), 0])
    used = np.ones(len(signs), bool)
    while True:
        weights, kept = np.zeros(len(signs)), table[:, used]
        for _ in range(NEWTON_STEPS):
            chance = 1 / (1 + np.exp(-table @ weights))
            slope = kept.T @ (counts * (chance - right)) + (penalty * weights)[used]
            curve = kept.T * (counts * chance * (1 - chance)) @ kept + np.diag(penalty[used])
            weights[used] -= np.linalg.solve(curve, slope)
        agreement = weights * signs * spread
        if agreement.min() >= 0:
            return dict(zip([*names, "bias"], weights, strict=True))
        used[agreement.argmin()] = False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds locomo/")
    parser.add_argument("--leave-out", nargs="*", default=[], help="conversations kept as a check")
    args = parser.parse_args()
    rows = [
        row
        for conversation in READERS["locomo"](args.data / "locomo")
        if conversation.name not in args.leave_out
        for row in examples(conversation)
    ]
    for table in ("value", "when"):
        print(f"\n[weights.{table}]")
        for name, weight in fit([row for row in rows if row.table == table]).items():
            if round(weight, 2):
                print(f"{name} = {weight:.2f}")


if __name__ == "__main__":
    main()
