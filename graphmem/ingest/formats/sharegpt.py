"""ShareGPT: scraped chats, which keep HTML and branch counters and are split when long."""

import re
from collections.abc import Iterator
from itertools import islice

from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    Conversation,
    Format,
    PlainText,
    as_list,
    as_object,
    dated,
    numbered,
    optional_list,
    optional_object,
)
from graphmem.ingest.formats.messages import session_of
from graphmem.ingest.turns import NO_TEXT, Turn, clean, first_of, read_turn, stamp_of

# "2 / 2Today is", but not "1 / 2 cup of flour".
_BRANCH_COUNTER = re.compile(r"\A\d{1,2} / \d{1,2}(?=[^\d .,]| [A-Z])")
_MARKUP = re.compile(r"<(?:div|p)[ >].*</(?:div|p)>", re.S)


def _recognises(document: Document) -> bool:
    return any(
        {"from", "value"} <= optional_object(turn).keys()
        for record in document.samples
        for turn in islice(optional_list(record.get("conversations")), 1)
    )


def _read(document: Document) -> Iterator[Conversation]:
    turns: list[Turn] = []
    session = None
    for record, place in document.records():
        fields = as_object(record, place, "a conversation")
        name = session_of(fields, place)
        # The later parts of chat "x_0" are called "x_N", after the N turns before them.
        if not (session and name == f"{session.removesuffix('_0')}_{len(turns)}"):
            yield Conversation(turns, session)
            turns, session = [], name
        listed = numbered(as_list(first_of(fields, "list"), place, '"conversations"'), place)
        turns += dated((_tidied(read_turn(*item)) for item in listed), stamp_of(fields))
    yield Conversation(turns, session)


def _tidied(turn: Turn) -> Turn:
    text = _BRANCH_COUNTER.sub("", turn.content)
    if turn.role == "assistant" and _MARKUP.fullmatch(text):
        text = PlainText.of(text)
    turn.content = clean(text)
    turn.skip = turn.skip or ("" if turn.content else NO_TEXT)
    return turn


FORMAT = Format(("sharegpt",), _recognises, _read)
