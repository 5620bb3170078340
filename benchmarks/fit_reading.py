"""Fit the weights that rate an answer from the passages, and print reading_weights.toml.

It fits on the project's own stories, and first scores each under weights fitted without it.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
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
STORIES = HERE.parent / "training" / "stories"
# The variance of a weight: what all tables share, what is its table's, and what is its own.
SHARED, BY_TABLE, OWN = 0.6, 0.4, 0.15
# So few examples cannot be trusted with the direction of these.
SIGNS = {
    1: """prior similarity part_coverage line_coverage coverage own_coverage verb_in_line in_period
        dated_so margin named of_the_kind like_the_noun in_graph told_as_new former_wanted
        asks_value same_sentence same_passage right_unit all_words asked weakest least_coverage
        tally_asked gap all_of_them lead alone agreement share
        overtakes_present overtakes_current""",
    -1: """unrelated name_missing noun_missing verb_missing never_said other_speaker hearsay
        other_kind before_period after_period of_another_verb value_changed_later spoken_of_later
        later_changes ended_in_graph unreal negated intended only_asked anothers runner_up
        not_a_thing wrong_tense out_of_period combines later_found rival later_rival_present
        later_rival_current later_rival_past overtaken_present overtaken_current overtaken_past""",
}
PAIR = ("Helena", "Marcus")
FOLDS = 5
BANDS = (0.0, 0.3, 0.5, 0.7, 0.85, 1.0)


class Asked(NamedTuple):
    suite: str
    fold: int
    question: Question
    read: reading.Question | None
    found: list[Candidate]
    right: list[bool]  # for each of those


def stories(paths: Iterable[Path]) -> Iterator[Conversation]:
    for path in paths:
        for story in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            questions = [
                Question(q["q"], "story", expect=q["expect"], unanswerable="unknown" in q["expect"])
                for q in story["questions"]
            ]
            now = datetime.fromisoformat(story["now"])
            yield Conversation(story["id"], story["messages"], questions, now)


def long_chats(paths: list[Path]) -> Iterator[Conversation]:
    """A file's chats as one, between two people. A short chat has too little to mislead."""
    for path in paths:
        parts, messages, questions = list(stories([path])), [], []
        for part in parts:
            names = list(zip(dict.fromkeys(m["name"] for m in part.messages), PAIR, strict=True))
            messages += [
                m | {key: rename(m[key], names) for key in ("name", "content")}
                for m in part.messages
            ]
            questions += [_loosely(replace(q, text=rename(q.text, names))) for q in part.questions]
        yield Conversation(path.stem, messages, questions, max(part.now for part in parts))


def _loosely(question: Question) -> Question:
    """An answer says where its date is rough or its list may be short, and is judged so."""
    if days := question.expect.get("when"):
        return replace(question, expect=None, when=tuple(map(date.fromisoformat, days)))
    if len(values := question.expect.get("values", ())) > 1:
        return replace(question, expect=None, kind="multi_hop", answer=str(values))
    return question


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
        replace(q, text=rename(q.text, [(a, b), (b, a)]), unanswerable=True) for q in about_one[::2]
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


def regression(rows: list[tuple[str, bool, Signals, bool]]) -> dict[str, dict[str, list[float]]]:
    """A row is a table, whether the question is personal, signals, and whether it is right."""
    used = sorted({(name, table) for table, _, signals, _ in rows for name in ("bias", *signals)})
    columns = {key: 2 * index for index, key in enumerate(used)}
    values = np.zeros((len(rows), 2 * len(used)))
    for row, (table, personal, signals, _) in enumerate(rows):
        for name, value in {"bias": 1, **signals}.items():
            values[row, columns[name, table] + personal] = value
    names, tables = np.repeat(used, 2, axis=0).T
    alike = SHARED + BY_TABLE * (tables[:, None] == tables) + OWN * np.eye(len(names))
    covariance = alike * (names[:, None] == names) * np.where(names == "bias", 20, 1)
    signs = [sum(sign for sign, held in SIGNS.items() if name in held.split()) for name in names]
    right = np.array([row[-1] for row in rows])
    weights = logistic(values, right, np.linalg.inv(covariance), np.array(signs)).round(2) + 0.0
    fitted = defaultdict(dict)
    for (name, table), column in columns.items():
        fitted[table][name] = weights[column : column + 2].tolist()
    return fitted


def fit(asked: list[Asked]) -> None:
    """Replace the weights in use: each candidate's own, and then those of their rivalry."""
    asked = [each for each in asked if each.found]
    rows = [
        (candidate.table, each.read.personal, candidate.signals, right)
        for each in asked
        for candidate, right in zip(each.found, each.right, strict=True)
    ]
    data("reading_weights").update(regression(rows))
    rows = []
    for each in asked:
        ranked(each.found, each.read)
        for leading in sorted(each.found, key=lambda c: -c.score(each.read))[:3]:
            right = each.right[each.found.index(leading)]
            rows.append(("final", each.read.personal, leading.rivalry, right))
    data("reading_weights").update(regression(rows))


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
        right, wrong = given.count(True), given.count(False)
        yield f"{suite} {sort}: {right} right, {wrong} wrong of {len(given)}"
    for suite in sorted({suite for suite, _ in groups}):
        own = [(chance, right) for asked, chance, right in results if asked.suite == suite]
        bands = {low: [r for c, r in own if low < c <= high] for low, high in pairwise(BANDS)}
        shares = (f"over {low}, {sum(band)} of {len(band)}" for low, band in bands.items())
        yield f"{suite}, right by confidence: {'; '.join(shares)}"


def as_toml() -> Iterator[str]:
    yield "# Each signal's weight: [where the question names a speaker, where it does not]."
    yield "# benchmarks/fit_reading.py makes this file."
    for table, weights in sorted(data("reading_weights").items()):
        yield f"\n[{table}]"
        yield from (f"{name} = {row}" for name, row in weights.items() if any(row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=Path, required=True, help="a folder to keep them in")
    args = parser.parse_args()
    args.memories.mkdir(parents=True, exist_ok=True)
    suites = {
        "chats": chats(),
        "friends": long_chats(sorted(STORIES.glob("chat_*.jsonl"))),
        "passing": stories([HERE / "told_in_passing.jsonl"]),
        "work": stories(STORIES / f"work_0{n}.jsonl" for n in (4, 5, 6)),
        "personal": stories(STORIES / f"personal_0{n}.jsonl" for n in (1, 2)),
        "assistant": stories(STORIES / f"assistant_0{n}.jsonl" for n in (1, 2)),
    }
    asked = [each for suite in suites.items() for each in gather(*suite, args.memories)]
    print(*report(list(held_out(asked))), sep="\n", file=sys.stderr)
    fit(asked)
    print(*as_toml(), sep="\n")


if __name__ == "__main__":
    main()
