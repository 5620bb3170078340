"""A small extractive model: which words of a text answer a question, if any do."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from graphmem.language.runtime import load_session, load_tokenizer

EXTRACTOR = "deepset/tinyroberta-squad2"
GRAPH = Path(__file__).parents[1] / "data" / "reader.onnx"  # made by training/reader.py
_LONGEST_SPAN = 30  # tokens
_SPANS_KEPT = 40
_LONGEST_INPUT = 448


class AnswerSpan(NamedTuple):
    start: int
    end: int
    margin: float  # log odds against "the text does not say"


def answer_spans(question: str, text: str) -> list[AnswerSpan]:
    """The stretches of the text that are likeliest to be the answer, best first."""
    tokenizer, session = _model()
    encoding = tokenizer.encode(question, text)
    starts, ends = session.run(None, {"ids": np.array([encoding.ids], np.int64)})[0][0].T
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
def _model() -> tuple[Any, Any]:
    return load_tokenizer(EXTRACTOR, longest=_LONGEST_INPUT), load_session(GRAPH, base=EXTRACTOR)
