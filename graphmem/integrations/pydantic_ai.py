"""A toolset for Pydantic AI."""

from typing import Any

from pydantic_ai import FunctionToolset, RunContext, Tool

from graphmem.integrations.backend import AnyMemory, BoundTool, User, bound_tools
from graphmem.model.message import DEFAULT_SESSION


def memory_toolset(
    memory: AnyMemory, *, user_id: User = None, session_id: str = DEFAULT_SESSION
) -> FunctionToolset[Any]:
    """`user_id` may be a function of the run's context."""
    tools = [_tool(tool) for tool in bound_tools(memory, user_id, session_id)]
    return FunctionToolset(tools, id="graphmem")


def _tool(tool: BoundTool) -> Tool[Any]:
    def run(context: RunContext[Any], /, **arguments: Any) -> dict[str, Any]:
        return tool.run(context, arguments)

    # One at a time, so that a question sees what an earlier call of the same reply wrote.
    return Tool.from_schema(
        run, tool.name, tool.description, tool.parameters, takes_ctx=True, sequential=True
    )
