"""Bringing a database to the schema that this version of graphmem uses."""

import re

from graphmem.errors import StoreError
from graphmem.resources import cypher
from graphmem.store.neo4j.connection import Connection, statement

VERSION = 2  # it has the indexes of version 1, and differs in the records that it derives
_AWAIT_SECONDS = 600


def migrate(connection: Connection) -> None:
    stored = stored_version(connection)
    if stored > VERSION:
        raise StoreError(
            f"the memory at {connection.address.shown} has schema version {stored}, and this "
            f"graphmem knows only up to {VERSION}; upgrade graphmem"
        )
    if not stored:
        for text in statements():
            connection.define(text)
        for name in _index_states(connection):
            connection.read("CALL db.awaitIndex($name, $wait)", name=name, wait=_AWAIT_SECONDS)
        mark_current(connection)


def mark_current(connection: Connection) -> None:
    connection.write(lambda run: run(statement("set_schema_version"), version=VERSION))


def stored_version(connection: Connection) -> int:
    return max((row["version"] for row in connection.read(statement("schema_version"))), default=0)


def statements() -> list[str]:
    text = re.sub(r"(?m)^//.*$", "", cypher("schema/neo4j_1"))
    return [part.strip() for part in text.split(";") if part.strip()]


def index_problems(connection: Connection) -> list[str]:
    states = _index_states(connection)
    return [
        f"the index {name} is {states.get(name, 'missing').lower()}; "
        "create it as cypher/schema/neo4j_1.cypher does"
        for name in _index_names()
        if states.get(name) != "ONLINE"
    ]


def _index_names() -> list[str]:
    return re.findall(r"(\w+) IF NOT EXISTS", " ".join(statements()))


def _index_states(connection: Connection) -> dict[str, str]:
    return {row["name"]: row["state"] for row in connection.read(statement("indexes"))}
