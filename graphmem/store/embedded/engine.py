"""One LadybugDB database in memory: loading it, changing it and querying it."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from graphmem.store.embedded import openssl
from graphmem.store.embedded.dialect import parameter_name, translate
from graphmem.store.embedded.graph_schema import Table
from graphmem.store.encoding import bindable, valid_text
from graphmem.store.interface import NoEngine
from graphmem.store.sandbox import too_many_rows

QUERY_TIMEOUT = 60  # seconds
_PREPARED_STATEMENTS = 200
_INTERNAL_KEYS = frozenset({"_ID", "_LABEL", "_SRC", "_DST"})

# Rows reach the engine as one string, which it splits. Binding them as maps is 15 times slower,
# Arrow is a 186 MB dependency, and a CSV file would put users' words on disk. The marks are random,
# so no stored text holds them. `string_split` drops empty parts, hence the mark for "".
_MARKS = {name: f"\x1f{secrets.token_urlsafe(6)}" for name in ("row", "field", "item", "no", "nil")}
_ROW, _FIELD, _ITEM, _EMPTY, _NULL = _MARKS.values()

Row = Mapping[str, Any]  # an element's properties, with "_from" and "_to" for an edge


_NO_ENGINE = (
    "The graph engine, ladybug, cannot be loaded. It needs OpenSSL 3: on macOS, run `brew install "
    "openssl@3` or `pip install ladybug==0.18.3`; on Linux, install libssl3; on Windows, use "
    "Python 3.11.5 or later from python.org."
)


class Engine:
    """Raises RuntimeError as Ladybug does. It is for one thread at a time."""

    def __init__(self, memory_limit: int, tables: Sequence[Table]) -> None:
        """`memory_limit` is a power of two."""
        openssl.supply()
        try:
            import ladybug

            _ = ladybug.Database.get_version()  # loads its native library
        except (ImportError, OSError, RuntimeError) as error:
            raise NoEngine(f"{_NO_ENGINE} ({' '.join(str(error).split())})") from error
        # Both sizes only reserve address space, but the defaults are 80% of RAM and 8 TB.
        self._database = ladybug.Database(
            buffer_pool_size=memory_limit, max_db_size=memory_limit // 4, max_num_threads=1
        )
        self._connect: Callable[[], Any] = lambda: ladybug.Connection(self._database)
        self._writer = self._connect()
        self._reader: Any = None
        self._prepared: set[str] = set()
        for table in tables:
            self._writer.execute(table.definition)

    def close(self) -> None:
        self._close_reader()
        self._writer.close()
        self._database.close()

    def load(self, table: Table, rows: Sequence[Row]) -> None:
        """Add many rows. The ends of edges must exist."""
        columns = _columns(table)
        values = ", ".join(_unpacked(columns).values())
        # A connection of its own, since a connection keeps the last parameters of each statement.
        with self._connect() as connection:
            connection.execute(
                f"""COPY {table.label} FROM (UNWIND string_split($rows, '{_ROW}') AS line
                    WITH string_split(line, '{_FIELD}') AS f RETURN {values})""",
                {"rows": _packed(columns, rows)},
            )

    def put(self, table: Table, row: Row, *, is_new: bool) -> None:
        """Add or replace one row."""
        if table.ends and not is_new:
            self.remove(table, row)
        values = _unpacked(table.columns)
        pairs = ", ".join(f"`{name}`: {value}" for name, value in values.items())
        fields = f"string_split($row, '{_FIELD}') AS f"
        if table.ends:
            statement = f"""MATCH (a:{table.ends[0]} {{id: $source}}) WITH a
                            MATCH (b:{table.ends[1]} {{id: $target}}) WITH a, b, {fields}
                            CREATE (a)-[:{table.label} {{{pairs}}}]->(b)"""
        else:
            del values["id"]
            changes = ", ".join(f"n.`{name}` = {value}" for name, value in values.items())
            statement = f"MERGE (n:{table.label} {{id: $id}}) WITH n, {fields} SET {changes}"
        self._writer.execute(statement, {**_identity(row), "row": _packed(table.columns, [row])})

    def remove(self, table: Table, row: Row) -> None:
        if table.ends:
            statement = f"""MATCH (:{table.ends[0]} {{id: $source}})-[e:{table.label} {{id: $id}}]
                            ->(:{table.ends[1]} {{id: $target}}) DELETE e"""
        else:
            statement = f"MATCH (n:{table.label} {{id: $id}}) DETACH DELETE n"
        self._writer.execute(statement, _identity(row))

    def query(
        self, cypher: str, params: Mapping[str, Any], most_rows: int | None = None
    ) -> list[dict[str, Any]]:
        # A connection prepares each statement once and never lets go, so it is renewed at times.
        if cypher not in self._prepared and len(self._prepared) >= _PREPARED_STATEMENTS:
            self._close_reader()
        if self._reader is None:
            self._reader = self._connect()
            self._reader.set_query_timeout(QUERY_TIMEOUT * 1000)
        self._prepared.add(cypher)
        text, columns = translate(cypher)
        bound = {parameter_name(name): bindable(value) for name, value in params.items()}
        self._reader.execute("BEGIN TRANSACTION READ ONLY")  # a second line behind the guard
        try:
            with self._reader.execute(text, bound) as result:
                if most_rows is not None and result.get_num_tuples() > most_rows:
                    raise too_many_rows(most_rows)
                names = result.get_column_names()
                if len(columns) == len(names):
                    names = [written or name for written, name in zip(columns, names, strict=True)]
                return [dict(zip(names, map(_plain, row), strict=True)) for row in result]
        finally:
            with suppress(RuntimeError):  # some errors have ended the transaction already
                self._reader.execute("ROLLBACK")

    def _close_reader(self) -> None:
        if self._reader is not None:
            self._reader.close()
        self._reader = None
        self._prepared.clear()


def _columns(table: Table) -> dict[str, str]:
    return {"_from": "STRING", "_to": "STRING", **table.columns} if table.ends else table.columns


def _identity(row: Row) -> dict[str, str]:
    ends = {"source": row["_from"], "target": row["_to"]} if "_from" in row else {}
    return {name: valid_text(text) for name, text in {"id": row["id"], **ends}.items()}


def _packed(columns: Mapping[str, str], rows: Sequence[Row]) -> str:
    def column(name: str, kind: str) -> list[str]:
        values = [row.get(name) for row in rows]
        if kind == "STRING[]":
            return [
                _NULL if items is None else _ITEM.join(["[", *(item or _EMPTY for item in items)])
                for items in values
            ]
        return [_NULL if value is None else str(value) or _EMPTY for value in values]

    fields = [column(name, kind) for name, kind in columns.items()]
    return valid_text(_ROW.join(map(_FIELD.join, zip(*fields, strict=True))))


def _unpacked(columns: Mapping[str, str]) -> dict[str, str]:
    """For each column, the expression that reads it from the list of fields `f`."""

    def expression(number: int, kind: str) -> str:
        field = f"nullif(f[{number}], '{_NULL}')"
        if kind == "STRING":
            return f"replace({field}, '{_EMPTY}', '')"
        if kind == "STRING[]":
            items = f"list_slice(string_split({field}, '{_ITEM}'), 2, {2**31})"
            return f"list_transform({items}, item -> replace(item, '{_EMPTY}', ''))"
        return f"cast({field} AS {kind})"

    return {name: expression(n, kind) for n, (name, kind) in enumerate(columns.items(), start=1)}


def _plain(value: Any) -> Any:
    """Nodes and edges as their properties, without nulls, which are no properties on Neo4j."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):  # what a sum of integers comes back as
        return int(value) if value == value.to_integral_value() else float(value)
    if not isinstance(value, dict):
        return value
    if "_NODES" in value and "_RELS" in value:
        nodes, edges = _plain(value["_NODES"]), _plain(value["_RELS"])
        if len(nodes) <= len(edges):  # a variable-length edge, which lists only its inner nodes
            return edges
        return {"nodes": nodes, "edges": edges}
    if "_LABEL" in value and "_ID" in value:
        return {k: v for k, v in value.items() if v is not None and k not in _INTERNAL_KEYS}
    return {key: _plain(item) for key, item in value.items()}
