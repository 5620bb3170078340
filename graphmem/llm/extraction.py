"""Extraction by a model: one add-only call for each batch of messages."""

import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from graphmem.errors import GraphmemWarning, ModelError
from graphmem.language.terms import terms
from graphmem.language.tokens import count_tokens
from graphmem.llm.client import Client, with_schema
from graphmem.llm.endpoint import RateLimitError, TooLargeError
from graphmem.llm.prompts import INSTRUCTIONS, Prompt, Prompter
from graphmem.llm.statements import Statements, to_assertion
from graphmem.model.assertion import Assertion, Extraction
from graphmem.model.message import Message
from graphmem.model.ontology import Ontology
from graphmem.store.interface import Reader

BATCH_CHARACTERS = 12_000
REPLY_TOKENS = 250  # allowed for each message
MOST_FACTS = 60
_TOKENS_PER_FACT = 200  # of a small context window, which has much else to hold
_MOST_WAITS = 50  # in a row, however short the server says that they may be

Send = Callable[[Prompt], Statements]


@dataclass(frozen=True)
class Limits:
    batch_size: int
    concurrency: int
    context_window: int | None
    rate_limit_wait: float


def is_for_a_model(message: Message) -> bool:
    return message.role == "user" and not message.typed


@dataclass
class ModelExtractor:
    client: Client
    limits: Limits
    ontology: Ontology

    def draw(
        self, messages: Sequence[Message], unread: Sequence[Message], reader: Reader
    ) -> dict[str, Extraction]:
        """Extractions of the `unread` among the messages. A failure warns, and leaves its out."""
        drawn: dict[str, Extraction] = {}
        failures: Counter[str] = Counter()
        model, dropped = self.client.model, 0

        def send(prompt: Prompt) -> Statements:
            return self.client.fill(Statements, self._instructions, prompt.material)

        for prompt, reply in self._replies(messages, unread, reader, send):
            if isinstance(reply, ModelError):
                failures[str(reply)] += len(prompt.messages)
                continue
            found, unsound = self._assertions(prompt, reply)
            dropped += len(unsound)
            for number, message in enumerate(prompt.messages, 1):
                # Where all that it said of a message was dropped, it did not say "nothing".
                if found[number] or all(n != number and n in found for n in unsound):
                    assertions = tuple(dict.fromkeys(found[number]))
                    drawn[message.id] = Extraction(
                        id=message.id, assertions=assertions, model=model
                    )
        for cause, count in failures.items():
            _warn(
                f"{model} could not read {count} message(s): {cause}. The rules stood in, and "
                "`graphmem reread` sends them again"
            )
        if dropped:
            _warn(f"dropped {dropped} statement(s) by {model} that no quote bears out")
        return drawn

    def estimate(self, messages: Sequence[Message], reader: Reader) -> int:
        """The tokens that reading them would take, with no call made."""
        replies = self._replies(messages, messages, reader, lambda _: Statements(statements=[]))
        return sum(self._tokens(p) for p, reply in replies if isinstance(reply, Statements))

    @property
    def _instructions(self) -> str:
        return INSTRUCTIONS + ", ".join(self.ontology.predicates)

    def _tokens(self, prompt: Prompt) -> int:
        sent = with_schema(self._instructions, Statements) + prompt.material
        return count_tokens(sent) + REPLY_TOKENS * len(prompt.messages)

    def _replies(
        self, messages: Sequence[Message], unread: Sequence[Message], reader: Reader, send: Send
    ) -> Iterator[tuple[Prompt, Statements | ModelError]]:
        """Calls go side by side only after one has worked, and while none fails."""
        window, waiting = self.limits.context_window, deque(filter(is_for_a_model, unread))
        most_facts = min(MOST_FACTS, window // _TOKENS_PER_FACT) if window else MOST_FACTS
        prompter = Prompter(messages, reader, most_facts)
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

    def _assertions(
        self, prompt: Prompt, reply: Statements
    ) -> tuple[dict[int, list[Assertion]], list[int]]:
        """By the message's number, and the numbers of the statements that were dropped."""
        material, ontology = prompt.material, self.ontology
        heard = set(terms(material.replace("\\n", " ")))
        heard |= {t for a, name in ontology.aliases.items() if a in material for t in terms(name)}
        numbered = dict(enumerate(prompt.messages, 1))
        found: dict[int, list[Assertion]] = {number: [] for number in numbered}
        unsound = []
        for statement in reply.statements:
            message = numbered.get(statement.message)
            if message and (assertion := to_assertion(statement, message, ontology, heard)):
                found[statement.message].append(assertion)
            else:
                unsound.append(statement.message)
        return found, unsound


def _batch(waiting: deque[Message], size: int) -> list[Message]:
    batch = [waiting.popleft()]
    room = BATCH_CHARACTERS - len(batch[0].content)
    while waiting and len(batch) < size and (room := room - len(waiting[0].content)) >= 0:
        batch.append(waiting.popleft())
    return batch


def _warn(text: str) -> None:
    warnings.warn(text, GraphmemWarning, stacklevel=4)
