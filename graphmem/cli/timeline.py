"""graphmem timeline."""

from pathlib import Path
from typing import Annotated

from typer import Option

from graphmem.cli.options import Shared
from graphmem.cli.output import say, say_json


def timeline(
    shared: Shared,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A page (.html) or a picture (.png, .svg)."),
    ] = None,
    entity: Annotated[str | None, Option(metavar="NAME", help="Only this person or thing.")] = None,
    since: Annotated[str | None, Option(metavar="TIME", help="The first day.")] = None,
    until: Annotated[str | None, Option(metavar="TIME", help="The last day.")] = None,
) -> None:
    """Draw what was true when: in the terminal, or with -o as a page to explore."""
    with shared.open() as memory:
        found = memory.timeline(user_id=shared.user_id, entity=entity, since=since, until=until)
    written = found.save(output) if output else None
    if shared.json:
        say_json(found)
    else:
        say(f"Wrote {written}" if written else str(found))


COMMANDS = [timeline]
