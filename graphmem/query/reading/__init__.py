"""Answering from retrieved passages what the graph plans cannot."""

from graphmem.query.reading.reader import later_reading, read_answer

__all__ = ["later_reading", "read_answer"]
