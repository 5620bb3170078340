"""The messages in files, folders, zips and standard input."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from datetime import datetime
from itertools import chain
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats import Format, detect, format_named
from graphmem.ingest.formats.base import Conversation
from graphmem.ingest.normalise import Normaliser
from graphmem.ingest.sources import OTHER_FILE, Source, Sources, name_of, reading
from graphmem.ingest.spool import Scratch, Spool
from graphmem.ingest.turns import Turn
from graphmem.model.message import Message
from graphmem.model.record import content_id
from graphmem.model.time import TimeLike

REPEATED = "repeated in the source"

_GREETING_WORDS = 3
_LONGEST_OPENING = 1000


def read_messages(
    source: Source | list[Source] | tuple[Source, ...],
    *,
    format: str | None = None,
    at: TimeLike | None = None,
    timezone: str | None = None,
    date_order: str | None = None,
    agent_id: str | None = None,
    metadata: Mapping[str, Any] | None = None,
    clock: datetime,
    skipped: Counter[str],
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Message]:
    """Every message of `source`, all of which is checked before the first is yielded.

    `skipped` counts what is left out, by the reason. `progress` gets the number of messages that
    the caller has taken, and their total.
    """
    chosen = format_named(format)
    normaliser = Normaliser(
        at=at,
        timezone=timezone,
        clock=clock,
        date_order=date_order,
        agent_id=agent_id,
        metadata=metadata,
    )
    with closing(Scratch()) as kept:
        messages: Spool[Message] = Spool(kept)
        seen: set[str] = set()
        for one in source if isinstance(source, list | tuple) else [source]:
            for message in _messages(one, chosen, normaliser, skipped):
                if message.id in seen:
                    skipped[REPEATED] += 1
                else:
                    seen.add(message.id)
                    messages.append(message, len(message.content))
        seen.clear()
        normaliser.warn_of_zone()
        normaliser.warn_of_clock()
        for done, message in enumerate(messages):
            if progress:
                progress(done, len(messages))
            yield message
        if progress:
            progress(len(messages), len(messages))


def _messages(
    source: Source, chosen: Format | None, normaliser: Normaliser, skipped: Counter[str]
) -> Iterator[Message]:
    found = False
    with ExitStack() as stack:
        scratch = stack.enter_context(closing(Scratch()))
        for document in Sources(stack, scratch, skipped).documents(source):
            with reading(document.name):
                format = detect(document, chosen)
                if format is None:
                    skipped[OTHER_FILE] += 1
                    continue
                found = True
                turns = _turns(document, format, skipped)
                yield from normaliser.messages(
                    turns, in_sequence=format.in_sequence, from_file=True
                )
    if not found:
        raise InputError(f"{name_of(source)}: holds no conversation file of a known format")


def _turns(document: Document, format: Format, skipped: Counter[str]) -> Spool[Turn]:
    turns: Spool[Turn] = Spool(document.scratch)
    for number, conversation in enumerate(format.read(document)):
        for turn in _in_session(conversation):
            turn.conversation = number
            if turn.skip:
                skipped[turn.skip] += 1
            if turn.content or turn.stamp is not None:  # a skipped turn may still tell the date
                turns.append(turn, len(turn.content))
    return turns


def _in_session(conversation: Conversation) -> Iterable[Turn]:
    """A conversation with no id is named after its opening, which a longer export repeats."""
    turns, opening = iter(conversation.turns), []
    session = conversation.session
    if session is None:
        for turn in turns:
            opening.append(turn)
            if _is_distinctive(turn.former or turn) or len(opening) == _LONGEST_OPENING:
                break
        words = _words(turn.former or turn for turn in opening) or _words(opening)
        session = "chat-" + content_id(words)
    for turn in chain(opening, turns):
        turn.session = turn.session or session
        yield turn


def _words(turns: Iterable[Turn]) -> list[tuple[str, str | None, str]]:
    return [(turn.role, turn.name, turn.content) for turn in turns if not turn.skip]


def _is_distinctive(turn: Turn) -> bool:
    said = turn.role == "user" and not turn.skip
    return said and (len(turn.content) > 20 or len(turn.content.split()) >= _GREETING_WORDS)
