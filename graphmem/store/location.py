"""Choosing the store that a path or a URI names."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from graphmem.errors import InputError
from graphmem.settings import settings
from graphmem.store.interface import Store

_URI = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")


def default_location() -> str:
    chosen = settings().db or os.environ.get("NEO4J_URI")
    return chosen or str(user_data_path("graphmem") / "memory.db")


def is_uri(location: str | os.PathLike[str]) -> bool:
    return isinstance(location, str) and _URI.match(location) is not None


def open_store(
    location: str | os.PathLike[str] | None,
    *,
    auth: tuple[str, str] | None = None,
    database: str | None = None,
) -> Store:
    if location is None:
        location = default_location()
    if not isinstance(location, str | os.PathLike) or not os.fspath(location):
        raise InputError(f"a memory is opened with a path or a neo4j:// URI, not {location!r}")
    if is_uri(location):
        from graphmem.store.neo4j import Neo4jStore

        return Neo4jStore(str(location), auth=auth, database=database)
    if auth or database:
        raise InputError(f"auth= and database= are for Neo4j, but {location} is a path")
    from graphmem.store.embedded import EmbeddedStore

    return EmbeddedStore(Path(location).expanduser())
