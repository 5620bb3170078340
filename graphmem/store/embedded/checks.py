"""What can be wrong inside a memory file."""

import sqlite3
from collections.abc import Iterator

from graphmem.model.message import Passage
from graphmem.model.record import EDGE_ENDS
from graphmem.store.embedded.keywords import LENGTH_BITS

_PASSAGES = f"SELECT key FROM records WHERE kind = '{Passage.table}'"
_INDEXED = f"SELECT rowid >> {LENGTH_BITS} AS key FROM keywords"
_FAULTS = {
    "tags point at no record": "tagged WHERE record NOT IN (SELECT key FROM records)",
    "nodes or edges belong to no record": "elements WHERE record NOT IN (SELECT key FROM records)",
    "passages are missing from the keyword index": (f"({_PASSAGES}) WHERE key NOT IN ({_INDEXED})"),
    "keyword entries belong to no passage": f"({_INDEXED}) WHERE key NOT IN ({_PASSAGES})",
    "vectors belong to no passage": f"""vectors v WHERE vector IS NOT NULL
        AND NOT EXISTS ({_PASSAGES} AND tenant = v.tenant AND id = v.id)""",
    "record counts are wrong": """counts c WHERE c.records !=
        (SELECT count(*) FROM records WHERE tenant = c.tenant AND kind = c.kind)""",
}
_NODE = "SELECT 1 FROM elements WHERE tenant = e.tenant AND label = ? AND properties IS NOT NULL"
_LOOSE_EDGES = f"""SELECT count(*) FROM elements e WHERE label = ? AND properties IS NOT NULL
    AND NOT (EXISTS ({_NODE} AND id = e.source) AND EXISTS ({_NODE} AND id = e.target))"""


def problems(connection: sqlite3.Connection) -> Iterator[str]:
    for (finding,) in connection.execute("PRAGMA integrity_check(10)").fetchall():
        if finding != "ok":
            yield f"The file is damaged: {' '.join(finding.split())}"
    for fault, rows in _FAULTS.items():
        if count := connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]:
            yield f"{count} {fault}."
    for label, ends in EDGE_ENDS.items():
        if count := connection.execute(_LOOSE_EDGES, (label, *ends)).fetchone()[0]:
            yield f"{count} {label} edges lack a node at one end."
