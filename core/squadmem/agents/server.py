"""The MCP server. No tool deletes anything or applies decay."""

import datetime as dt
import functools
import json
from collections.abc import Callable
from typing import Annotated, Any, Literal, ParamSpec

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from squadmem import __version__, open_sessions, overview, usage
from squadmem.brief.opening import open_brief
from squadmem.changes.apply import commit, recover
from squadmem.changes.changeset import ChangeSet
from squadmem.errors import SquadmemError, explain
from squadmem.markdown import blocks
from squadmem.plans.checkpoint import plan_checkpoint
from squadmem.plans.resume import resume
from squadmem.plans.suite import find_suite
from squadmem.search.index import Index
from squadmem.search.lookup import lookup as search
from squadmem.search.watched import WatchedIndex
from squadmem.sessions import record
from squadmem.sessions.close import plan_close
from squadmem.text import clip, printable
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import squads

P = ParamSpec("P")
MOST_CHARACTERS = 40_000  # Well inside the 25,000 tokens at which Claude Code cuts a result.
MOST_HITS = 30
SquadName = Annotated[
    str, Field(description="A Squad's name or any unique tail of it, such as loja/frontend")
]


def build(workspace: Workspace, live: WatchedIndex) -> MCPServer:
    instructions = (
        "The team's shared memory. Open a Squad before working on it, "
        "look up before a risky step, and close the session after."
    )
    server = MCPServer("squadmem", instructions=instructions, version=__version__, log_level="WARNING")

    def tool(read_only: bool) -> Callable[[Callable[P, str]], None]:
        def register(function: Callable[P, str]) -> None:
            @functools.wraps(function)
            def guarded(*args: P.args, **kwargs: P.kwargs) -> str:
                try:
                    recover(workspace)
                    text = printable(function(*args, **kwargs))
                except (SquadmemError, OSError) as error:
                    raise ToolError(printable(explain(error))) from None
                more = "\n\n[Cut here. Narrow the request, or read the file.]"
                return (
                    text
                    if len(text) <= MOST_CHARACTERS
                    else blocks.cut(text, MOST_CHARACTERS - len(more)) + more
                )

            hints = ToolAnnotations(read_only_hint=read_only, destructive_hint=False, open_world_hint=False)
            server.tool(annotations=hints, structured_output=False)(guarded)

        return register

    def write(plan: Callable[[], ChangeSet]) -> str:
        return commit(workspace, plan, "agent (MCP)").summary()

    @tool(read_only=True)
    def list_squads() -> str:
        """List every Time (team) and Squad, with its status and the date of its last session."""
        glances = overview.glances(Reader(workspace), squads(workspace), dt.date.today())
        lines = [
            f"{g.squad.name} | {g.state.last_session or 'never closed'} | {clip(g.state.status, 120)}"
            for g in glances
        ]
        return "\n".join(lines) or "There is no Squad yet."

    @tool(read_only=False)
    def open_squad(squad: SquadName) -> str:
        """Get a Squad's brief: its manuals, state, latest decisions and gotchas. Call it before any work.
        The name "stamper" gives the view across all Squads. It writes only the Time's generated overview."""
        brief = open_brief(
            workspace, squad, dt.date.today(), min(workspace.settings.budget, MOST_CHARACTERS), "agent (MCP)"
        )
        open_sessions.mark_open(workspace, None, brief.squad, dt.date.today())
        return brief.text

    @tool(read_only=True)
    def lookup(
        query: str, limit: Annotated[int, Field(ge=1, le=MOST_HITS)] = 8, archive: bool = False
    ) -> str:
        """Search all memory, in Portuguese or English, by keywords or a question, before a risky step.
        The query also takes "exact phrase", -word, kind:gotcha, squad:loja and since:2026-05.
        Gives JSON hits; pass an id to `show` for the whole text."""
        results = search(live.catch_up(), query, limit, dt.date.today(), archive=archive)
        usage.count(workspace, (hit.memory for hit in results.hits), dt.date.today())
        hits = [hit.fields() | {"title": clip(hit.memory.title, 200)} for hit in results.hits]
        return json.dumps({"hits": hits, "remarks": results.remarks}, ensure_ascii=False)

    @tool(read_only=True)
    def show(id: str) -> str:
        """Read one memory in full, by an id from `lookup`."""
        memory = Reader(workspace).memory(id)
        usage.count(workspace, [memory], dt.date.today())
        return memory.markdown()

    @tool(read_only=False)
    def add(
        kind: Literal["decision", "gotcha", "journal", "note", "stamper"],
        title: str = "",
        text: Annotated[
            str, Field(description="A decision's reason, a gotcha's symptom and fix, or the body")
        ] = "",
        squad: Annotated[str, Field(description="Needed for a decision, a gotcha or a journal entry")] = "",
        supersedes: Annotated[str, Field(description="The id of the decision that this one reverses")] = "",
        category: Annotated[
            str,
            Field(
                description="A note's folder, or a Stamper note's type: session, feedback, user or project"
            ),
        ] = "",
    ) -> str:
        """Record one thing now, without closing the session."""
        if kind not in ("note", "stamper") and not squad:
            raise SquadmemError(f"A {kind} needs `squad`. `list_squads` gives the names.")
        return write(
            lambda: record.plan_add(
                workspace, record.Addition(kind, title, text, supersedes), dt.date.today(), squad, category
            )
        )

    @tool(read_only=False)
    def close_session(squad: SquadName, close: dict[str, Any]) -> str:
        """Close the session on a Squad. Record only what will matter later. `close` has optional keys:
        {"status": "…", "in_progress": ["…"], "next": "…", "problems": ["…"], "journal": "…",
        "decisions": [{"title": "…", "why": "…", "supersedes": "<id>"}],
        "gotchas": [{"title": "…", "detail": "…"}], "stamper": "a note, if the session crossed Squads"}.
        A key left out leaves its section alone, and an empty list clears it.
        Sending it twice adds nothing twice."""
        return write(lambda: plan_close(workspace, squad, close, dt.datetime.now().astimezone()))

    @tool(read_only=True)
    def resume_plan(plan: str = "") -> str:
        """Get what continues a plan: its contract, decisions, current phase and critical files."""
        return resume(workspace, find_suite(workspace, plan), min(workspace.settings.budget, MOST_CHARACTERS))

    @tool(read_only=False)
    def checkpoint_plan(plan: str, checkpoint: dict[str, Any]) -> str:
        """Save where a plan stands, so that any session can continue it. `checkpoint` has optional keys:
        phase, task, task_status, next_action (precise and imperative), blockers, watch_items (strings);
        conventions, critical_files (lists that replace the old ones); decisions (a list to add);
        complete (the number of a finished phase) with report (what it delivered)."""
        return write(lambda: plan_checkpoint(workspace, plan, checkpoint, dt.date.today()))

    return server


def serve(workspace: Workspace) -> None:
    with WatchedIndex(Index(workspace)) as live:
        build(workspace, live).run()
