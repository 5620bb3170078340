"""What an extractor is given and what it returns, and how a user's own is run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from pydantic import ValidationError

from graphmem.errors import InputError
from graphmem.history.names import name_words
from graphmem.model.assertion import Assertion, Extraction
from graphmem.model.graph import OWNER_ID, Entity, Fact, with_word
from graphmem.model.message import Message, in_session, time_order
from graphmem.store.interface import Reader

WINDOW = 8  # how many earlier messages an extraction may depend on
_MOST_WORDS = 200
_FACTS_OF_EACH = 20


class Turn(NamedTuple):
    """An earlier message, and what was drawn from it."""

    message: Message
    assertions: Sequence[Assertion] = ()


@dataclass(frozen=True)
class Background:
    earlier: Sequence[Turn] = ()  # the turns before the message in its session, oldest first
    facts: Sequence[Fact] = ()  # the latest stored facts about the owner and whatever it names


class Extractor(Protocol):
    def extract(self, message: Message, background: Background) -> Sequence[Assertion]:
        """What the message says. An assertion's `start` and `end` are offsets into its content."""


def draw(
    extractor: Extractor, messages: Sequence[Message], reader: Reader
) -> dict[str, Extraction]:
    """Runs an extractor over a batch with no lock held. What is already logged is kept."""
    stored = reader.get(Extraction, [message.id for message in messages])
    drawn = {key: extraction for key, extraction in stored.items() if extraction.model}
    sessions: dict[str, list[Turn]] = {}
    name = type(extractor).__name__
    for message in sorted(messages, key=Message.order):
        turns = sessions.setdefault(message.session_id, [])
        if message.id not in drawn:
            known = {turn.message.id: turn for turn in (*_logged(message, reader), *turns)}
            earlier = sorted(known.values(), key=lambda turn: turn.message.order())[-WINDOW:]
            found = extractor.extract(message, Background(earlier, _bearing_on(message, reader)))
            try:
                drawn[message.id] = Extraction(id=message.id, assertions=tuple(found), model=name)
            except (TypeError, ValidationError):
                raise InputError(f"{name}.extract must return a list of assertions") from None
        turns[:] = [*turns[-WINDOW:], Turn(message, drawn[message.id].assertions)]
    return drawn


def _logged(message: Message, reader: Reader) -> Iterator[Turn]:
    session, stop = in_session(message.session_id), time_order(message.said_at) + "!"
    before = reader.range(Message, session, stop=stop, limit=WINDOW + 1, reverse=True)
    extractions = reader.get(Extraction, [other.id for other in before])
    return (Turn(m, extractions[m.id].assertions) for m in before if m.id in extractions)


def _bearing_on(message: Message, reader: Reader) -> list[Fact]:
    said = list(dict.fromkeys(name_words(message.content)))[:_MOST_WORDS]
    named = [e.id for e in reader.find(Entity, map(with_word, said)) if len(e.name) > 2]
    return [
        fact
        for entity_id in dict.fromkeys([*named, OWNER_ID])
        for fact in reader.range(Fact, f"subject:{entity_id}", limit=_FACTS_OF_EACH, reverse=True)
    ]
