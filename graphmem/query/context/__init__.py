"""Putting what was found into words, under a token budget."""

from graphmem.query.context.builder import build_context, may_compute, needs_plan

__all__ = ["build_context", "may_compute", "needs_plan"]
