"""The tools as an MCP server on standard input and output."""

import asyncio
import json
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from graphmem.agent.tools import Tools

INSTRUCTIONS = (
    "A long-term memory of this user. Pass what they tell you about their life to mem_remember, "
    "and keep your own working values with mem_write. Use mem_ask for questions about dates, "
    "order and change, and mem_search for anything else, before you say that you do not know."
)
READ_ONLY = {"mem_read", "mem_search", "mem_ask", "mem_history"}


def build_server(tools: Tools) -> Server[Any]:
    listed = [
        types.Tool(
            name=function["name"],
            description=function["description"],
            input_schema=function["parameters"],
            annotations=types.ToolAnnotations(
                read_only_hint=function["name"] in READ_ONLY,
                destructive_hint=function["name"] == "mem_forget",
                open_world_hint=False,
            ),
        )
        for function in (schema["function"] for schema in tools.schemas())
    ]

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(_: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await asyncio.to_thread(tools.call, params.name, params.arguments)
        text = types.TextContent(type="text", text=json.dumps(result, ensure_ascii=False))
        return types.CallToolResult(
            content=[text], structured_content=result, is_error="error" in result
        )

    return Server(
        "graphmem",
        version=version("graphmem"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve(tools: Tools) -> None:
    """Answer until the host closes standard input."""
    server = build_server(tools)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(run())
