"""The commands that maintain a memory: export, import, backup, restore, rebuild and doctor."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from graphmem.cli.options import Shared
from graphmem.cli.output import counted, one_line, say, say_json
from graphmem.cli.views import show_receipt
from graphmem.errors import InputError


def export(
    shared: Shared,
    file: Annotated[str, Argument(metavar="FILE", help="- is standard output.")] = "-",
    output: Annotated[
        str | None, Option("--output", "-o", metavar="FILE", help="The same as FILE.")
    ] = None,
) -> None:
    """Write one user's memory, or every user's, as JSON Lines."""
    file = output or file
    with shared.open() as memory, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.jsonl") if file == "-" else Path(file)
        if path.resolve() == Path(shared.location).expanduser().resolve():
            raise InputError(f"{file} is the memory itself; export to another file")
        messages = memory.export(path, user_id=shared.named_user)
        if file == "-":
            with path.open("rb") as written:
                shutil.copyfileobj(written, sys.stdout.buffer)
        elif shared.json:
            say_json({"messages": messages})
        else:
            say(f"Wrote {counted(messages, 'message')} to {file}.")


def import_(
    shared: Shared, file: Annotated[str, Argument(metavar="FILE", help="- is standard input.")]
) -> None:
    """Add what `export` wrote."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "standard input") if file == "-" else Path(file)
        if file == "-":
            with path.open("wb") as copy:
                shutil.copyfileobj(sys.stdin.buffer, copy)
        elif not path.exists():
            raise InputError(f"{file}: no such file")
        with shared.open(create=True) as memory:
            receipt = memory.import_(path, user_id=shared.named_user)
    return say_json(receipt) if shared.json else show_receipt(receipt)


def backup(
    shared: Shared, file: Annotated[Path, Argument(metavar="FILE", help="A new file.")]
) -> None:
    """Copy the whole memory to a file, even while others write to it."""
    _refuse_user(shared, "export")
    with shared.open() as memory:
        messages = memory.backup(file)
    if shared.json:
        return say_json({"messages": messages})
    return say(f"Backed up {counted(messages, 'message')} to {file}.")


def restore(
    shared: Shared,
    file: Annotated[Path, Argument(metavar="FILE", help="What `backup` wrote.")],
    replace: Annotated[
        bool, Option("--replace", help="Erase all that the memory holds now.")
    ] = False,
) -> None:
    """Make the memory what it was when a backup was made."""
    _refuse_user(shared, "import")
    with shared.open(create=True) as memory:
        messages = memory.restore(file, replace=replace)
    if shared.json:
        return say_json({"messages": messages})
    return say(f"Restored {counted(messages, 'message')} from {file}.")


def _refuse_user(shared: Shared, instead: str) -> None:
    if shared.user is not None:
        raise InputError(f"a backup holds every user; for one user, use {instead}")


def rebuild(shared: Shared) -> None:
    """Derive the graph again from the messages, with today's rules and ontology."""
    with shared.open() as memory:
        messages = memory.rebuild(user_id=shared.named_user)
    if shared.json:
        return say_json({"messages": messages})
    return say(f"Rebuilt the graph from {counted(messages, 'message')}.")


def doctor(shared: Shared) -> None:
    """Check the models, the store and the graph."""
    with tempfile.TemporaryDirectory() as folder:
        # Before the first ingest there are still the models to check.
        is_new = shared.db is None and not shared.exists
        patient = Shared(db=str(Path(folder, "empty.db"))) if is_new else shared
        with patient.open(create=is_new) as memory:
            checkup = memory.doctor(user_id=shared.named_user)
    if shared.json:
        say_json(checkup)
    else:
        for verdict, findings in (("ok", checkup.passed), ("PROBLEM", checkup.problems)):
            for finding in findings:
                say(f"{verdict:8} {one_line(finding)}")
        if is_new:
            say(f"There is no memory at {shared.location} yet, so an empty one was checked.")
    if not checkup.ok:
        raise typer.Exit(1)


COMMANDS = (export, import_, backup, restore, rebuild, doctor)
