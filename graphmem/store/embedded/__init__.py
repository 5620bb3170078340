"""The embedded store: a SQLite file is the durable copy, and LadybugDB answers Cypher in memory."""

from graphmem.store.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
