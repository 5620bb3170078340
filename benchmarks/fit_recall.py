"""Fit the weights of recall's signals to labelled evidence, and print recall_weights.toml."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora import Conversation, Question
from graphmem import Memory
from graphmem.query.context.sentences import sentence_signals, sentences_of
from graphmem.query.scope import Scope
from graphmem.query.search.graph import neighbourhood
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import read_query
from graphmem.query.search.ranking import NARROWEST, Found, gather
from graphmem.query.search.signals import passage_signals
from graphmem.query.search.weights import chances, setting_of
from metrics import evidence_recall
from score import READERS

# The two additions to a weight rest on fewer questions, so they are held closer to zero.
PENALTIES = (0.8, 4.0, 8.0)
CONSIDERED = 20_000  # characters, as for a budget of 2,000 tokens
NEWTON_STEPS = 12
# The corpora seldom ask what these two are for, so they are set and not fitted.
FIXED = {"cited": [1.0, 0.0, 0.0], "binds_request": [2.5, 0.0, 0.0]}


class Example(NamedTuple):
    names: list[str]
    signals: np.ndarray  # a row for each candidate, with each signal once for each setting
    wanted: np.ndarray  # the share of the question's evidence that each candidate holds


def example(signals: dict, texts: list[str], pool: Pool, question: Question) -> Example:
    wanted = np.zeros(len(texts))
    for message in question.evidence:
        alone = Question(question.text, question.kind, question.answer, [message])
        holds = np.array([text in message and evidence_recall(text, alone) for text in texts])
        wanted += holds / max(1, holds.sum())
    table = np.kron(setting_of(pool), np.array(list(signals.values())).T)
    return Example(list(signals), table, wanted / len(question.evidence) ** 0.75)


def fit(examples: list[Example]) -> np.ndarray:
    """The weights under which the evidence is likeliest, by Newton's method on a softmax."""
    penalty = np.repeat(PENALTIES, len(examples[0].names))

    def loss(weights: np.ndarray) -> float:
        missed = sum(-e.wanted @ np.log(chances(e.signals @ weights) + 1e-30) for e in examples)
        return missed + penalty @ weights**2 / 2

    weights = np.zeros(len(penalty))
    for _ in range(NEWTON_STEPS):
        slope, curvature = penalty * weights, np.diag(penalty)
        for _, signals, wanted in examples:
            chance = chances(signals @ weights)
            centred = signals - chance @ signals
            slope -= wanted @ centred
            curvature += wanted.sum() * (centred.T * chance) @ centred
        step = np.linalg.solve(curvature, slope)
        weights = min((weights - step / 2**halved for halved in range(6)), key=loss)
    return weights


def pools(conversation: Conversation) -> Iterator[tuple[Pool, Question]]:
    with tempfile.TemporaryDirectory() as folder, Memory(f"{folder}/memory") as memory:
        memory.add(conversation.messages)
        reader = memory.store.reader("default")
        scope = Scope(reader, memory.ontology, memory.embedder, conversation.now)
        for question in conversation.questions:
            if question.evidence:
                query = read_query(question.text, scope)
                yield gather(query, neighbourhood(query, scope), scope, wanted=NARROWEST), question


def by_sentence(pool: Pool, question: Question, scores: np.ndarray) -> Example:
    found = [Found(pool.passages[i], scores[i]) for i in np.argsort(-scores)]
    count = np.searchsorted(np.cumsum([len(each.passage.text) for each in found]), CONSIDERED)
    sentences = sentences_of(found[: count + 1])
    return example(sentence_signals(sentences, pool), [s.text for s in sentences], pool, question)


def show(table: str, names: list[str], weights: np.ndarray) -> None:
    print(f"\n[{table}]")
    for name, three in zip(names, weights.reshape(3, -1).T.round(2).tolist(), strict=True):
        print(f"{name} = {FIXED.get(name, three)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=READERS)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--without", nargs="*", default=[], help="conversations to leave out")
    args = parser.parse_args()
    asked = [
        pair
        for suite in args.suites
        for conversation in READERS[suite](args.data / suite)
        if conversation.name not in args.without
        for pair in pools(conversation)
    ]
    passages = [
        example(passage_signals(pool), [p.text for p in pool.passages], pool, question)
        for pool, question in asked
    ]
    weights = fit(passages)
    show("passage", passages[0].names, weights)
    sentences = [
        by_sentence(pool, question, chances(each.signals @ weights))
        for (pool, question), each in zip(asked, passages, strict=True)
    ]
    show("sentence", sentences[0].names, fit(sentences))


if __name__ == "__main__":
    main()
