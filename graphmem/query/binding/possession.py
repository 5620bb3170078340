"""Whose thing a question means. Things of one name share an entity, so only the words can say."""

import re

from graphmem.model.graph import Event, Fact

_OWN = re.compile(r"\b(?:my|our) ([a-z]+)\b(?!['’]s)")
_ANOTHERS = r"\b(?:(?i:my|our) [a-z]+|(?!(?:It|That|What|There|Here)\b)[A-Z]\w+)['’]s"


def own_things(text: str) -> list[str]:
    """The nouns that the speaker calls their own: "car", in "when did my car break down?"."""
    return _OWN.findall(text.lower())


def is_anothers(noun: str, record: Fact | Event) -> bool:
    """Whether each telling has the thing only as someone else's: "my wife's car broke down"."""
    if not isinstance(record, Event) or record.subject != noun:
        return False
    return all(
        re.search(rf"{_ANOTHERS} {noun}\b", told.quote) and noun not in own_things(told.quote)
        for told in record.evidence
    )
