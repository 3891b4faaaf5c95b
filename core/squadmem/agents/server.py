"""The MCP server: the tools over stdio, each call made as the session that sent it."""

import asyncio
import contextlib
import os
import threading
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from squadmem import __version__, clients, codec
from squadmem.agents.tools import TOOLS, Effect
from squadmem.errors import SquadmemError, explain, unknown
from squadmem.linking.whereabouts import Signs
from squadmem.markdown import blocks
from squadmem.model import Who, agent_session
from squadmem.store.watched import WatchedStore
from squadmem.text import one_line, printable

ACTOR = "agent (MCP)"
_INSTRUCTIONS = (
    "The team's shared memory: each Squad's state, decisions and gotchas. Unless you were given a brief "
    "already, call open_squad before you start. Call lookup before a risky step, and close_session when the "
    "work ends or pauses."
)
_NOT_LINKED = "This folder has no squadmem memory, so leave these tools alone unless the user asks for it. "
_CUT = "\n\n[Cut here. Narrow the request, or read the file.]"


async def _list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
    tools = [
        types.Tool(
            name=name,
            description=one_line(tool.request.__doc__ or ""),
            input_schema=codec.schema(tool.request),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.effect is Effect.READS,
                destructive_hint=tool.effect is Effect.REPLACES,
                idempotent_hint=True,
                open_world_hint=False,
            ),
        )
        for name, tool in TOOLS.items()
    ]
    return types.ListToolsResult(tools=tools)


class _Memory:
    """The workspace is looked for until there is one, so a folder can be linked while its agent runs."""

    def __init__(self, root: str | None, signs: Signs, cleanup: contextlib.ExitStack) -> None:
        self._root, self._signs, self._cleanup = root, signs, cleanup
        self._store: WatchedStore | None = None
        self._lock = threading.Lock()

    def store(self) -> WatchedStore:
        with self._lock:
            if not self._store:
                who = Who(ACTOR, connection=os.urandom(8).hex())
                self._store = self._cleanup.enter_context(WatchedStore.find(self._root, who, self._signs))
            return self._store

    def instructions(self) -> str:
        try:
            self.store()
        except (SquadmemError, OSError) as error:
            return _NOT_LINKED + explain(error)
        return _INSTRUCTIONS


def _as_the_caller(store: WatchedStore, client: str, params: types.CallToolRequestParams) -> WatchedStore:
    """Codex names its session in each call. Of the others a hook does, or else the server's environment."""
    store = store.acting_as(store.who._replace(client=clients.called(client)))
    meta: dict[str, object] = dict(params.meta or {})
    session = str(meta.get("sessionId") or "") or store.hooks.take_caller(params.name, params.arguments or {})
    if (
        not session and agent_session() and not store.sessions.has_ended(agent_session())
    ):  # As after `/clear`.
        session = agent_session()
    return store.acting_as(store.who._replace(session=session))


def _call(memory: _Memory, client: str, params: types.CallToolRequestParams) -> types.CallToolResult:
    try:
        if params.name not in TOOLS:
            raise unknown("tool", params.name, list(TOOLS), "List the tools again.")
        tool = TOOLS[params.name]
        request: object = codec.load(tool.request, params.arguments or {}, "the call")
        text, failed = tool.run(request, _as_the_caller(memory.store(), client, params)), False
    except (SquadmemError, OSError) as error:
        text, failed = explain(error), True
    text = printable(text)
    limits = clients.named(clients.called(client))
    if limits.measure_result(text) > limits.result_limit:
        text = blocks.cut_to(text, limits.result_limit - len(_CUT), limits.measure_result) + _CUT
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)


async def _serve(memory: _Memory) -> None:
    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        introduced = context.session.client_params
        return await asyncio.to_thread(
            _call, memory, introduced.client_info.name if introduced else "", params
        )

    server = Server(
        "squadmem",
        version=__version__,
        instructions=memory.instructions(),
        on_list_tools=_list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


def serve(root: str | None, signs: Signs) -> None:
    with contextlib.ExitStack() as cleanup:
        memory = _Memory(root, signs, cleanup)
        if root:
            memory.store()  # One that was named and is not there is the user's to mend.
        asyncio.run(_serve(memory))
