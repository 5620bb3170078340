"""What ingest and search agree on: passage ids, and the terms that mark a kind of passage.

A marker starts with "0x" and a letter past "f", so that no word or number is mistaken for one.
"""

from collections.abc import Iterable
from datetime import date

from graphmem.model.message import Passage

INSTRUCTION = "0xinstruction"  # "Always answer in French."
PREFERENCE = "0xpreference"  # "I prefer aisle seats."
_BULK = "0xl"
_STANDING = "0xs"
_MONTH = "0xm"


def passage_id(message_id: str, index: int) -> str:
    """Predictable, so that the opening of a long message can be fetched without the rest."""
    return f"{message_id}-{index}"


def in_bulk(terms: Iterable[str]) -> list[str]:
    """The terms as long assistant prose and code hold them.

    Such text is nine tenths of a chat with an assistant. Under terms of its own, it can neither
    crowd what people said out of a search nor make their words look common.
    """
    return [_BULK + term for term in terms]


def in_standing(terms: Iterable[str]) -> list[str]:
    """A second copy of an instruction's or a preference's terms, to search among those alone."""
    return [_STANDING + term for term in terms]


def is_bulk(passage: Passage) -> bool:
    return not passage.sentences


def month_marker(day: date) -> str:
    """The term of every passage that speaks of a date in this month."""
    return f"{_MONTH}{day.year:04d}{day.month:02d}"
