"""Errors and warnings. Each message is one line that gives the cause and, where known, the fix."""


class GraphmemError(Exception):
    """The base of every error that graphmem raises on purpose."""


class InputError(GraphmemError, ValueError):
    """A message, file, argument or setting cannot be used. Nothing of it was stored."""


class StoreError(GraphmemError):
    """The store cannot be opened, reached or written."""


class QueryError(GraphmemError):
    """A Cypher query is malformed, or does something other than read the graph."""


class ModelError(GraphmemError):
    """A model cannot be fetched, loaded or used."""


class GraphmemWarning(UserWarning):
    """Something was assumed or left out, and the work went on."""
