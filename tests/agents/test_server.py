import asyncio
import json

import pytest
from mcp.types import Implementation

from clients import agent_in, hook
from support import FRONTEND, TOKEN, code_repository, run_in


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
async def test_a_close_over_mcp_reaches_the_next_session(demo, options):
    close = {
        "next": "Ship the receipts",
        "gotchas": [{"title": "Clock skew breaks Pix", "detail": "Sync NTP"}],
    }
    async with agent_in(demo, **options) as agent:
        await agent.call("close_session", squad="frontend", close=close)
        assert "Ship the receipts" in await agent.call("open_squad", squad="frontend")
    started = hook("session-start", demo.root / FRONTEND).stdout
    assert "Ship the receipts" in started
    assert "Clock skew breaks Pix" in started
    assert len(started) < 10_000
    assert demo.json("history")[0]["actor"] == "agent (MCP)"


async def test_the_tools_are_safe_together_and_see_outside_edits(demo):
    async with agent_in(demo) as agent:
        adds = [agent.call("add", kind="gotcha", title=f"rival {n}", squad="workers") for n in range(8)]
        await asyncio.gather(*adds, *(agent.call("lookup", query="rival") for _ in range(8)))
        assert sum(title.startswith("rival") for title in demo.titles("workers")) == 8
        for n in range(25):
            demo.write(f"knowledge/facts/{n % 3}/outside.md", f"outside edit{n}x")
            (hit,) = json.loads(await agent.call("lookup", query=f'"edit{n}x"'))["hits"]
        assert "outside edit24x" in await agent.call("show", id=hit["id"])
        demo.write("knowledge/facts/long.md", "word " * 50_000)
        assert len(await agent.call("show", id="knowledge/facts/long.md")) <= 40_000
        assert "dados/warehouse" in await agent.call("list_squads")
        await agent.call(
            "checkpoint_plan", plan="guest-checkout", checkpoint={"next_action": "Test a reload"}
        )
        assert "Test a reload" in await agent.call("resume_plan")


async def test_each_tool_has_a_whole_schema_and_refuses_what_it_would_drop(demo):
    before = demo.files()
    async with agent_in(demo) as agent:
        tools = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
        reading = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
        assert reading == {"list_squads", "lookup", "show", "resume_plan"}
        assert len(tools) == 9
        assert all(len(tool.description) > 40 for tool in tools.values())
        close = tools["close_session"].input_schema["properties"]["close"]["properties"]
        assert list(close["decisions"]["items"]["properties"]) == ["title", "why", "supersedes"]

        assert "produto/loja/frontend" in await agent.refused("open_squad", squad="fronted")
        assert "unknown key" in await agent.refused("close_session", squad="frontend", close={"stauts": "x"})
        assert "'why'" in await agent.refused("add", kind="decision", title="t", why="w", squad="workers")
        assert "takes no squad" in await agent.refused("add", kind="note", title="t", squad="workers")
        assert "needs `squad`" in await agent.refused("add", kind="gotcha", title="t")
        assert "a service's token" in await agent.refused("add", kind="note", title="t", text=TOKEN)
        assert "1 to 30" in await agent.refused("lookup", query="x", limit=31)
        assert "Closest: lookup" in await agent.refused("look_up")
    assert demo.files() == before


async def test_an_agent_is_told_what_a_person_would_be(wild):
    path = wild.note("facts/limit", 40)
    wild.ok("decay", "--apply")
    async with agent_in(wild) as agent:
        short = await agent.call("show", id=path)
        assert "This note is shortened" in short
        assert "zebrafish" not in short
        assert "zebrafish" in await agent.call("show", id=path, original=True)
        assert "held text that squadmem did not write" in await agent.call("open_squad", squad="frontend")
        assert "day and month are ambiguous" in await agent.call("open_squad", squad="vendas")
    assert [note["access_count"] for note in wild.json("decay")["notes"] if note["path"] == path] == [2]


async def test_a_client_that_names_no_session_is_known_once_it_opens_the_squad(space):
    async with agent_in(space) as agent:
        assert "unknown" not in await agent.call("close_session", squad="web", close={"problems": ["Old"]})
        assert "unknown" in await agent.call("close_session", squad="web", close={"problems": ["Seen"]})
        await agent.call("open_squad", squad="web")
        space.close("web", problems=["Seen", "Later"])
        assert "Later" in await agent.call("close_session", squad="web", close={"problems": []})
    assert space.json("tree")[1]["problems"] == ["Later"]


async def test_a_call_is_made_as_the_session_that_sent_it(space):
    hook("session-start", space.root, "first")
    async with agent_in(space, env={"CLAUDE_CODE_SESSION_ID": "first"}) as agent:
        await agent.call("add", kind="note", title="From the environment")
        await agent.call("add", meta={"sessionId": "named"}, kind="note", title="From the call")
        hook("session-end", space.root, "first")
        await agent.call("add", kind="note", title="After a clear")
    assert [record["session"] for record in space.json("history")[:3]] == ["", "named", "first"]


async def test_a_server_says_how_to_link_and_works_once_that_is_done(space, tmp_path):
    code = code_repository(tmp_path / "code")
    code.write("knowledge/a.md", "x")
    async with agent_in(
        space, folder=code.root, client_info=Implementation(name="codex-mcp", version="1")
    ) as agent:
        assert "squadmem link" in await agent.refused("lookup", query="x")
        run_in(code.root, "--root", space.root, "link", "web")
        assert (await agent.call("open_squad")).startswith("# Brief: shop/web")
        await agent.call("add", kind="gotcha", title="No Squad named")
    assert [(one["title"], one["by"]) for one in space.json("log", "web")] == [("No Squad named", "Codex")]


async def test_a_hook_tells_the_server_whose_call_it_is(demo):
    claude = Implementation(name="claude-code", version="1")
    async with agent_in(demo, {"CLAUDE_CODE_SESSION_ID": "stale"}, client_info=claude) as agent:
        call = {"tool_name": "mcp__squadmem__open_squad", "tool_input": {"squad": "workers"}}
        assert hook("tool --client claude", demo.root, "true", **call).stdout == ""
        await agent.call("open_squad", squad="workers")
        hook("tool", demo.root, "true", **call | {"tool_input": {"squad": "platform"}, "agent_id": "helper"})
        await agent.call("open_squad", squad="platform")
    for session, squad in (("true", "produto/loja/workers"), ("stale", "Stamper")):
        assert hook("session-start", demo.root, session, source="compact").stdout.startswith(
            f"# Brief: {squad}"
        )


async def test_the_hints_say_which_tools_write_and_which_replace(demo):
    async with agent_in(demo) as agent:
        hints = {tool.name: tool.annotations for tool in (await agent.client.list_tools()).tools}
        before = demo.files()
        readers = {"list_squads": {}, "lookup": {"query": "pix"}, "show": {"id": "stamper/memory/MEMORY.md"}}
        for name, arguments in (readers | {"resume_plan": {"plan": "guest-checkout"}}).items():
            assert hints.pop(name).read_only_hint
            await agent.call(name, **arguments)
    assert demo.files() == before
    assert not any(hint.read_only_hint for hint in hints.values())
    assert [name for name in hints if hints[name].destructive_hint] == [
        "close_session",
        "retire",
        "checkpoint_plan",
    ]
