import asyncio
import json
import os
import subprocess
import sys
import tomllib

import pytest
from mcp import Client, StdioServerParameters

from support import FRONTEND, SQUADMEM, TOKEN


def hook(event, cwd, session="s1", feed=None):
    given = {
        "session_id": session,
        "transcript_path": "/x",
        "cwd": str(cwd),
        "hook_event_name": event,
        "source": "startup",
    }
    return subprocess.run(
        [*SQUADMEM, "hook", event], input=feed or json.dumps(given), capture_output=True, encoding="utf-8"
    )


def client(space, **options):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "squadmem", "mcp", "--root", str(space.root)],
        env={"SQUADMEM_CACHE": os.environ["SQUADMEM_CACHE"]},
    )
    return Client(server, **options)


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
async def test_a_close_over_mcp_reaches_the_next_session(demo, options):
    async with client(demo, **options) as agent:
        close = {
            "next": "Ship the receipts",
            "gotchas": [{"title": "Clock skew breaks Pix", "detail": "Sync NTP"}],
        }
        assert not (await agent.call_tool("close_session", {"squad": "frontend", "close": close})).is_error
    started = hook("session-start", demo.root / FRONTEND)
    assert "Ship the receipts" in started.stdout
    assert "Clock skew breaks Pix" in started.stdout
    assert len(started.stdout) < 10_000
    assert demo.json("history")[0]["actor"] == "agent (MCP)"


async def test_the_tools_are_safe_together_and_see_outside_edits(demo):
    async with client(demo) as agent:

        async def call(name, **arguments):
            result = await agent.call_tool(name, arguments)
            return "ERROR " * result.is_error + result.content[0].text

        tools = {tool.name: tool.annotations.read_only_hint for tool in (await agent.list_tools()).tools}
        assert {name for name, reads in tools.items() if reads} == {
            "list_squads",
            "lookup",
            "show",
            "resume_plan",
        }
        assert len(tools) == 8
        calls = [call("add", kind="gotcha", title=f"rival {n}", squad="workers") for n in range(8)]
        assert not any(
            "ERROR" in said
            for said in await asyncio.gather(*calls, *(call("lookup", query="rival") for _ in range(8)))
        )
        assert sum(title.startswith("rival") for title in demo.titles("workers")) == 8
        for n in range(25):
            demo.write(f"knowledge/facts/{n % 3}/outside.md", f"outside edit{n}x")
            (hit,) = json.loads(await call("lookup", query=f'"edit{n}x"'))["hits"]
        assert "outside edit24x" in await call("show", id=hit["id"])
        demo.write("knowledge/facts/long.md", "word " * 50_000)
        assert len(await call("show", id="knowledge/facts/long.md")) <= 40_000
        assert "produto/loja/frontend" in await call("open_squad", squad="fronted")
        assert "dados/warehouse" in await call("list_squads")
        assert "unknown key" in await call("close_session", squad="frontend", close={"stauts": "x"})
        assert "ERROR" in await call("add", kind="note", title="t", text=TOKEN)
        await call("checkpoint_plan", plan="guest-checkout", checkpoint={"next_action": "Test a reload"})
        assert "Test a reload" in await call("resume_plan")


def test_session_start_follows_the_folder_then_the_last_open_then_stamper(demo):
    assert hook("session-start", demo.root).stdout.startswith("# Brief: Stamper")
    demo.ok("open", "workers")
    assert hook("session-start", demo.root).stdout.startswith("# Brief: produto/loja/workers")
    assert hook("session-start", demo.root, "s2").stdout.startswith("# Brief: Stamper")
    demo.append(f"{FRONTEND}/gotchas.md", "".join(f"\n## g{n}\n{'😀' * 200}\n" for n in range(90)))
    brief = hook("session-start", demo.root / FRONTEND).stdout
    assert "Restore a pending Pix" in brief
    assert len(brief.encode("utf-16-le")) // 2 < 10_000
    assert "squadmem open" in brief


def test_a_session_that_ends_without_a_close_is_pointed_out(demo):
    before = demo.files()
    hook("session-start", demo.root / FRONTEND)
    assert "left open" not in demo.ok("tree")
    assert hook("session-end", demo.root).stdout == ""
    assert demo.files() == before
    assert "left open" in demo.ok("tree")
    assert "without closing" in demo.ok("open", "frontend")
    demo.close("frontend", journal="closed after all")
    assert "left open" not in demo.ok("tree")


@pytest.mark.parametrize("chosen", [False, True])
def test_session_end_decays_only_where_that_was_chosen(demo, monkeypatch, chosen):
    demo.write("squadmem.toml", f"decay_on_session_end = {str(chosen).lower()}")
    started, real = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(real(*a, **k)))
    demo.ok("hook", "session-end", stdin="{}")
    assert [process.wait() for process in started] == [0] * chosen
    assert (demo.root / "archive").exists() == chosen


def test_a_hook_never_breaks_the_agent(demo, tmp_path):
    outside = hook("session-start", tmp_path)
    assert (outside.returncode, outside.stdout, outside.stderr) == (0, "", "")
    demo.write("squadmem.toml", "broken\nfile")
    for failed in (
        hook("session-start", demo.root),
        hook("session-end", "", feed="not json"),
        hook("session-start", "", feed='{"cwd": 3}'),
        hook("no-such-event", ""),
    ):
        assert (failed.returncode, failed.stdout, failed.stderr.count("\n")) == (1, "", 1), failed.stderr


def test_install_merges_runs_twice_and_uninstalls_to_the_same_bytes(space):
    own = {"model": "x", "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}]}}
    space.write(".claude/settings.json", json.dumps(own, indent=4) + "\n")
    space.write(".claude/skills/abrir-squad/SKILL.md", "my own")
    space.write(".codex/config.toml", '# mine\nmodel = "x"\n')
    before = space.files()
    assert "your own text" in space.run("agents", "install", "claude", "codex", "cursor").err
    installed = space.files()
    assert [
        group["hooks"][0]["command"]
        for group in json.loads(space.read(".claude/settings.json"))["hooks"]["SessionStart"]
    ] == ["mine", "squadmem hook session-start"]
    assert (
        tomllib.loads(space.read(".codex/config.toml"))["mcp_servers"]
        == json.loads(space.read(".cursor/mcp.json"))["mcpServers"]
        == {"squadmem": {"command": "squadmem", "args": ["mcp"]}}
    )
    space.ok(
        "close",
        "web",
        "--from",
        "-",
        "--dry-run",
        stdin=space.read(".claude/skills/fechar-squad/SKILL.md").split("'JSON'")[1].split("   JSON")[0],
    )
    space.ok("agents", "install", "claude", "codex", "cursor")
    assert space.files() == installed
    space.ok("agents", "uninstall")
    assert space.files() == before


@pytest.mark.parametrize("text", ["{ // comment\n}", "[]", '{"hooks": 3}'])
def test_install_refuses_settings_that_it_cannot_parse(space, text):
    space.write(".claude/settings.json", text)
    assert ".claude/settings.json" in space.refused("agents", "install")
