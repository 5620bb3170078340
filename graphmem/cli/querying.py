"""The commands that only read: ask, recall, facts, history, events, entities and cypher."""

import json
import sys
from contextlib import suppress
from typing import Annotated, Any

from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import say, say_json, say_table
from graphmem.cli.views import show_events, show_explanation, show_facts, show_history
from graphmem.errors import InputError

Words = Annotated[list[str], Argument(metavar="QUESTION", help="In plain English.")]
Budget = Annotated[int, Option(metavar="TOKENS", help="The most tokens that the context may hold.")]
Explain = Annotated[bool, Option("--explain", help="Show the plan, the Cypher and the evidence.")]
Where = Annotated[
    list[str] | None,
    Option("--filter", metavar="NAME=VALUE", help="Go only by such messages. Can be repeated."),
]
KnownAt = Annotated[
    str | None, Option(metavar="TIME", help="Go only by what had been said by then.")
]
Limit = Annotated[int | None, Option(metavar="N", help="List at most this many.")]
Offset = Annotated[int, Option(metavar="N", help="Leave out the first so many.")]


def filters_of(pairs: list[str] | None) -> dict[str, Any]:
    """A shell has no types, so 7 stands for both the number and the text."""
    filters: dict[str, Any] = {}
    for pair in pairs or ():
        name, equals, text = pair.partition("=")
        if not name or not equals:
            raise InputError(f"--filter is {pair!r}; write it as NAME=VALUE")
        if name in ("since", "until"):
            filters[name] = text
            continue
        filters.setdefault(name, []).append(text)
        with suppress(ValueError):
            filters[name].append(json.loads(text))
    return filters


def ask(
    shared: Shared,
    question: Words,
    explain: Explain = False,
    budget: Budget = 2000,
    known_at: KnownAt = None,
    where: Where = None,
    min_confidence: Annotated[
        float | None, Option(metavar="P", help="Decline what is less likely than this to be right.")
    ] = None,
) -> None:
    """Answer a question, or decline."""
    with shared.open() as memory:
        text = " ".join(question)
        answer = memory.ask(
            text,
            user_id=shared.user_id,
            now=shared.now,
            budget=budget,
            known_at=known_at,
            filters=filters_of(where),
            min_confidence=min_confidence,
        )
    if shared.json:
        return say_json(answer)
    say(answer.text)
    return show_explanation(answer) if explain else None


def recall(
    shared: Shared,
    question: Words,
    budget: Budget = 2000,
    known_at: KnownAt = None,
    where: Where = None,
    quotes_only: Annotated[bool, Option("--quotes-only", help="Print only what was said.")] = False,
) -> None:
    """Print what bears on a request, as context for a prompt."""
    with shared.open() as memory:
        text = " ".join(question)
        context = memory.recall(
            text,
            user_id=shared.user_id,
            now=shared.now,
            budget=budget,
            known_at=known_at,
            quotes_only=quotes_only,
            filters=filters_of(where),
        )
    return say_json(context) if shared.json else say(context.text)


def facts(
    shared: Shared,
    subject: Annotated[str | None, Option(metavar="NAME", help='A name, or "me".')] = None,
    predicate: Annotated[str | None, Option(metavar="NAME", help="Such as lives_in.")] = None,
    as_of: Annotated[str | None, Option(metavar="TIME", help="What was true then.")] = None,
    known_at: KnownAt = None,
    everything: Annotated[
        bool, Option("--everything", help="Also past facts, plans, denials and corrected claims.")
    ] = False,
    where: Where = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> None:
    """List what is true now, or was at some time."""
    with shared.open() as memory:
        found = memory.facts(
            user_id=shared.user_id,
            subject=subject,
            predicate=predicate,
            as_of=as_of or (None if everything or known_at else shared.now),
            known_at=known_at,
            everything=everything,
            filters=filters_of(where),
            limit=limit,
            offset=offset,
        )
    return say_json(found) if shared.json else show_facts(found)


def history(
    shared: Shared,
    subject: Annotated[str, Argument(metavar="SUBJECT", help='A name, or "me".')],
    predicate: Annotated[str, Argument(metavar="PREDICATE", help="Such as lives_in.")],
    known_at: KnownAt = None,
    where: Where = None,
) -> None:
    """Show how one thing changed: its intervals and transitions."""
    with shared.open() as memory:
        found = memory.history(
            subject, predicate, user_id=shared.user_id, known_at=known_at, filters=filters_of(where)
        )
    return say_json(found) if shared.json else show_history(found)


def events(
    shared: Shared,
    entity: Annotated[str | None, Option(metavar="NAME", help="Who or what took part.")] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="The first day.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="The last day.")] = None,
    known_at: KnownAt = None,
    where: Where = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> None:
    """List what happened or was planned, in time order."""
    with shared.open() as memory:
        found = memory.events(
            user_id=shared.user_id,
            entity=entity,
            since=since,
            until=until,
            known_at=known_at,
            filters=filters_of(where),
            limit=limit,
            offset=offset,
        )
    return say_json(found) if shared.json else show_events(found)


def entities(
    shared: Shared,
    where: Where = None,
    known_at: KnownAt = None,
    limit: Limit = None,
    offset: Offset = 0,
) -> None:
    """List the people, places and things, with their other names."""
    with shared.open() as memory:
        found = memory.entities(
            user_id=shared.user_id,
            known_at=known_at,
            filters=filters_of(where),
            limit=limit,
            offset=offset,
        )
    if shared.json:
        return say_json(found)
    rows = [(e.name, e.type, ", ".join((*e.aliases, *e.nouns)), e.id) for e in found]
    return say_table(("name", "type", "also", "id"), rows) if rows else say("No entities.")


def cypher(
    shared: Shared,
    query: Annotated[str, Argument(metavar="QUERY", help="One statement; - is standard input.")],
    param: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A parameter, as JSON or plain text. Can be repeated."),
    ] = None,
) -> None:
    """Run a read-only Cypher query on the graph."""
    params = dict(map(_parameter, param or ()))
    with shared.open() as memory:
        text = sys.stdin.read() if query == "-" else query
        rows = memory.cypher(text, params, user_id=shared.user_id)
    if shared.json:
        return say_json(rows)
    cells = [[_cell(value) for value in row.values()] for row in rows]
    return say_table(list(rows[0]), cells) if rows else say("No rows.")


def _parameter(pair: str) -> tuple[str, Any]:
    name, equals, text = pair.partition("=")
    if not name or not equals:
        raise InputError(f"--param is {pair!r}; write it as NAME=VALUE")
    try:
        return name, json.loads(text)
    except ValueError:
        return name, text


def _cell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


COMMANDS = (ask, recall, facts, history, events, entities, cypher)
