"""Sentence vectors from all-MiniLM-L6-v2 or its multilingual kin, on onnxruntime."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from graphmem.errors import InputError
from graphmem.language.hub import model_file
from graphmem.language.runtime import load_session, load_tokenizer

MINILM = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GRAPH = Path(__file__).parents[1] / "data" / "multilingual.onnx"  # made by training/multilingual.py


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


class MultilingualMiniLM:
    """A text and its translation lie close together, in some fifty languages."""

    name = MULTILINGUAL

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = np.zeros((len(texts), 384), dtype=np.float32)
        for row, text in enumerate(texts):
            tokenizer, session = _load_multilingual()
            ids = np.array([tokenizer.encode(text[:2000]).ids], dtype=np.int64)
            vector = session.run(None, {"ids": ids})[0][0].mean(axis=0)
            vectors[row] = vector / np.linalg.norm(vector)
        return vectors


def embedder_named(name: str) -> Embedder:
    if name in ("multilingual", MULTILINGUAL):
        return MultilingualMiniLM()
    if name in ("english", MINILM):
        return MiniLM()
    raise InputError(f"the embedder is {name!r}; use english or multilingual")


@cache
def _load_multilingual() -> tuple[Any, Any]:
    return load_tokenizer(MULTILINGUAL, longest=256), load_session(GRAPH, base=MULTILINGUAL)


@cache
def _load() -> tuple[Any, Any]:
    graph = model_file(MINILM, "onnx/model_quantized.onnx")
    return load_tokenizer(MINILM, longest=256), load_session(graph)
