"""The MCP server: the tools over stdio, each call made as the session that sent it."""

import asyncio
import os
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from squadmem import __version__, codec
from squadmem.agents.tools import MOST_CHARACTERS, TOOLS
from squadmem.errors import SquadmemError, explain, unknown
from squadmem.markdown import blocks
from squadmem.model import Who, agent_session
from squadmem.store.watched import WatchedStore
from squadmem.text import one_line, printable

ACTOR = "agent (MCP)"
_INSTRUCTIONS = (
    "The team's shared memory. Open a Squad before working on it, "
    "look up before a risky step, and close the session after."
)
_CUT = "\n\n[Cut here. Narrow the request, or read the file.]"


async def _list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=name,
            description=one_line(tool.request.__doc__ or ""),
            input_schema=codec.schema(tool.request),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=False
            ),
        )
        for name, tool in TOOLS.items()
    ]
    return types.ListToolsResult(tools=tools)


def _caller(store: WatchedStore, params: types.CallToolRequestParams) -> Who:
    """Codex names its session in each call. Claude Code names it once, and it is stale after `/clear`."""
    meta: dict[str, object] = dict(params.meta or {})
    session = str(meta.get("sessionId") or "")
    if not session and agent_session() and not store.sessions.has_ended(agent_session()):
        session = agent_session()
    return store.who._replace(session=session)


def _call(store: WatchedStore, params: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        if params.name not in TOOLS:
            raise unknown("tool", params.name, list(TOOLS), "List the tools again.")
        tool = TOOLS[params.name]
        request: object = codec.load(tool.request, params.arguments or {}, "the call")
        text, failed = tool.run(request, store.acting_as(_caller(store, params))), False
    except (SquadmemError, OSError) as error:
        text, failed = explain(error), True
    text = printable(text)
    if len(text) > MOST_CHARACTERS:
        text = blocks.cut(text, MOST_CHARACTERS - len(_CUT)) + _CUT
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)


async def _serve(store: WatchedStore) -> None:
    async def call_tool(
        _: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        return await asyncio.to_thread(_call, store, params)

    server = Server(
        "squadmem",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


def serve(root: str | None) -> None:
    with WatchedStore.find(root, Who(ACTOR, connection=os.urandom(8).hex())) as store:
        asyncio.run(_serve(store))
