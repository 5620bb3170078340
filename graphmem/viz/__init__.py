"""Pictures of a memory. Only PNG and SVG need the `viz` extra."""

from graphmem.viz.graph import Graph
from graphmem.viz.timeline import Timeline

__all__ = ["Graph", "Timeline"]
