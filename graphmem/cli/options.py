"""The options that every command takes.

A command is a function whose first parameter is a `Shared`; the rest are its own options.
"""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphmem.errors import StoreError

if TYPE_CHECKING:
    from graphmem.memory import Memory

Command = Callable[..., None]


def _option(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Shared options")


@dataclass(frozen=True)
class Shared:
    db: Annotated[
        str | None,
        _option(
            "--db",
            "PATH|URI",
            "The memory: a file or a Neo4j URI. By default GRAPHMEM_DB, else NEO4J_URI, else a "
            "file in your data folder.",
        ),
    ] = None
    user: Annotated[
        str | None, _option("--user", "ID", "Whose memory. By default GRAPHMEM_USER.")
    ] = None
    now: Annotated[
        str | None, _option("--now", "TIME", "The time that a question is asked at (ISO 8601).")
    ] = None
    json: Annotated[bool, _option("--json", None, "Print the result as JSON.")] = False
    llm: Annotated[
        str | None, _option("--llm", "MODEL", "Use this model of an OpenAI-compatible endpoint.")
    ] = None

    @property
    def named_user(self) -> str | None:
        """For commands that act on every user unless one is named."""
        return self.user if self.user is not None else os.environ.get("GRAPHMEM_USER") or None

    @property
    def user_id(self) -> str:
        from graphmem.settings import settings

        return self.user if self.user is not None else settings().user

    @property
    def location(self) -> str:
        from graphmem.store.location import default_location

        return self.db if self.db is not None else default_location()

    @property
    def exists(self) -> bool:
        from graphmem.store.location import is_uri

        return is_uri(self.location) or os.path.lexists(os.path.expanduser(self.location))  # noqa: PTH111

    @contextmanager
    def open(self, *, create: bool = False) -> Iterator["Memory"]:
        """A mistyped path must not pass for an empty memory, so only writers create one."""
        is_new = not self.exists
        if is_new and not create:
            raise StoreError(
                f"there is no memory at {self.location}; check --db, or make one with "
                "`graphmem ingest`"
            )
        from graphmem.memory import Memory

        is_unused = False
        try:
            with Memory(self.location, llm=self.llm) as memory:
                try:
                    yield memory
                except BaseException:
                    is_unused = is_new and not memory.store.tenants()
                    raise
        finally:
            path = Path(self.location).expanduser() if is_unused else None
            if path and not Path(f"{path}-wal").exists():  # or another process has it open
                path.unlink(missing_ok=True)


def with_shared_options(command: Command) -> Command:
    """`command` as typer needs it, with a parameter for each shared option not its own."""
    _, *own = inspect.signature(command, eval_str=True).parameters.values()
    taken = {p.name for p in own}
    shared = {n: p for n, p in inspect.signature(Shared).parameters.items() if n not in taken}
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    def run(**options: Any) -> None:
        command(Shared(**{name: options.pop(name) for name in shared}), **options)

    run.__doc__ = command.__doc__
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return run
