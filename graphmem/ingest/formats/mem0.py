"""Mem0's get_all: facts with no subject ("Lives in Leeds"), which become what their user said."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from graphmem.errors import InputError
from graphmem.ingest.document import Document
from graphmem.ingest.formats.base import (
    Conversation,
    Format,
    as_list,
    as_object,
    optional_list,
    optional_object,
)
from graphmem.ingest.turns import Turn, clean, plain_key, spoken, text_of
from graphmem.resources import data, words

RELATION = "undated Mem0 relation"

_USER = re.compile(r"(?:the )?user(['’]s)? ", re.I)
_JOINED_VERB = re.compile(r"(\band |\bbut |, )((?:\w+ly |also |now )?)([a-z'’]+)\b")
_POSSESSIVE = re.compile(r"\b(?:[Tt]he )?[Uu]ser['’]s\b")


def _recognises(document: Document) -> bool:
    return any(
        record.get("results") == []
        or isinstance(record.get("memory"), str)
        or any("memory" in optional_object(m) for m in islice(optional_list(_listed(record)), 5))
        for record in document.samples
    )


def _listed(record: dict[str, Any]) -> Any:
    return record.get("results", record.get("memories"))


def _read(document: Document) -> Iterator[Conversation]:
    yield Conversation(_turns(document), "mem0")


def _turns(document: Document) -> Iterator[Turn]:
    several = (
        len({plain_key(str(m.get("userid") or "")) for m, _ in _memories(document)} - {""}) > 1
    )
    for memory, place in _memories(document):
        if "memory" not in memory:
            raise InputError(f'{place}: a Mem0 record needs a "memory"')
        by_agent = memory.get("role") == "assistant" or (
            memory.get("agentid") and not memory.get("userid")
        )
        text = clean(text_of(memory["memory"], place))
        yield spoken(
            place,
            text if by_agent else first_person(text),
            role="assistant" if by_agent else "user",
            name=memory.get("userid") if several and not by_agent else None,
            # An update replaces the text but keeps the first time.
            stamp=memory.get("updatedat") or memory.get("createdat"),
            session=memory.get("runid"),
        )
    for record, place in document.records():
        for _ in optional_list(optional_object(record).get("relations")):
            yield Turn(place, skip=RELATION)


def _memories(document: Document) -> Iterator[tuple[dict[str, Any], str]]:
    for record, place in document.records():
        fields = as_object(record, place, "a memory")
        if _listed(fields) is None:
            yield fields, place
            continue
        for number, item in enumerate(as_list(_listed(fields), place, '"results"'), 1):
            where = f"{place}, memory {number}"
            yield as_object(item, where, "a memory"), where


def first_person(note: str) -> str:
    """A note as its user would say it. One with a subject of its own stays as it is."""
    subject = _USER.match(note)
    rest = _POSSESSIVE.sub("my", note[subject.end() :] if subject else note)
    tokens = rest.split(" ")
    at = next((n for n, token in enumerate(tokens) if not _is_adverb(token.lower())), 0)
    word, lowered = tokens[at].lower(), rest[:1].lower() + rest[1:]
    following = tokens[at + 1] if at + 1 < len(tokens) else ""
    if subject and subject[1]:
        return _sentence(f"My {rest}")
    if subject or (_is_verb(word) and following not in words("notes", "copulas")):
        tokens[0], tokens[at] = tokens[0].lower(), _conjugated(word)
        return _sentence("I " + _JOINED_VERB.sub(_joined, " ".join(tokens)))
    if word.rstrip(",.") in words("notes", "states") or _is_progressive(word, rest):
        return _sentence(f"I am {lowered}")
    if re.sub(r"['’]s$", "", word) in words("notes", "belongings"):
        return _sentence(f"My {lowered}")
    return note


def _is_adverb(word: str) -> bool:
    return word in words("notes", "adverbs")


def _is_verb(word: str) -> bool:
    past = len(word) > 4 and word.endswith("ed") and word not in words("notes", "states")
    return past or word in words("notes", "unchanging") or _is_present(word)


def _is_present(word: str) -> bool:
    base = _conjugated(word)
    return base != word and (base in words("notes", "verbs") or word.replace("’", "'") in _forms())


def _is_progressive(word: str, note: str) -> bool:
    has_own_verb = words("notes", "copulas") & set(note.split(" ")[:5])
    return len(word) > 5 and word.endswith("ing") and not has_own_verb


def _forms() -> dict[str, str]:
    forms: dict[str, str] = data("notes")["first_person"]
    return forms


def _conjugated(verb: str) -> str:
    if form := _forms().get(verb.replace("’", "'")):
        return form
    if not verb.endswith("s") or verb.endswith("ss") or verb in words("notes", "unchanging"):
        return verb
    if verb.endswith("ies") and len(verb) > 4:
        return verb[:-3] + "y"
    return verb[:-2] if verb.endswith(("ches", "shes", "sses", "xes", "oes")) else verb[:-1]


def _joined(match: re.Match[str]) -> str:
    """The verb in "and works at Acme", but not the noun in "books and plays"."""
    ends = not match.string.startswith(" ", match.end())
    if ends or not _is_present(match[3]):
        return match[0]
    return match[1] + match[2] + _conjugated(match[3])


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


FORMAT = Format(("mem0",), _recognises, _read)
