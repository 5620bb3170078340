"""Storing conversations."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from graphmem import arguments
from graphmem.errors import GraphmemError, GraphmemWarning
from graphmem.ingest.normalise import to_messages
from graphmem.ingest.preview import preview
from graphmem.ingest.tool_results import with_tool_results
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.assertion import Extraction
from graphmem.model.message import Message
from graphmem.model.results import Receipt
from graphmem.model.time import TimeLike
from graphmem.store.interface import Reader

if TYPE_CHECKING:
    from graphmem.llm import LLM


class Writing(Core):
    def add(
        self,
        messages: str | Mapping[str, Any] | Iterable[Any],
        *,
        user_id: str = DEFAULT_USER,
        at: TimeLike | None = None,
        timezone: str | None = None,
        session_id: str | None = None,
        agent_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        me: str | None = None,
        wait: bool = True,
    ) -> Receipt:
        """Store text, a message or a list of messages. Those already stored are left alone.

        `agent_id` and `metadata` are kept on each message, unless it has its own. With
        `wait=False` it returns once they are durable, and extracts them in the background.
        """
        skipped: Counter[str] = Counter()
        if (llm := self._reading_model) and llm.reads_tool_results:
            messages = with_tool_results(messages)
        checked = to_messages(
            messages,
            at=at,
            timezone=timezone,
            session_id=session_id,
            agent_id=agent_id,
            metadata=metadata,
            clock=datetime.now(UTC),
            skipped=skipped,
        )
        receipt = self._write(user_id, checked, me, partial(self._pipeline.add, wait=wait))
        receipt.skipped = dict(skipped)
        if not wait:
            self._caught_up.add(user_id)
            self._background.submit(self._extract_in_background, user_id)
        return receipt

    def ingest(
        self,
        source: Any,
        *,
        user_id: str = DEFAULT_USER,
        format: str | None = None,
        at: TimeLike | None = None,
        timezone: str | None = None,
        date_order: str | None = None,
        agent_id: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        me: str | None = None,
        dry_run: bool = False,
        progress: Callable[[int, int], None] | None = None,
    ) -> Receipt:
        """Store a file, folder, zip or binary stream, or a list of them, in any known format."""
        from graphmem.ingest.files import read_messages

        skipped: Counter[str] = Counter()
        messages = read_messages(
            source,
            format=format,
            at=at,
            timezone=timezone,
            date_order=date_order,
            agent_id=agent_id,
            metadata=metadata,
            clock=datetime.now(UTC),
            skipped=skipped,
            progress=progress,
        )
        write = self._preview if dry_run else self._pipeline.add
        receipt = self._write(user_id, messages, me, write)
        receipt.skipped = dict(skipped)
        return receipt

    @property
    def _reading_model(self) -> "LLM | None":
        """The language model, unless a user's own extractor takes its place."""
        if self.llm is None:
            return None
        from graphmem.llm.drawing import reads_for

        return self.llm if reads_for(self._pipeline) else None

    def _preview(self, user_id: str, messages: Iterable[Message], *, me: str | None) -> Receipt:
        """A model is not called: its tokens are estimated, and the facts are the local reader's."""
        if (llm := self._reading_model) is None:
            return preview(self._pipeline, user_id, messages, me=me)
        from graphmem.llm import ModelExtractor

        extractor, estimates = ModelExtractor(llm, self.ontology), []

        def estimate(batch: Sequence[Message], reader: Reader) -> dict[str, Extraction]:
            estimates.append(extractor.estimate(batch, reader))
            return {}

        receipt = preview(replace(self._pipeline, draw=estimate), user_id, messages, me=me)
        receipt.llm_tokens = sum(estimates)
        return receipt

    def _write(
        self,
        user_id: str,
        messages: Iterable[Message],
        me: str | None,
        write: Callable[..., Receipt],
    ) -> Receipt:
        self._users(arguments.identifier(user_id, "user_id"))
        spent = self.llm.tokens_used if self.llm else 0
        receipt = write(user_id, messages, me=me and arguments.identifier(me, "me").strip())
        receipt.llm_tokens += self.llm.tokens_used - spent if self.llm else 0
        return receipt

    def _extract_in_background(self, user_id: str) -> None:
        try:
            self._pipeline.finish_pending(user_id)
        except Exception as error:  # nobody waits for this thread, so it has to speak up
            self._caught_up.discard(user_id)
            cause = error if isinstance(error, GraphmemError) else repr(error)
            message = f"background extraction failed, and the next call will try again: {cause}"
            warnings.warn(message, GraphmemWarning, stacklevel=1)
