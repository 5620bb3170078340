"""Two small reading models: how well a text answers a question, and which words of it do."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from graphmem.language.transformer import Transformer

RANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
EXTRACTOR = "deepset/tinyroberta-squad2"
_LONGEST_SPAN = 30  # tokens
_SPANS_KEPT = 12


class AnswerSpan(NamedTuple):
    start: int
    end: int
    margin: float  # log odds against "the text does not say"


def relevance(question: str, texts: Sequence[str]) -> list[float]:
    """For each text, the log odds that it answers the question."""
    if not texts:
        return []
    model = _model(RANKER)
    states = model.encode([model.tokenizer.encode(question, text) for text in texts])
    pooled = np.tanh(model.linear(np.stack([rows[0] for rows in states]), "pooler.dense"))
    return [float(score) for score in model.linear(pooled, "classifier")[:, 0]]


def answer_spans(question: str, text: str) -> list[AnswerSpan]:
    """The stretches of the text that are likeliest to be the answer, best first."""
    model = _model(EXTRACTOR)
    encoding = model.tokenizer.encode(question, text)
    starts, ends = model.linear(model.encode([encoding])[0], "qa_outputs").T
    inside = [index for index, part in enumerate(encoding.sequence_ids) if part == 1]
    scores = starts[inside, None] + ends[None, inside] - starts[0] - ends[0]
    firsts, lasts = np.indices(scores.shape)
    allowed = (firsts <= lasts) & (lasts - firsts < _LONGEST_SPAN)
    scores, firsts, lasts = scores[allowed], firsts[allowed], lasts[allowed]
    offsets = encoding.offsets
    return [
        AnswerSpan(offsets[inside[firsts[i]]][0], offsets[inside[lasts[i]]][1], float(scores[i]))
        for i in np.argsort(-scores, kind="stable")[:_SPANS_KEPT]
    ]


@cache
def _model(repository: str) -> Transformer:
    return Transformer(repository, longest=320)
