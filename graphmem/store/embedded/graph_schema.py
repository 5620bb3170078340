"""The tables of cypher/schema/ladybug.cypher, which is the one list of labels and properties."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from graphmem.errors import StoreError
from graphmem.model.record import EDGE_ENDS
from graphmem.resources import FACTS_ONLY, cypher

_TABLE = re.compile(r"^CREATE (?:NODE|REL) TABLE (\w+) \((.*?)\);", re.MULTILINE | re.DOTALL)
_COLUMN = re.compile(r"(\w+) (STRING\[\]|STRING|INT64|DOUBLE|BOOLEAN)")


class Table(NamedTuple):
    label: str
    definition: str
    columns: dict[str, str]  # the type of each, in the order of the definition
    ends: tuple[str, str] | None  # the labels that an edge joins


@cache
def graph_tables() -> dict[str, Table]:
    """By label, nodes before edges."""
    tables = [
        Table(match[1], match[0], dict(_COLUMN.findall(match[2])), EDGE_ENDS.get(match[1]))
        for match in _TABLE.finditer(cypher("schema/ladybug"))
    ]
    return {table.label: table for table in sorted(tables, key=lambda table: bool(table.ends))}


def tables_for(query: str) -> list[Table]:
    """The tables that a query may read.

    Messages are most of a graph's bytes and loading time, and the planners' queries leave them
    alone. Any other query gets everything, since it can match a node without naming its label.
    """
    is_own = query.startswith(FACTS_ONLY)
    return [t for t in graph_tables().values() if not is_own or t.label in ("Entity", "FACT")]


def check_properties(label: str, properties: Mapping[str, object]) -> None:
    """Refuse what the graph would silently leave out."""
    table = graph_tables().get(label)
    if table is None or not properties.keys() <= table.columns.keys():
        missing = f"{label}.{min(properties.keys() - table.columns.keys())}" if table else label
        raise StoreError(f"The graph has no {missing}; add it to cypher/schema/ladybug.cypher.")
