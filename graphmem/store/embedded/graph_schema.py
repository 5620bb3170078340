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
_WALKED = {"id", "user_id", "name", "predicate", "modality", "status"}
_WALKED |= {"valid_from", "valid_to", "local_from", "local_to"}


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

    The planners' queries read only what a walk needs, which is a small part of a graph's bytes.
    Any other query gets everything, since it can match a node without naming its label.
    """
    return _walked_tables() if query.startswith(FACTS_ONLY) else list(graph_tables().values())


@cache
def _walked_tables() -> list[Table]:
    def narrowed(table: Table) -> Table:
        columns = {name: kind for name, kind in table.columns.items() if name in _WALKED}
        unread = "|".join(table.columns.keys() - columns.keys())
        definition = re.sub(rf",\s+(?:{unread}) [^,\s]+", "", table.definition)
        return table._replace(definition=definition, columns=columns)

    return [narrowed(graph_tables()[label]) for label in ("Entity", "FACT")]


def check_properties(label: str, properties: Mapping[str, object]) -> None:
    """Refuse what the graph would silently leave out."""
    table = graph_tables().get(label)
    if table is None or not properties.keys() <= table.columns.keys():
        missing = f"{label}.{min(properties.keys() - table.columns.keys())}" if table else label
        raise StoreError(f"The graph has no {missing}; add it to cypher/schema/ladybug.cypher.")
