"""graphmem: a memory with a sense of time."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphmem.errors import (
    GraphmemError,
    GraphmemWarning,
    InputError,
    ModelError,
    QueryError,
    StoreError,
)

if TYPE_CHECKING:
    from graphmem.agent import AsyncMemory
    from graphmem.client import AsyncClient, Client
    from graphmem.ingest.extract.contract import Background, Extractor
    from graphmem.ingest.extract.local import LocalExtractor
    from graphmem.llm import LLM
    from graphmem.memory import Memory
    from graphmem.model.graph import Entity, Event, Evidence, Fact, Transition
    from graphmem.model.query import Query
    from graphmem.model.results import Answer, Change, Context, History, Receipt
    from graphmem.model.time import Period
    from graphmem.model.typed import TypedEvent, TypedFact
    from graphmem.query.planning.planner import Planner, ScoredPlan

__all__ = [
    "LLM",
    "Answer",
    "AsyncClient",
    "AsyncMemory",
    "Background",
    "Change",
    "Client",
    "Context",
    "Entity",
    "Event",
    "Evidence",
    "Extractor",
    "Fact",
    "GraphmemError",
    "GraphmemWarning",
    "History",
    "InputError",
    "LocalExtractor",
    "Memory",
    "ModelError",
    "Period",
    "Planner",
    "Query",
    "QueryError",
    "Receipt",
    "ScoredPlan",
    "StoreError",
    "Transition",
    "TypedEvent",
    "TypedFact",
]

# Imported on first use, so that `import graphmem` and `graphmem --help` stay quick.
_HOMES = {
    "memory": ["Memory"],
    "agent": ["AsyncMemory"],
    "client": ["AsyncClient", "Client"],
    "ingest.extract.contract": ["Background", "Extractor"],
    "ingest.extract.local": ["LocalExtractor"],
    "llm": ["LLM"],
    "model.graph": ["Entity", "Event", "Evidence", "Fact", "Transition"],
    "model.results": ["Answer", "Change", "Context", "History", "Receipt"],
    "model.query": ["Query"],
    "query.planning.planner": ["Planner", "ScoredPlan"],
    "model.time": ["Period"],
    "model.typed": ["TypedEvent", "TypedFact"],
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
