"""An optional language model, behind any OpenAI-compatible endpoint."""

from graphmem.llm.drawing import reread
from graphmem.llm.embedder import OpenAIEmbedder
from graphmem.llm.model import LLM

__all__ = ["LLM", "OpenAIEmbedder", "reread"]
