"""The tools as an MCP server."""

import asyncio
import json
from collections.abc import Callable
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
READ_ONLY = {"mem_read", "mem_search", "mem_ask", "mem_history", "mem_query", "mem_recall"}


def build_server(tools: Tools | Callable[[Any], tuple[Tools, bool]]) -> Server[Any]:
    """`tools` may map a request's context to its tools, and whether it may only read."""

    def choose(context: object) -> tuple[Tools, bool]:
        return (tools, False) if isinstance(tools, Tools) else tools(context)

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
        for function in (schema["function"] for schema in Tools.schemas())
    ]

    async def list_tools(context: object, _: object) -> types.ListToolsResult:
        _, read_only = choose(context)
        return types.ListToolsResult(
            tools=[t for t in listed if t.name in READ_ONLY or not read_only]
        )

    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        chosen, read_only = choose(context)
        result = {"error": f"{params.name}: this key is read-only"}
        if params.name in READ_ONLY or not read_only:
            result = await asyncio.to_thread(chosen.call, params.name, params.arguments)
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
    """Answer on standard input and output, until the host closes them."""
    server = build_server(tools)

    async def run() -> None:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    asyncio.run(run())
