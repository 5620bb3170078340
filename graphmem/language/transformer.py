"""The forward pass of a RoBERTa encoder in numpy, over a safetensors file."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from graphmem.errors import ModelError
from graphmem.language.hub import model_file

Matrix = NDArray[np.float32]


class Roberta:
    """A model of the hub. Its weights are mapped, not read, so processes share one copy."""

    def __init__(self, repository: str, *, longest: int) -> None:
        from tokenizers import Tokenizer

        config = json.loads(model_file(repository, "config.json").read_text(encoding="utf-8"))
        self.tokenizer = Tokenizer.from_file(str(model_file(repository, "tokenizer.json")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(longest)
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        self._weights = _map_weights(model_file(repository, "model.safetensors"))

    def encode(self, ids: Sequence[int]) -> Matrix:
        """A vector for each token."""
        states = self._normalise(self._embed(ids), "embeddings")
        for index in range(self._layers):
            layer = f"encoder.layer.{index}"
            query, key, value = (
                self.linear(states, f"{layer}.attention.self.{part}")
                for part in ("query", "key", "value")
            )
            mixed = self._attend(query, key, value)
            states += self.linear(mixed, f"{layer}.attention.output.dense")
            states = self._normalise(states, f"{layer}.attention.output")
            hidden = _gelu(self.linear(states, f"{layer}.intermediate.dense"))
            states += self.linear(hidden, f"{layer}.output.dense")
            states = self._normalise(states, f"{layer}.output")
        return states

    def linear(self, rows: Matrix, name: str) -> Matrix:
        result: Matrix = rows @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _embed(self, ids: Sequence[int]) -> Matrix:
        rows: Matrix = self._weights["embeddings.word_embeddings.weight"][list(ids)]
        rows += self._weights["embeddings.position_embeddings.weight"][2 : 2 + len(ids)]
        rows += self._weights["embeddings.token_type_embeddings.weight"][0]
        return rows

    def _attend(self, query: Matrix, key: Matrix, value: Matrix) -> Matrix:
        length, width = query.shape
        query, key, value = (
            part.reshape(length, self._heads, -1).transpose(1, 0, 2) for part in (query, key, value)
        )
        scores = query @ key.transpose(0, 2, 1)
        scores *= (width // self._heads) ** -0.5
        scores -= scores.max(axis=-1, keepdims=True)
        # The floor keeps out subnormal numbers, which the processor multiplies very slowly.
        np.exp(np.maximum(scores, -30, out=scores), out=scores)
        mixed: Matrix = scores @ value / scores.sum(axis=-1, keepdims=True)
        return mixed.transpose(1, 0, 2).reshape(length, width)

    def _normalise(self, rows: Matrix, name: str) -> Matrix:
        rows -= rows.mean(axis=-1, keepdims=True)
        rows /= np.sqrt(np.square(rows).mean(axis=-1, keepdims=True) + self._epsilon)
        rows *= self._weights[f"{name}.LayerNorm.weight"]
        rows += self._weights[f"{name}.LayerNorm.bias"]
        return rows


def _gelu(rows: Matrix) -> Matrix:
    """The tanh form, since numpy has no erf. In blocks that stay in the processor's cache."""
    for start in range(0, len(rows), 32):
        block = rows[start : start + 32]
        block *= 0.5 + 0.5 * np.tanh(block * (0.7978846 + 0.0356774 * block * block))
    return rows


def _map_weights(path: Path) -> dict[str, Matrix]:
    """A safetensors file is the length of a JSON header, the header, and then the arrays."""
    try:
        raw = np.asarray(np.memmap(path, dtype=np.uint8, mode="r"))
        body = 8 + int.from_bytes(raw[:8].tobytes(), "little")
        weights = {}
        for name, entry in json.loads(raw[8:body].tobytes()).items():
            if entry.get("dtype") == "F32":
                start, end = entry["data_offsets"]
                array = raw[body + start : body + end].view(np.float32).reshape(entry["shape"])
                short = name.removeprefix("roberta.")
                weights[short] = np.require(array, requirements="A")
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot read the weights in {path} ({error}); delete it to have it fetched again"
        ) from None
    return weights
