"""`Memory`: the library's front door. Each method checks its arguments and hands on the work."""

from graphmem.memory.asking import DEFAULT_BUDGET, Asking
from graphmem.memory.browsing import Browsing
from graphmem.memory.core import DEFAULT_USER, PathLike
from graphmem.memory.editing import Editing
from graphmem.memory.traversing import Traversing
from graphmem.memory.typed import Typed
from graphmem.memory.upkeep import Upkeep
from graphmem.memory.writing import Writing
from graphmem.model.time import TimeLike
from graphmem.notes.reflection.run import Reflection, reflect

__all__ = ["DEFAULT_BUDGET", "DEFAULT_USER", "Memory", "PathLike"]


class Memory(Writing, Typed, Asking, Traversing, Browsing, Editing, Upkeep):
    """A memory in a file, or on a Neo4j server. Threads may share one.

    `ontology` is a TOML file that extends the built-in one. `llm` is a model's name or an `LLM`.
    """

    def reflect(
        self,
        *,
        user_id: str = DEFAULT_USER,
        now: TimeLike | None = None,
        skills_dir: PathLike | None = None,
    ) -> Reflection:
        """Tidy the entries, find habits and opinions, and write skills and runbooks."""
        moment = self._scope(user_id, now).now
        return reflect(self, user_id=user_id, now=moment, skills_dir=skills_dir)
