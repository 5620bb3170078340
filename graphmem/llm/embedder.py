"""Sentence vectors from an OpenAI-compatible embeddings endpoint."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from graphmem.errors import ModelError
from graphmem.llm.endpoint import Endpoint

BATCH = 96
LONGEST_TEXT = 6000  # characters, which keeps a text under the usual limit of 8,192 tokens


class OpenAIEmbedder:
    """For `Memory(embedder=...)`. A failure raises, since no other model's vectors would fit."""

    def __init__(
        self,
        model: str = "text-embedding-3-small",
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        timeout: float = 60.0,
        retries: int = 2,
    ) -> None:
        self.name = model
        self._endpoint = Endpoint(
            base_url=base_url, api_key=api_key, timeout=timeout, retries=retries
        )

    @property
    def tokens_used(self) -> int:
        return self._endpoint.tokens_used

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return np.zeros((0, 0), dtype=np.float32)
        try:
            batches = [self._batch(texts[i : i + BATCH]) for i in range(0, len(texts), BATCH)]
        except ModelError as error:
            raise ModelError(f"cannot embed with {self.name}: {error}") from None
        return np.concatenate(batches)

    def _batch(self, texts: Sequence[str]) -> NDArray[np.float32]:
        inputs = [text[:LONGEST_TEXT] or " " for text in texts]
        reply = self._endpoint.call(
            lambda client: client.embeddings.create(
                model=self.name, input=inputs, encoding_format="float"
            )
        )
        try:
            rows = sorted(reply.data, key=lambda row: row.index or 0)
            vectors = np.array([row.embedding for row in rows], dtype=np.float32)
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        except (AttributeError, TypeError, ValueError):
            raise ModelError("the reply holds no vectors of one size") from None
        if len(vectors) != len(texts) or not np.all(np.isfinite(lengths) & (lengths > 0)):
            raise ModelError(f"the reply does not hold {len(texts)} usable vectors")
        return np.asarray(vectors / lengths, dtype=np.float32)
