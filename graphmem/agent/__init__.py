"""Tools, working context, reflection and a workspace, on top of a Memory."""

from graphmem.agent.asynchronous import AsyncMemory
from graphmem.agent.chat import Chat
from graphmem.agent.reflector import Reflector
from graphmem.agent.tools import Tools
from graphmem.agent.working import WorkingContext
from graphmem.agent.workspace.sync import sync_workspace
from graphmem.notes.blocks import Blocks
from graphmem.notes.journal import Journal
from graphmem.notes.notebook import Notebook
from graphmem.notes.reflection.run import Reflection
from graphmem.notes.runbooks import Runbooks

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
