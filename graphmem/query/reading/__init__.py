"""Answering from retrieved passages what the graph plans cannot."""

from graphmem.query.reading.reader import read_answer

__all__ = ["read_answer"]
