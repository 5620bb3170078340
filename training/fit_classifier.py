"""Fit the question classifier to questions/, and print its scores on files that were held out."""

import re
import sys
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import numpy as np
from corpus import Question, read_questions
from numpy.typing import NDArray
from scipy import sparse

from graphmem.language.predicates import predicate_words
from graphmem.query.planning.classifier import WEIGHTS, word_features
from graphmem.query.planning.question import read_question
from graphmem.query.planning.similarity import vector
from graphmem.resources import shipped

Array = NDArray[np.float32]
RANK = 64
BATCH = 1000  # questions in each step of the projections
SHARPNESS = 14.0  # of the softmax over cosines
MEANING = 3.0  # how much the embedding counts beside a word


def masked(question: Question) -> str:
    """As the planner masks it, given that it links every name."""
    read = read_question(re.sub(r"[\[\]]", "", question.marked), datetime(2025, 6, 1, tzinfo=UTC))
    for name in re.findall(r"\[(.+?)\]", question.marked):
        start = read.doc.text.find(name)
        for token in read.doc.char_span(start, start + len(name), alignment_mode="expand") or ():
            read.linked[token.i] = True
    return read.masked(np.ones(len(read), dtype=bool))


def phrases(question: Question) -> list[str]:
    steps = [step for step in question.path if step not in ("event", "-")]
    return [" ".join(predicate_words(step.lstrip("^"))).removeprefix("has ") for step in steps]


def descend(
    start: list[Array], gradient: Callable[..., list[Array]], steps: int, rate: float
) -> list[Array]:
    """Adam."""
    first, second = ([np.zeros_like(each) for each in start] for _ in range(2))
    for step in range(1, steps + 1):
        for index, slope in enumerate(gradient(*start)):
            first[index] = 0.9 * first[index] + 0.1 * slope
            second[index] = 0.99 * second[index] + 0.01 * slope**2
            spread = np.sqrt(second[index] / (1 - 0.99**step)) + 1e-8
            start[index] -= rate * first[index] / (1 - 0.9**step) / spread
    return start


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)


def logistic(inputs: Array, labels: list[str], names: list[str], decay: float) -> Array:
    wanted = np.array([[label == name for name in names] for label in labels], dtype=np.float32)

    def gradient(weights: Array) -> list[Array]:
        return [inputs.T @ (softmax(inputs @ weights) - wanted) + decay * weights]

    return descend([np.zeros((inputs.shape[1], len(names)), np.float32)], gradient, 120, 0.08)[0]


def projections(asked: Array, paths: list[list[str]]) -> list[Array]:
    """Low-rank moves of both embeddings that bring a question near the predicates of its path."""
    names = sorted({name for path in paths for name in path})
    stored = np.array([vector(name) for name in names])
    wanted = np.array([[name in path for name in names] for path in paths], dtype=np.float32)
    # Another schema's name for the same thing is no wrong answer.
    excused = ((wanted @ (stored @ stored.T > 0.7)) > 0) & (wanted == 0)
    wanted /= wanted.sum(axis=1, keepdims=True)
    random = np.random.default_rng(0)

    def gradient(*matrices: Array) -> list[Array]:
        rows = random.choice(len(asked), BATCH, replace=False)
        noisy = [
            x + 0.02 * random.standard_normal(x.shape, np.float32) for x in (asked[rows], stored)
        ]
        sides = list(zip(noisy, matrices[::2], matrices[1::2], strict=True))
        moved = [x + x @ down @ up for x, down, up in sides]
        norms = [np.linalg.norm(each, axis=1, keepdims=True) for each in moved]
        units = [each / norm for each, norm in zip(moved, norms, strict=True)]
        scores = SHARPNESS * units[0] @ units[1].T - 1e4 * excused[rows].astype(np.float32)
        error = (softmax(scores) - wanted[rows]) * (len(asked) / BATCH)
        slopes = []
        for (x, down, up), unit, norm, pull in zip(
            sides, units, norms, (error @ units[1], error.T @ units[0]), strict=True
        ):
            pull = SHARPNESS * (pull - unit * (pull * unit).sum(axis=1, keepdims=True)) / norm
            slopes += [x.T @ (pull @ up.T) + 20 * down, (x @ down).T @ pull + 20 * up]
        return slopes

    shapes = [(384, RANK), (RANK, 384)] * 2
    return descend(
        [random.normal(0, 0.02, s).astype(np.float32) for s in shapes], gradient, 140, 0.007
    )


def encoded(texts: list[str], vocabulary: list[str]) -> sparse.csr_array:
    rows = {name: row for row, name in enumerate(vocabulary)}
    present = sparse.lil_array((len(texts), len(vocabulary)), dtype=np.float32)
    for index, text in enumerate(texts):
        present[index, [rows[name] for name in word_features(text) if name in rows]] = 1
    return sparse.hstack([present, MEANING * np.array([*map(vector, texts)])], format="csr")


def fitted(examples: list[tuple[str, Question]]) -> dict[str, Array]:
    texts = [text for text, _ in examples]
    counts = Counter(name for text in texts for name in set(word_features(text)))
    vocabulary = sorted(name for name, count in counts.items() if count > 1)
    inputs, model = encoded(texts, vocabulary), {"words": np.array(vocabulary)}
    for head in "operation", "type":
        labels = [getattr(question, head) for _, question in examples]
        weights = logistic(inputs, labels, sorted(set(labels)), 0.2)
        model[f"{head}_labels"] = np.array(sorted(set(labels)))
        model[f"{head}_words"] = weights[: len(vocabulary)]
        model[f"{head}_meaning"] = MEANING * weights[len(vocabulary) :]
    forwards = [q for _, q in examples if phrases(q) and q.path[-1][0] not in "^-"]
    typed = sorted({(phrases(q)[-1], q.type) for q in forwards if q.path[-1] != "event"})
    names = np.array([vector(name) for name, _ in typed])
    model["predicate_type"] = logistic(
        names, [t for _, t in typed], list(model["type_labels"]), 0.1
    )
    walked = [(text, phrases(question)) for text, question in examples if phrases(question)]
    moves = projections(np.array([vector(text) for text, _ in walked]), [p for _, p in walked])
    keys = ("question_down", "question_up", "predicate_down", "predicate_up")
    return model | dict(zip(keys, moves, strict=True))


def report(model: dict[str, Array], examples: list[tuple[str, Question]]) -> None:
    inputs = encoded([text for text, _ in examples], list(model["words"]))
    for head in "operation", "type":
        weights = np.vstack([model[f"{head}_words"], model[f"{head}_meaning"] / MEANING])
        given = model[f"{head}_labels"][(inputs @ weights).argmax(axis=1)]
        right = np.mean(
            [label == getattr(q, head) for label, (_, q) in zip(given, examples, strict=True)]
        )
        print(f"{head}: {right:.1%} of {len(examples)}")

    def moved(side: str, text: str) -> Array:
        found = vector(text) + vector(text) @ model[f"{side}_down"] @ model[f"{side}_up"]
        return found / np.linalg.norm(found)

    single = [(text, q) for text, q in examples if len(phrases(q)) == 1]
    for name, embed in ("untrained", lambda _, text: vector(text)), ("trained", moved):
        hits = []
        embed = cache(embed)
        for text, question in single:
            rivals = {p for _, q in examples if q.block == question.block for p in phrases(q)}
            asked = embed("question", text)
            hits.append(
                [max(rivals, key=lambda p: asked @ embed("predicate", p))] == phrases(question)
            )
        print(f"predicate, among those of its block, {name}: {np.mean(hits):.1%} of {len(hits)}")


def main() -> None:
    faults: list[str] = []
    paths = sorted(Path(__file__).with_name("questions").glob("*.txt"))
    files = [[(masked(q), q) for q in read_questions(path, faults)] for path in paths]
    if faults:
        sys.exit("\n".join(faults))
    kept = [example for index, file in enumerate(files) if index % 5 != 2 for example in file]
    report(fitted(kept), [example for file in files[2::5] for example in file])
    model = fitted([example for file in files for example in file])
    small = {k: v.astype(np.float16) if v.dtype.kind == "f" else v for k, v in model.items()}
    np.savez_compressed(shipped("data") / Path(WEIGHTS).name, **small)


if __name__ == "__main__":
    main()
