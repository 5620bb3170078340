"""Bringing a database to the schema that this version of graphmem uses."""

import re
from functools import partial

from graphmem.errors import StoreError
from graphmem.resources import cypher
from graphmem.store.neo4j.connection import Connection, Run, statement

VERSION = 1  # cypher/schema/neo4j_N.cypher takes a database from version N - 1 to N
_AWAIT_SECONDS = 600


def migrate(connection: Connection) -> None:
    stored = stored_version(connection)
    if stored > VERSION:
        raise StoreError(
            f"the memory at {connection.address.shown} has schema version {stored}, and this "
            f"graphmem knows only up to {VERSION}; upgrade graphmem"
        )
    for version in range(stored + 1, VERSION + 1):
        for text in statements(version):
            connection.define(text)
        for name in _index_states(connection):
            connection.read("CALL db.awaitIndex($name, $wait)", name=name, wait=_AWAIT_SECONDS)
        connection.write(partial(_set_version, version=version))


def stored_version(connection: Connection) -> int:
    return max((row["version"] for row in connection.read(statement("schema_version"))), default=0)


def statements(version: int) -> list[str]:
    text = re.sub(r"(?m)^//.*$", "", cypher(f"schema/neo4j_{version}"))
    return [part.strip() for part in text.split(";") if part.strip()]


def index_problems(connection: Connection) -> list[str]:
    states = _index_states(connection)
    return [
        f"the index {name} is {states.get(name, 'missing').lower()}; "
        f"create it as cypher/schema/neo4j_{version}.cypher does"
        for version in range(1, VERSION + 1)
        for name in _index_names(version)
        if states.get(name) != "ONLINE"
    ]


def _index_names(version: int) -> list[str]:
    return re.findall(r"(\w+) IF NOT EXISTS", " ".join(statements(version)))


def _index_states(connection: Connection) -> dict[str, str]:
    return {row["name"]: row["state"] for row in connection.read(statement("indexes"))}


def _set_version(run: Run, *, version: int) -> None:
    run(statement("set_schema_version"), version=version)
