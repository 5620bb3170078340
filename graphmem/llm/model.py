"""The language model that a memory may be given."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphmem.arguments import whole_number
from graphmem.errors import InputError
from graphmem.llm.client import Client
from graphmem.llm.endpoint import Endpoint

_MOST_FACTS = 60
_TOKENS_PER_FACT = 300  # of a small context window, which has much else to hold


@dataclass(frozen=True)
class Limits:
    batch_size: int
    concurrency: int
    context_window: int | None
    rate_limit_wait: float

    @property
    def most_facts(self) -> int:
        """That one request shows of the graph."""
        window = self.context_window
        return min(_MOST_FACTS, window // _TOKENS_PER_FACT) if window else _MOST_FACTS


class LLM:
    """A chat model at an OpenAI-compatible endpoint. Nothing is sent until it is used.

    `options` go into each request as they are, as in `{"temperature": 0, "max_tokens": 2000}`.
    With `word_answers=False`, an answer that is computed and sure keeps its wording, at no cost.
    `guidance` tells the model what to extract, and how to name it.
    """

    def __init__(
        self,
        model: str,
        *,
        base_url: str | None = None,
        api_key: str | None = None,
        timeout: float = 120.0,
        retries: int = 2,
        options: Mapping[str, Any] | None = None,
        word_answers: bool = True,
        batch_size: int = 20,
        concurrency: int = 4,
        context_window: int | None = None,
        rate_limit_wait: int = 300,
        guidance: str | None = None,
        tool_results: bool = True,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError(f"the LLM's name must be text such as 'gpt-4o-mini', not {model!r}")
        endpoint = Endpoint(base_url=base_url, api_key=api_key, timeout=timeout, retries=retries)
        self.model = model
        self.client = Client(model, endpoint, options or {})
        self.word_answers = word_answers
        self.guidance = guidance or os.environ.get("GRAPHMEM_LLM_GUIDANCE", "")
        self.reads_tool_results = tool_results
        self.limits = Limits(
            whole_number(batch_size, "batch_size", 1, 250),
            whole_number(concurrency, "concurrency", 1, 64),
            context_window and whole_number(context_window, "context_window", 3000, 10**8),
            whole_number(rate_limit_wait, "rate_limit_wait", 0, 86_400),
        )

    @property
    def tokens_used(self) -> int:
        """Prompt and reply tokens so far, as the server counted them."""
        return self.client.endpoint.tokens_used

    def __repr__(self) -> str:
        return f"LLM({self.model!r})"
