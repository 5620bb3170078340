"""Whether an answer rests on words that were later taken back."""

import re
from datetime import timedelta
from functools import cache

from graphmem.model.graph import Event, Evidence, Fact
from graphmem.model.message import Message, in_session
from graphmem.model.record import from_message
from graphmem.model.results import Answer
from graphmem.query.scope import Scope
from graphmem.resources import data

_SOON = timedelta(hours=1)


def was_corrected(answer: Answer, scope: Scope) -> bool:
    """Whether it was read from a sentence whose claim has been corrected or retracted."""
    for evidence in answer.evidence[:1]:
        told = [
            record
            for record in _drawn_from(evidence.message_id, scope)
            for said in record.evidence
            if said.message_id == evidence.message_id
            and (said.quote in evidence.quote or evidence.quote in said.quote)
        ]
        corrected = [record for record in told if record.status == "corrected"]
        names = {record.object.casefold() for record in corrected if isinstance(record, Fact)}
        events = (record for record in corrected if isinstance(record, Event))
        names |= {
            p.name for event in events for p in event.participants if re.search(r"\d", p.name)
        }
        if corrected and (len(corrected) == len(told) or answer.when is not None):
            return True
        if any(name in value.casefold() for name in names for value in answer.values):
            return True
    return False


def unread_correction(answer: Answer, scope: Scope) -> Evidence | None:
    """A "sorry, I meant ..." straight after its evidence, which changed nothing in the graph."""
    cited = {evidence.message_id for evidence in answer.evidence}
    if len(cited) != 1:
        return None
    for message in scope.reader.get(Message, cited).values():
        tag = in_session(message.session_id)
        for later in scope.reader.range(Message, tag, start=message.order(), limit=3):
            is_own = later.id != message.id and later.speaker == message.speaker
            is_soon = later.said_at - message.said_at < _SOON
            if is_own and is_soon and _correcting().search(later.content[:120]):
                records = (*_drawn_from(message.id, scope), *_drawn_from(later.id, scope))
                if all(record.status != "corrected" for record in records):
                    return Evidence.of(later, later.content[:300])
    return None


def _drawn_from(message_id: str, scope: Scope) -> list[Fact | Event]:
    tags = [from_message(message_id)]
    return [*scope.reader.find(Fact, tags), *scope.reader.find(Event, tags)]


@cache
def _correcting() -> re.Pattern[str]:
    return re.compile("|".join(data("lexicon")["correcting"]), re.IGNORECASE)
