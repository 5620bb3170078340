"""What a question's wording says of its operation, its answer's type and its predicate."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from graphmem.query.planning.similarity import vector
from graphmem.resources import shipped
from graphmem.store.interface import Vector

WEIGHTS = "data/question_classifier.npz"


def word_features(masked: str) -> Iterator[str]:
    """`masked` has its tokens apart, with X for a name and DATE for a date."""
    tokens = ["<", *masked.removesuffix("?").removesuffix(".").split(), ">"]
    yield from tokens
    yield from map(" ".join, pairwise(tokens))
    yield " ".join(tokens[:3])
    yield " ".join(tokens[:4])
    yield from (f"{tokens[1]} ... {token}" for token in tokens[2:])


@lru_cache(maxsize=256)
def chances(head: str, masked: str) -> dict[str, float]:
    """Under "operation" or "type", the chance of each label of training/labels.md."""
    model = _model()
    rows = [
        row for name in set(word_features(masked)) if (row := model["rows"].get(name)) is not None
    ]
    scores = model[f"{head}_words"][rows].sum(axis=0) + vector(masked) @ model[f"{head}_meaning"]
    return dict(zip(model[f"{head}_labels"], _softmax(scores), strict=True))


@lru_cache(maxsize=4096)
def type_of_values(phrase: str) -> dict[str, float]:
    """The chance of each type of value, going by a predicate's name."""
    model = _model()
    scores = vector(phrase) @ model["predicate_type"]
    return dict(zip(model["type_labels"], _softmax(scores), strict=True))


def relevance(masked: str, phrase: str) -> float:
    """A cosine, trained to be high where a predicate is on the way to a question's answer."""
    return float(_projected("question", masked) @ _projected("predicate", phrase))


@lru_cache(maxsize=4096)
def _projected(side: str, text: str) -> Vector:
    moved: Vector = vector(text) + vector(text) @ _model()[f"{side}_down"] @ _model()[f"{side}_up"]
    return moved / np.linalg.norm(moved)


def _softmax(scores: Vector) -> list[float]:
    raised = np.exp(scores - scores.max())
    return [float(each) for each in raised / raised.sum()]


@cache
def _model() -> dict[str, Any]:
    with np.load(shipped(WEIGHTS)) as stored:
        arrays = {name: stored[name] for name in stored.files}
    model: dict[str, Any] = {
        name: array.astype(np.float32) if array.dtype.kind == "f" else array.tolist()
        for name, array in arrays.items()
    }
    return model | {"rows": {name: row for row, name in enumerate(model["words"])}}
