"""Finding passages: by keyword, vector, time and graph, and by the shape of the conversation."""

from graphmem.query.search.ranking import Found, search

__all__ = ["Found", "search"]
