"""Sentence vectors from all-MiniLM-L6-v2, on onnxruntime."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from graphmem.language.hub import model_file
from graphmem.language.runtime import load_session, load_tokenizer

MINILM = "Xenova/all-MiniLM-L6-v2"


class Embedder(Protocol):
    name: str  # kept with a tenant's vectors, since two embedders' vectors do not compare

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text."""


class MiniLM:
    name = MINILM

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.zeros((len(texts), 384), dtype=np.float32)
        # One text at a time: the quantised model scales by the batch, so a text's vector would
        # otherwise depend on what arrived with it.
        for row, text in enumerate(texts):
            tokenizer, session = _load()
            ids = np.array([tokenizer.encode(text[:2000]).ids], dtype=np.int64)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vector = session.run(None, feed)[0][0].mean(axis=0)
            vectors[row] = vector / np.linalg.norm(vector)
        return vectors


@cache
def _load() -> tuple[Any, Any]:
    graph = model_file(MINILM, "onnx/model_quantized.onnx")
    return load_tokenizer(MINILM, longest=256), load_session(graph)
