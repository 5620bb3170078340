"""Fit the weights of `later_mention`, and measure both kinds of its error on facts held out.

It writes staleness_weights.json. docs/recall.md has the method.
"""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from chats import chats
from graphmem import Memory
from graphmem.ingest.passages import passages_of
from graphmem.language.embedder import MiniLM
from graphmem.model.graph import OWNER_ID, Entity, Evidence, Fact
from graphmem.model.message import Message
from graphmem.query.scope import Scope
from graphmem.query.staleness import LEAST_CHANCE, WEIGHTS, Doubt, Slot
from graphmem.resources import weights
from graphmem.store.interface import Transaction
from regression import logistic

HERE = Path(__file__).parent
START = datetime(2024, 3, 1, tzinfo=UTC)
STRANGERS = 12  # messages of other stories, and as many of chat, that are mixed into each
FOLDS = 5
PENALTY = 2.0
IMPORTANCE = {"near misses": 3, "stories": 1}  # near misses are few, and are what extractors miss
ROUNDS = 3
REASSURING = ("value_whole", "anothers", "many_valued")  # all others add to a doubt


class Case(NamedTuple):
    told: int  # the message
    subject: str
    predicate: str
    value: str
    outdating: set[int]


class Tried(NamedTuple):
    source: str
    fold: int
    case: Case
    doubts: list[Doubt]

    def is_outdating(self, doubt: Doubt) -> bool:
        return int(doubt.passage.message_id) in self.case.outdating


def talks() -> Iterator[tuple[str, int, list[str], timedelta, list[Case]]]:
    """Each has its source, its fold, its messages, the time between those, and its facts."""
    blocks, fact, told = 0, [], ""
    for line in (HERE / "unread_changes.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(("+", "-")):
            turns = line[2:].split(" // ")
            case = Case(0, *fact, {*range(1, len(turns) + 1)} if line[0] == "+" else set())
            yield "near misses", blocks % FOLDS, [told, *turns], timedelta(minutes=1), [case]
        elif not line.startswith("#"):
            (*fact, told), blocks = line.split(" | "), blocks + 1
    stories = {
        story["id"]: [m["content"] for m in story["messages"]]
        for path in sorted(HERE.parent.glob("training/stories/work_*.jsonl"))
        for story in map(json.loads, path.read_text(encoding="utf-8").splitlines())
    }
    chatter = [m["content"] for chat in chats() for m in chat.messages if m["role"] == "user"]
    lines = (HERE / "outdated_facts.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if not line.startswith("#")]
    for number, (name, own) in enumerate(groupby(rows, key=lambda row: row[0])):
        others = [text for other, texts in stories.items() if other != name for text in texts]
        texts = stories[name] + Random(number).sample(others, STRANGERS)
        texts += Random(number).sample(chatter, STRANGERS)
        cases = [Case(int(r[1]), *r[2:5], {*map(int, r[5].strip("-").split())}) for r in own]
        yield "stories", number % FOLDS, texts, timedelta(days=7), cases


def tried(memory: Memory) -> Iterator[Tried]:
    """The records are stored directly, so that no extractor can understand the later turns."""
    for user_id, (source, fold, texts, step, cases) in enumerate(talks()):
        messages = [
            Message(id=str(n), role="user", content=text, said_at=START + n * step)
            for n, text in enumerate(texts)
        ]
        subjects = {
            name: Entity(id=OWNER_ID if name == "me" else name, name=name, type="thing")
            for name in {case.subject for case in cases}
        }
        _store(memory, str(user_id), messages, subjects.values())
        reader, now = memory.store.reader(str(user_id)), messages[-1].said_at + step
        for case in cases:
            told = messages[case.told]
            fact = Fact(
                id="fact",
                group="group",
                subject_id=subjects[case.subject].id,
                subject=case.subject,
                predicate=case.predicate,
                object_id="value",
                object=case.value,
                valid_from=told.said_at,
                said_at=told.said_at,
                evidence=(Evidence.of(told, _sentence_with(case.value, told)),),
            )
            slot = Slot(fact, Scope(reader, memory.ontology, memory.embedder, now))
            yield Tried(source, fold, case, slot.doubts())


def _store(memory: Memory, user_id: str, messages: list[Message], names: Iterable[Entity]) -> None:
    passages = [passage for message in messages for passage in passages_of(message)]
    vectors = [_vector(passage.text) for passage in passages]

    def write(writing: Transaction) -> None:
        writing.put([*messages, *passages, *names])
        writing.put_vectors({p.id: vector for p, vector in zip(passages, vectors, strict=True)})

    memory.store.transact(user_id, write)


@cache
def _vector(text: str) -> np.ndarray:
    return MiniLM().embed([text])[0]


def _sentence_with(value: str, message: Message) -> str:
    sentences = [p.text[start:end] for p in passages_of(message) for start, end, *_ in p.sentences]
    return next((each for each in sentences if value in each), message.content)


def fit(examples: list[Tried]) -> None:
    """A label names a message. Its clause is taken to be the one that the last round rated best."""
    weights(WEIGHTS).clear()
    for _ in range(ROUNDS):
        rows = []
        for each in [one for one in examples for _ in range(IMPORTANCE[one.source])]:
            rated = [doubt for doubt in each.doubts if doubt.signals]
            rows += [(doubt.signals, False) for doubt in rated if not each.is_outdating(doubt)]
            for _, own in groupby(filter(each.is_outdating, rated), lambda d: d.passage.message_id):
                best = max(own, key=lambda d: (d.chance, sum(d.signals.values())))
                rows.append((best.signals, True))
        names = list(rows[0][0])
        table = np.array([[*signals.values(), right] for signals, right in rows], float)
        signs = np.array([-1 if name in REASSURING else name != "bias" for name in names])
        fitted = logistic(table[:, :-1], table[:, -1], PENALTY * np.eye(len(names)), signs)
        weights(WEIGHTS).update(zip(names, fitted.round(2).tolist(), strict=True))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory") as memory:
        examples = list(tried(memory))
    tally = defaultdict(list)
    for fold in range(FOLDS):
        fit([each for each in examples if each.fold != fold])
        for each in (each for each in examples if each.fold == fold):
            tally[each.source, bool(each.case.outdating)] += [
                any(d.chance >= LEAST_CHANCE for d in each.doubts)
            ]
    for (source, is_outdated), warned in sorted(tally.items()):
        kind = "outdated" if is_outdated else "current"
        print(f"{source}: warned of {sum(warned)} of {len(warned)} {kind} facts")
    fit(examples)
    used = {name: weight for name, weight in weights(WEIGHTS).items() if weight}
    (HERE.parent / f"graphmem/data/{WEIGHTS}.json").write_text(json.dumps(used, indent=0) + "\n")


if __name__ == "__main__":
    main()
