"""Tools, working context, reflection and a workspace, on top of a Memory."""

from graphmem.agent.asynchronous import AsyncMemory
from graphmem.agent.blocks import Blocks
from graphmem.agent.chat import Chat
from graphmem.agent.journal import Journal
from graphmem.agent.notebook import Notebook
from graphmem.agent.reflection.run import Reflection
from graphmem.agent.reflection.worker import Reflector
from graphmem.agent.runbooks import Runbooks
from graphmem.agent.tools import Tools
from graphmem.agent.working import WorkingContext
from graphmem.agent.workspace.sync import sync_workspace

__all__ = [
    "AsyncMemory",
    "Blocks",
    "Chat",
    "Journal",
    "Notebook",
    "Reflection",
    "Reflector",
    "Runbooks",
    "Tools",
    "WorkingContext",
    "sync_workspace",
]
