"""Everything, the log included, in a Neo4j database that many machines can share."""

from graphmem.store.neo4j.store import Neo4jStore

__all__ = ["Neo4jStore"]
