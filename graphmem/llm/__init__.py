"""An optional language model, behind any OpenAI-compatible endpoint."""

from graphmem.llm.drawing import reread
from graphmem.llm.embedder import OpenAIEmbedder
from graphmem.llm.extraction import ModelExtractor
from graphmem.llm.model import LLM
from graphmem.llm.planning import ModelPlanner

__all__ = [
    "LLM",
    "ModelExtractor",
    "ModelPlanner",
    "OpenAIEmbedder",
    "reread",
]
