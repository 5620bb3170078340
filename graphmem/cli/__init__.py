"""The command line. Each module holds a group of commands, and lists them in COMMANDS."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from graphmem.cli import agent, demo, editing, ingesting, querying, timeline, traversing, upkeep
from graphmem.cli.options import Command, with_shared_options
from graphmem.cli.output import complain, prepare_streams, show_warning
from graphmem.cli.signals import closing_on_signals
from graphmem.errors import GraphmemError, GraphmemWarning

GROUPS: dict[str, Sequence[Command]] = {
    "Start here": demo.COMMANDS,
    "Store": ingesting.COMMANDS,
    "Look up": [*querying.COMMANDS, *traversing.COMMANDS, *timeline.COMMANDS],
    "Correct": editing.COMMANDS,
    "Agents": agent.COMMANDS,
    "Maintain": upkeep.COMMANDS,
}

_SHARED = ("--db", "--user", "--now", "--json", "--llm")

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _title, _commands in GROUPS.items():
    for _command in _commands:
        _name = _command.__name__.rstrip("_")
        app.command(_name, rich_help_panel=_title)(with_shared_options(_command))


@app.callback(invoke_without_command=True)
def _graphmem(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A memory with a sense of time: conversations in, computed answers out."""
    if version:
        from importlib import metadata

        print(f"graphmem {metadata.version('graphmem')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Loading the models makes many objects that live to the end. Searching them for cycles again
    # and again, and once more at exit, took an eighth of a whole `graphmem ask`.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    prepare_streams()
    with closing_on_signals(), warnings.catch_warnings():
        warnings.simplefilter("default", GraphmemWarning)
        warnings.showwarning = show_warning
        sys.exit(_run(arguments))


def _run(arguments: Sequence[str] | None) -> int:
    try:
        status = app(arguments, prog_name="graphmem", standalone_mode=False)
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except BrokenPipeError:  # as in `graphmem facts | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except typer.Abort:
        complain("error", "cancelled")
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "graphmem")
        is_early = command == "graphmem" and getattr(error, "option_name", "") in _SHARED
        hint = "; give it after the command" * is_early
        complain("error", f"{error.format_message()}{hint} (see `{command} --help`)")
        return error.exit_code
    except Exception as error:
        if os.environ.get("GRAPHMEM_DEBUG"):
            raise
        complain("error", _describe(error))
    return 1


def _describe(error: Exception) -> str:
    if isinstance(error, GraphmemError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"unexpected {type(error).__name__}: {error} (GRAPHMEM_DEBUG=1 shows where)"
