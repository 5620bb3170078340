"""The commands that store: ingest and load."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import complain, counted, one_line, say, say_json
from graphmem.cli.views import show_facts, show_receipt
from graphmem.errors import InputError

if TYPE_CHECKING:
    from graphmem.memory import Memory


def ingest(
    shared: Shared,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", help="Files, folders or zips; - is standard input."),
    ] = None,
    me: Annotated[
        str | None, Option(metavar="NAME", help="Which speaker of a group chat is the owner.")
    ] = None,
    at: Annotated[
        str | None, Option(metavar="TIME", help="When messages with no timestamp were said.")
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="The speakers' zone: Europe/Paris, or +01:00.")
    ] = None,
    date_order: Annotated[
        str | None, Option(metavar="ORDER", help="How to read 03/04/2023: dmy, mdy or ymd.")
    ] = None,
    format: Annotated[
        str | None, Option(metavar="NAME", help="The format, if it is detected wrongly.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show the facts that it would store, and store nothing.")
    ] = False,
) -> None:
    """Store conversations from chat exports, JSON, CSV or transcripts."""
    if not files and sys.stdin.isatty():
        raise InputError("name a file, folder or zip to ingest, or pipe one in")
    with ExitStack() as stack:
        if dry_run and not shared.exists:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            shared = replace(shared, db=str(Path(folder, "empty.db")))
        memory = stack.enter_context(shared.open(create=True))
        with _progress("Messages") as progress:
            receipt = memory.ingest(
                files or "-",
                user_id=shared.user_id,
                format=format,
                at=at,
                timezone=timezone,
                date_order=date_order,
                me=me,
                dry_run=dry_run,
                progress=progress,
            )
        advice = "" if dry_run else _advice_on_owner(memory, shared.user_id)
    if shared.json:
        say_json(receipt)
    elif dry_run:
        show_facts(receipt.facts)
        say()
        show_receipt(receipt, verb="Would add")
    else:
        show_receipt(receipt)
        if advice:
            say(one_line(advice))


def load(
    shared: Shared,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", help="CSV, JSON or JSON Lines; - is standard input."),
    ] = None,
    key: Annotated[
        str | None, Option(metavar="COLUMN", help="The rows are records, named by this column.")
    ] = None,
    as_of: Annotated[str | None, Option(metavar="TIME", help="When the records were true.")] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="The column that says when each record was true.")
    ] = None,
    events: Annotated[bool, Option("--events", help="The rows are events.")] = False,
    at: Annotated[
        str | None, Option(metavar="TIME", help="When it was said. By default, now.")
    ] = None,
    source: Annotated[
        str | None, Option(metavar="NAME", help="What the facts cite as their evidence.")
    ] = None,
    date_order: Annotated[
        str | None, Option(metavar="ORDER", help="How to read 03/04/2023: dmy, mdy or ymd.")
    ] = None,
) -> None:
    """Store facts, events or a snapshot of records from CSV, JSON or JSON Lines."""
    if not files and sys.stdin.isatty():
        raise InputError("name a file to load, or pipe one in")
    noun = "event" if events else "fact"
    with shared.open(create=True) as memory, _progress(f"{noun.title()}s") as progress:
        receipt = memory.load(
            files or "-",
            events=events,
            key=key,
            as_of=as_of,
            time=time,
            date_order=date_order,
            user_id=shared.user_id,
            at=at,
            source=source,
            progress=progress,
        )
    if shared.json:
        return say_json(receipt)
    return say(f"Added {counted(receipt.added, noun)}; {receipt.known:,} already known.")


def _advice_on_owner(memory: "Memory", user_id: str) -> str:
    from graphmem.ingest.admission import listed
    from graphmem.ingest.pipeline import profile_of
    from graphmem.ingest.turns import OWNER

    profile = profile_of(memory.store.reader(user_id))
    speakers = profile.speakers
    if len(speakers) < 2 or OWNER in speakers or profile.owner in speakers:
        return ""
    return (
        f'Several people speak ({listed(speakers)}). To ask about "I", run this again with '
        "--me NAME."
    )


@contextmanager
def _progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal; and what to do after Ctrl-C."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task = bar.add_task("Checking", total=None)
        try:
            yield lambda done, total: bar.update(
                task, description=what, completed=done, total=total
            )
        except KeyboardInterrupt:
            complain("interrupted", "what was stored is kept; run the same command to go on")
            raise typer.Exit(130) from None


COMMANDS = (ingest, load)
