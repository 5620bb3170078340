"""Pictures of a memory. Reading them needs nothing more; drawing them needs the `viz` extra."""

from graphmem.viz.graph import Graph
from graphmem.viz.timeline import Timeline

__all__ = ["Graph", "Timeline"]
