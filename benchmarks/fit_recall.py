"""Fit the weights of recall's signals to labelled evidence, and print recall_weights.toml.

With --check, it first fits on half of the conversations and scores the other half, both ways.
With --surveys, it fits only what is added for questions of order and change, on those alone.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from corpora import Question, locomo
from graphmem import Memory
from graphmem.language.cues import shows
from graphmem.language.tokens import count_tokens
from graphmem.query.context.offering import offer
from graphmem.query.context.packing import pack
from graphmem.query.context.sentences import sentence_signals, sentences_of
from graphmem.query.scope import Scope
from graphmem.query.search.graph import neighbourhood
from graphmem.query.search.pool import Pool
from graphmem.query.search.query import read_query
from graphmem.query.search.ranking import NARROWEST, Found, gather, rank
from graphmem.query.search.signals import passage_signals
from graphmem.query.search.weights import chances, setting_of
from graphmem.resources import data
from metrics import evidence_recall
from score import READERS

SUITES = {"realtalk": locomo, **READERS}
# How closely each of a signal's three weights is held to the shipped one.
PENALTIES = [1.5, 6.0, 12.0]
SURVEY_PENALTIES = [1e9, 1e9, 1.0]
BUDGETS = (500, 2000)
CONSIDERED = 20_000  # characters, as for a budget of 2,000 tokens
NEWTON_STEPS = 4
# The corpora seldom ask what these two are for, so they are set and not fitted.
FIXED = {"cited": [1.0, 1.0, 0.0], "binds_request": [2.5, 2.5, 0.0]}
SHIPPED = dict(data("recall_weights"))

Weights = dict[str, list[float]]


class Example(NamedTuple):
    names: list[str]
    signals: np.ndarray  # a row for each candidate
    setting: np.ndarray
    wanted: np.ndarray  # the share of the question's evidence that each candidate holds

    def chances(self, weights: np.ndarray) -> np.ndarray:
        return chances(self.signals @ (self.setting @ weights.reshape(len(PENALTIES), -1)))


class Asked(NamedTuple):
    suite: str
    half: int
    question: Question
    pool: Pool
    passages: Example


def example(signals: dict, texts: list[str], pool: Pool, question: Question) -> Example:
    wanted = np.zeros(len(texts))
    for message in question.evidence:
        alone = Question(question.text, question.kind, question.answer, [message])
        holds = np.array([text in message and evidence_recall(text, alone) for text in texts])
        wanted += holds / max(1, holds.sum())
    table = np.array(list(signals.values())).T
    return Example(list(signals), table, setting_of(pool), wanted / len(question.evidence) ** 0.75)


def fit(table: str, examples: list[Example]) -> np.ndarray:
    """The weights under which the evidence is likeliest, by Newton's method on a softmax."""
    penalty = np.repeat(PENALTIES, len(examples[0].names))

    shipped = [SHIPPED[table].get(name, [0.0] * len(PENALTIES)) for name in examples[0].names]
    weights = start = np.array(shipped).T.ravel()

    def loss(weights: np.ndarray) -> float:
        missed = sum(-e.wanted @ np.log(e.chances(weights) + 1e-30) for e in examples)
        return missed + penalty @ (weights - start) ** 2 / 2

    for _ in range(NEWTON_STEPS):
        slope, curvature = penalty * (weights - start), np.diag(penalty)
        for each in examples:
            chance = each.chances(weights)
            centred = each.signals - chance @ each.signals
            spread = each.wanted.sum() * (centred.T * chance) @ centred
            slope -= np.kron(each.setting, each.wanted @ centred)
            curvature += np.kron(np.outer(each.setting, each.setting), spread)
        step, before = np.linalg.solve(curvature, slope), loss(weights)
        shorter = (weights - step / 2**halved for halved in range(8))
        weights = next((tried for tried in shorter if loss(tried) < before), weights)
    return weights


def questions(suite: str, args: argparse.Namespace) -> Iterator[Asked]:
    """A conversation is ingested only the first time."""
    with Memory(args.memories / suite) as memory:
        for number, conversation in enumerate(SUITES[suite](args.data / suite)):
            if conversation.name not in memory.store.tenants():
                memory.add(conversation.messages, user_id=conversation.name)
            reader = memory.store.reader(conversation.name)
            scope = Scope(reader, memory.ontology, memory.embedder, conversation.now)
            labelled = [each for each in conversation.questions if each.evidence]
            labelled = [each for each in labelled if shows("survey", each.text) or not args.surveys]
            most = min(args.most or len(labelled), len(labelled))
            for question in Random(0).sample(labelled, most):
                query = read_query(question.text, scope)
                pool = gather(query, neighbourhood(query, scope), scope, wanted=NARROWEST)
                texts = [passage.text for passage in pool.passages]
                passages = example(passage_signals(pool), texts, pool, question)
                yield Asked(suite, number % 2, question, pool, passages)


def by_sentence(asked: Asked, weights: np.ndarray) -> Example:
    pool, scores = asked.pool, asked.passages.chances(weights)
    found = [Found(pool.passages[i], scores[i]) for i in np.argsort(-scores)]
    count = np.searchsorted(np.cumsum([len(each.passage.text) for each in found]), CONSIDERED)
    sentences = sentences_of(found[: count + 1])
    texts = [sentence.text for sentence in sentences]
    return example(sentence_signals(sentences, pool), texts, pool, asked.question)


def named(names: list[str], weights: np.ndarray) -> Weights:
    rows = weights.reshape(len(PENALTIES), -1).T.round(2).tolist()
    return {name: FIXED.get(name, row) for name, row in zip(names, rows, strict=True)}


def fit_tables(asked: list[Asked]) -> dict[str, Weights]:
    weights = fit("passage", [each.passages for each in asked])
    sentences = [by_sentence(each, weights) for each in asked]
    return {
        "passage": named(asked[0].passages.names, weights),
        "sentence": named(sentences[0].names, fit("sentence", sentences)),
    }


def check(asked: list[Asked]) -> None:
    """Evidence in the quotes alone, under weights that were fitted on other conversations."""
    scores = defaultdict(list)
    for half in (0, 1):
        data("recall_weights").update(fit_tables([each for each in asked if each.half != half]))
        for suite, _, question, pool, passages in (each for each in asked if each.half == half):
            found = rank(pool, dict(zip(passages.names, passages.signals.T, strict=True)))
            for budget in BUDGETS:
                context = pack([], offer(pool, found, [], [], budget), budget, count_tokens)
                scores[suite, budget].append(evidence_recall(context.text, question))
    for (suite, budget), each in scores.items():
        print(f"{suite} evidence@{budget}: {100 * np.mean(each):.1f}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=SUITES)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--memories", type=Path, required=True, help="a folder to keep them in")
    parser.add_argument("--most", type=int, help="questions to take from each conversation")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--surveys", action="store_true")
    args = parser.parse_args()
    PENALTIES[:] = SURVEY_PENALTIES if args.surveys else PENALTIES
    args.memories.mkdir(parents=True, exist_ok=True)
    asked = [each for suite in args.suites for each in questions(suite, args)]
    if args.check:
        check(asked)
    print("# Each signal's weight: [among people, with an assistant, added for a span of time].")
    print("# docs/recall.md says how they were fitted.")
    for table, weights in fit_tables(asked).items():
        print(f"\n[{table}]", *(f"{name} = {row}" for name, row in weights.items()), sep="\n")


if __name__ == "__main__":
    main()
