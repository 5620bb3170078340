"""The language model that a memory may be given."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphmem.errors import InputError
from graphmem.llm import answering, extraction
from graphmem.llm.client import Client
from graphmem.llm.endpoint import Endpoint
from graphmem.model.assertion import Assertion
from graphmem.model.graph import Entity
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.model.results import Answer
from graphmem.query.scope import Scope


class LLM:
    """A chat model at an OpenAI-compatible endpoint. Nothing is sent until it is used.

    `options` go into each request as they are, as in `{"temperature": 0, "max_tokens": 2000}`.
    With `word_answers=False`, an answer that the rules computed keeps their wording, at no cost.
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
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise InputError(f"the LLM's name must be text such as 'gpt-4o-mini', not {model!r}")
        endpoint = Endpoint(base_url=base_url, api_key=api_key, timeout=timeout, retries=retries)
        self.model = model
        self.client = Client(model, endpoint, options or {})
        self._word_answers = word_answers

    @property
    def tokens_used(self) -> int:
        """Prompt and reply tokens so far, as the server counted them."""
        return self.client.endpoint.tokens_used

    def extract(
        self, messages: Sequence[Message], *, known: Sequence[Entity], ontology: Ontology
    ) -> dict[str, tuple[Assertion, ...]]:
        """Assertions by message id. A failure warns, and leaves its messages out."""
        return extraction.extract(self.client, messages, known, ontology)

    def answer(self, question: str, scope: Scope, answer: Answer) -> Answer:
        """The rules' answer, planned or worded by the model. A failure warns, and keeps it."""
        return answering.improve(self.client, question, scope, answer, word=self._word_answers)

    def __repr__(self) -> str:
        return f"LLM({self.model!r})"
