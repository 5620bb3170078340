"""The commands that query the graph with no English: follow, query, paths and changes."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import one_line, say, say_json
from graphmem.cli.querying import Explain, KnownAt
from graphmem.cli.views import show_explanation, show_path

if TYPE_CHECKING:
    from graphmem.model.results import Answer

AsOf = Annotated[str | None, Option(metavar="TIME", help="A year, a month, a day or a moment.")]
Name = Annotated[str, Argument(metavar="NAME", help="An entity's name or id.")]


def follow(
    shared: Shared,
    start: Name,
    path: Annotated[list[str], Argument(metavar="PREDICATE...", help="^owner goes backwards.")],
    as_of: AsOf = None,
    known_at: KnownAt = None,
    explain: Explain = False,
) -> None:
    """Follow predicates from an entity."""
    with shared.open() as memory:
        answer = memory.follow(
            start, path, user_id=shared.user_id, as_of=as_of or shared.now, known_at=known_at
        )
    _show(answer, shared, explain=explain)


def query(
    shared: Shared,
    plan: Annotated[str, Argument(metavar="PLAN", help="JSON, a file of it, or - for stdin.")],
    as_of: AsOf = None,
    known_at: KnownAt = None,
    explain: Explain = False,
) -> None:
    """Run a plan of the query algebra."""
    from graphmem.ingest.decoding import as_text

    if not plan.lstrip().startswith("{"):
        content = sys.stdin.buffer.read() if plan == "-" else Path(plan).read_bytes()
        plan = as_text(io.BytesIO(content), plan).read()
    with shared.open() as memory:
        answer = memory.query(
            plan, user_id=shared.user_id, as_of=as_of, known_at=known_at, now=shared.now
        )
    _show(answer, shared, explain=explain)


def paths(
    shared: Shared,
    start: Name,
    end: Name,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    max_hops: Annotated[int, Option(metavar="N", help="The most facts in one path.")] = 4,
    limit: Annotated[int, Option(metavar="N", help="The most paths.")] = 20,
) -> None:
    """Show how two entities are connected, the shortest way first."""
    with shared.open() as memory:
        found = memory.paths(
            start,
            end,
            user_id=shared.user_id,
            as_of=as_of or shared.now,
            known_at=known_at,
            max_hops=max_hops,
            limit=limit,
        )
    if shared.json:
        return say_json(found)
    for path in found:
        show_path(path)
    return None if found else say("No path.")


def changes(
    shared: Shared,
    since: Annotated[str | None, Option(metavar="TIME", help="The first day or month.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="The last day or month.")] = None,
    entity: Annotated[str | None, Option(metavar="NAME", help="Only what concerns it.")] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
) -> None:
    """List what began, ended or changed."""
    with shared.open() as memory:
        found = memory.changes(
            user_id=shared.user_id,
            since=since,
            until=until,
            entity=entity,
            as_of=as_of or shared.now,
            known_at=known_at,
        )
    if shared.json:
        return say_json(found)
    return say("\n".join(map(one_line, found)) or "No changes.")


def _show(answer: "Answer", shared: Shared, *, explain: bool) -> None:
    if shared.json:
        return say_json(answer)
    say(answer.text)
    return show_explanation(answer) if explain else None


COMMANDS = (follow, query, paths, changes)
