"""Extraction by a model: one add-only call for each batch of messages."""

import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from graphmem.errors import GraphmemWarning, ModelError
from graphmem.ingest.extract.contract import Background
from graphmem.language.tokens import count_tokens
from graphmem.llm.client import with_schema
from graphmem.llm.endpoint import RateLimitError, TooLargeError
from graphmem.llm.model import LLM
from graphmem.llm.prompts import Prompt, Prompter, instructions, prompt_from
from graphmem.llm.statements import Statements, assertions_in
from graphmem.model.assertion import Assertion, Extraction
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology, default_ontology
from graphmem.store.interface import Reader

BATCH_CHARACTERS = 12_000
REPLY_TOKENS = 250  # allowed for each message
_MOST_WAITS = 50  # in a row, however short the server says that they may be

Send = Callable[[Prompt], Statements]


class ModelExtractor:
    """A language model as an `Extractor`. `Memory(llm=...)` runs it on whole batches."""

    def __init__(self, llm: LLM, ontology: Ontology | None = None) -> None:
        self.client, self.limits = llm.client, llm.limits
        self.ontology = ontology or default_ontology()
        self._instructions = instructions(self.ontology, llm.guidance)

    def extract(self, message: Message, background: Background) -> list[Assertion]:
        """One call. It raises ModelError where the model fails."""
        prompt = prompt_from(message, background, self.limits.most_facts)
        found, dropped = assertions_in(self._send(prompt), prompt, self.ontology)
        self._warn_of_dropped(dropped)
        return found.get(message.id, [])

    def draw(
        self, messages: Sequence[Message], unread: Sequence[Message], reader: Reader
    ) -> dict[str, Extraction]:
        """Extractions of the `unread` among the messages. A failure warns, and leaves its out."""
        drawn: dict[str, Extraction] = {}
        failures: Counter[str] = Counter()
        model, dropped = self.client.model, 0
        prompter = Prompter(messages, reader, self.limits.most_facts)
        for prompt, reply in self._replies(prompter, unread, self._send):
            if isinstance(reply, ModelError):
                failures[str(reply)] += len(prompt.messages)
                continue
            found, unsound = assertions_in(reply, prompt, self.ontology)
            dropped += unsound
            for message_id, made in found.items():
                drawn[message_id] = Extraction(id=message_id, assertions=tuple(made), model=model)
                prompter.drawn[:0] = made
        for cause, count in failures.items():
            _warn(
                f"{model} could not read {count} message(s): {cause}. The rules stood in, and "
                "`graphmem reread` sends them again"
            )
        self._warn_of_dropped(dropped)
        return drawn

    def estimate(self, messages: Sequence[Message], reader: Reader) -> int:
        """The tokens that reading them would take, with no call made."""
        prompter = Prompter(messages, reader, self.limits.most_facts)
        replies = self._replies(prompter, messages, lambda _: Statements(statements=[]))
        return sum(self._tokens(p) for p, reply in replies if isinstance(reply, Statements))

    def _send(self, prompt: Prompt) -> Statements:
        return self.client.fill(Statements, self._instructions, prompt.material)

    def _warn_of_dropped(self, count: int) -> None:
        if count:
            _warn(f"dropped {count} statement(s) by {self.client.model} that no quote bears out")

    def _tokens(self, prompt: Prompt) -> int:
        sent = with_schema(self._instructions, Statements) + prompt.material
        return count_tokens(sent) + REPLY_TOKENS * len(prompt.messages)

    def _replies(
        self, prompter: Prompter, unread: Sequence[Message], send: Send
    ) -> Iterator[tuple[Prompt, Statements | ModelError]]:
        """Calls go side by side only after one has worked, and while none fails."""
        window, waiting = self.limits.context_window, deque(m for m in unread if not m.typed)
        size, width, waits = self.limits.batch_size, 1, list[float]()

        def attempt(prompt: Prompt) -> Statements | ModelError:
            try:
                if window and self._tokens(prompt) > window:
                    raise TooLargeError(f"too long for a context of {window:,} tokens")
                return send(prompt)
            except ModelError as error:
                return error

        with ThreadPoolExecutor(self.limits.concurrency) as pool:
            while waiting:
                wave = [prompter.prompt(_batch(waiting, size)) for _ in range(width) if waiting]
                replies = list(pool.map(attempt, wave)) if wave[1:] else [attempt(wave[0])]
                errors = [reply for reply in replies if isinstance(reply, ModelError)]
                width = 1 if errors else self.limits.concurrency
                waits = waits if len(errors) == len(replies) else []
                limit = next((e for e in errors if isinstance(e, RateLimitError)), None)
                has_waited = limit is not None and self._wait(limit, waits)
                again: list[Message] = []
                for prompt, reply in zip(wave, replies, strict=True):
                    if isinstance(reply, TooLargeError) and prompt.messages[1:]:
                        size = min(size, (len(prompt.messages) + 1) // 2)
                        again += prompt.messages
                    elif isinstance(reply, RateLimitError) and has_waited:
                        again += prompt.messages
                    else:
                        yield prompt, reply
                waiting.extendleft(reversed(again))

    def _wait(self, limit: RateLimitError, waits: list[float]) -> bool:
        """False once there has been enough waiting in a row."""
        waits.append(min(2.0 ** len(waits), 60) if limit.seconds is None else limit.seconds)
        if sum(waits) > self.limits.rate_limit_wait or len(waits) > _MOST_WAITS:
            self.client.endpoint.pause()
            return False
        time.sleep(waits[-1])
        return True


def _batch(waiting: deque[Message], size: int) -> list[Message]:
    batch = [waiting.popleft()]
    room = BATCH_CHARACTERS - len(batch[0].content)
    while waiting and len(batch) < size and (room := room - len(waiting[0].content)) >= 0:
        batch.append(waiting.popleft())
    return batch


def _warn(text: str) -> None:
    warnings.warn(text, GraphmemWarning, stacklevel=4)
