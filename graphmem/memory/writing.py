"""Storing conversations."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import Any

from graphmem import arguments
from graphmem.errors import GraphmemError, GraphmemWarning
from graphmem.ingest.normalise import to_messages
from graphmem.ingest.preview import preview
from graphmem.memory.core import DEFAULT_USER, Core
from graphmem.model.message import Message
from graphmem.model.results import Receipt
from graphmem.model.time import TimeLike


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
        write = partial(preview, self._pipeline) if dry_run else self._pipeline.add
        receipt = self._write(user_id, messages, me, write)
        receipt.skipped = dict(skipped)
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
        receipt.llm_tokens = self.llm.tokens_used - spent if self.llm else 0
        return receipt

    def _extract_in_background(self, user_id: str) -> None:
        try:
            self._pipeline.finish_pending(user_id)
        except Exception as error:  # nobody waits for this thread, so it has to speak up
            self._caught_up.discard(user_id)
            cause = error if isinstance(error, GraphmemError) else repr(error)
            message = f"background extraction failed, and the next call will try again: {cause}"
            warnings.warn(message, GraphmemWarning, stacklevel=1)
