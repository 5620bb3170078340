"""The commands users, sessions, messages, get and correct."""

from typing import Annotated

from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import say_json, say_table
from graphmem.cli.querying import KnownAt, Limit, Offset, Where, filters_of
from graphmem.cli.views import show_facts
from graphmem.errors import InputError


def users(shared: Shared, limit: Limit = None, offset: Offset = 0) -> None:
    """List the users that hold anything."""
    with shared.open() as memory:
        found = memory.users(limit=limit, offset=offset)
    return say_json(found) if shared.json else say_table(["user"], zip(found))


def sessions(
    shared: Shared,
    where: Where = None,
    known_at: KnownAt = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> None:
    """List a user's sessions, in the order in which they began."""
    with shared.open() as memory:
        found = memory.sessions(
            user_id=shared.user_id,
            filters=filters_of(where),
            known_at=known_at,
            limit=limit,
            offset=offset,
        )
    rows = [(s.id, s.messages, s.first_at.date(), s.last_at.date()) for s in found]
    return (
        say_json(found) if shared.json else say_table(("session", "messages", "from", "to"), rows)
    )


def messages(
    shared: Shared,
    where: Where = None,
    known_at: KnownAt = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> None:
    """List a user's messages in time order."""
    with shared.open() as memory:
        found = memory.messages(
            user_id=shared.user_id,
            filters=filters_of(where),
            known_at=known_at,
            limit=limit,
            offset=offset,
        )
    rows = [
        (m.id, f"{m.said_at:%Y-%m-%d %H:%M}", m.session_id, m.speaker, m.content) for m in found
    ]
    header = ("id", "said", "session", "speaker", "text")
    return say_json(found) if shared.json else say_table(header, rows)


def get(
    shared: Shared, id: Annotated[str, Argument(metavar="ID", help="As a listing shows it.")]
) -> None:
    """Print a message, fact, event or entity as JSON."""
    with shared.open() as memory:
        found = memory.get(id, user_id=shared.user_id)
    if found is None:
        raise InputError(f"user {shared.user_id!r} has nothing with the id {id!r}")
    say_json(found)


def correct(
    shared: Shared,
    fact: Annotated[str, Argument(metavar="FACT_ID", help="As `facts` shows it.")],
    object: Annotated[str | None, Option(metavar="VALUE", help="The right value.")] = None,
    valid_from: Annotated[str | None, Option(metavar="TIME", help="When it began.")] = None,
    valid_to: Annotated[str | None, Option(metavar="TIME", help="When it ended.")] = None,
) -> None:
    """Give a fact another value or other dates. `undo` takes that back."""
    with shared.open() as memory:
        right = memory.correct(
            fact, user_id=shared.user_id, object=object, valid_from=valid_from, valid_to=valid_to
        )
    return say_json(right) if shared.json else show_facts([right])


COMMANDS = (users, sessions, messages, get, correct)
