"""Whether words were later taken back."""

from graphmem.language.changes import clauses_of
from graphmem.model.graph import Event, Evidence, Fact, corrected_in
from graphmem.model.message import Message, in_session
from graphmem.model.record import from_message
from graphmem.query.scope import Scope
from graphmem.query.staleness import SOON


def was_withdrawn(said: Evidence, value: str, scope: Scope) -> bool:
    """Whether a sentence, or the value that is taken from it, was corrected or retracted."""
    if not _drawn(corrected_in(said.message_id), scope):
        return _is_followed_by_correction(said.message_id, scope)
    told = [
        record
        for record in _drawn(from_message(said.message_id), scope)
        for each in record.evidence
        if each.message_id == said.message_id
        and (each.quote in said.quote or said.quote in each.quote)
    ]
    corrected = [record for record in told if record.status == "corrected"]
    return any(
        len(corrected) == len(told)
        or isinstance(record, Event)
        or record.object.casefold() in value.casefold()
        for record in corrected
    )


def _is_followed_by_correction(message_id: str, scope: Scope) -> bool:
    """A "sorry, I meant ..." straight after it, which changed nothing in the graph."""
    return any(
        later.speaker == message.speaker
        and later.said_at - message.said_at < SOON
        and any(clause.corrects for clause in clauses_of(later.content[:120]))
        for message in scope.reader.get(Message, [message_id]).values()
        for later in scope.reader.range(
            Message, in_session(message.session_id), start=message.order(), limit=3
        )[1:]
    )


def _drawn(tag: str, scope: Scope) -> list[Fact | Event]:
    return [*scope.reader.find(Fact, [tag]), *scope.reader.find(Event, [tag])]
