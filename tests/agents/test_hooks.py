import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from clients import hook
from support import FRONTEND, Space


def test_session_start_follows_the_folder_then_the_last_open_then_stamper(demo):
    assert hook("session-start", demo.root).stdout.startswith("# Brief: Stamper")
    demo.ok("open", "workers", "--session", "s1")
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


def test_the_start_hook_gives_the_notices_within_its_limit(wild):
    wild.append(f"{FRONTEND}/gotchas.md", "".join(f"\n## g{n}\n{'😀' * 200}\n" for n in range(90)))
    brief = hook("session-start", wild.root / FRONTEND).stdout
    assert "times/produto/STATE.md is generated, and held text that squadmem did not write" in brief
    assert len(brief.encode("utf-16-le")) // 2 < 10_000
    assert "day and month are ambiguous" in hook("session-start", wild.root / "times/vendas", "s2").stdout


def test_a_session_keeps_its_squad_through_a_rename(space):
    hook("session-start", space.root / "times/shop/web")
    space.move("times/shop/web", "times/shop/site")
    assert hook("session-start", space.root).stdout.startswith("# Brief: shop/site")


def context_of(done):
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""


@pytest.mark.parametrize("event", ["session-start", "session-end", "prompt", "tool", "context"])
def test_in_an_unrelated_folder_a_hook_prints_writes_and_loads_nothing(demo, tmp_path, event):
    demo.ok("agents", "install", "--user")
    folder, home = Space(tmp_path / "unrelated"), Space(Path.home())
    folder.write("knowledge/a.md", "x")
    before = home.files()
    command = [sys.executable, "-X", "importtime", "-m", "squadmem", "hook", event]
    done = subprocess.run(command, cwd=folder.root, input="{}", capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
    assert "argparse" not in done.stderr
    assert [path.name for path in folder.root.iterdir()] == ["knowledge"]
    assert home.files() == before


def test_a_session_keeps_its_squad_wherever_it_goes_and_whoever_opens_another(demo):
    workers = demo.root / "times/produto/loja/workers"
    hook("session-start", demo.root / FRONTEND)
    hook("session-start", workers, "s2")
    demo.ok("open", "platform")
    for session, folder, squad in (("s1", workers, "frontend"), ("s2", demo.root, "workers")):
        brief = hook("session-start", folder, session, source="compact").stdout
        assert brief.startswith(f"# Brief: produto/loja/{squad}")


@pytest.mark.parametrize(("client", "encoding", "unit"), [("claude", "utf-16-le", 2), ("codex", "utf-8", 1)])
def test_each_clients_limit_is_counted_in_its_own_unit_and_used(demo, client, encoding, unit):
    demo.append(f"{FRONTEND}/gotchas.md", "".join(f"\n## 漢字 {n}\n{'漢😀' * 50}\n" for n in range(200)))
    brief = context_of(hook(f"session-start --client {client}", demo.root / FRONTEND))
    assert 9_000 < len(brief.encode(encoding)) // unit < 10_000


def test_a_manual_that_the_client_loads_is_left_out(space):
    space.write("times/shop/CLAUDE.md", "For Claude.\n")
    space.write("times/shop/web/AGENTS.md", "For Codex.\n")
    for client, given in (("claude", ["Codex"]), ("codex", ["Claude"]), ("gemini", ["Claude", "Codex"])):
        brief = context_of(hook(f"session-start --client {client}", space.root / "times/shop/web", client))
        assert re.findall(r"For (\w+)", brief) == given


def test_two_wirings_brief_a_session_once(space):
    space.ok("agents", "install", "--user")
    wirings = ["session-start --client claude", "session-start --client claude --user"]
    assert [bool(hook(one, space.root).stdout) for one in wirings * 2] == [True, False, True, False]
    hook("session-end", space.root)
    assert hook(wirings[1], space.root).stdout


def test_gemini_is_briefed_at_the_next_prompt_once_it_has_lost_its_brief(space):
    def next_prompt(event, **given):
        assert hook(f"{event} --client gemini", space.root, **given).stdout == ""
        return context_of(hook("prompt --client gemini", space.root, source=""))[:8]

    assert next_prompt("session-start", source="clear") == "# Brief:"
    assert next_prompt("context", llm_request={"messages": [{"content": "# Brief: Stamper"}]}) == ""
    assert next_prompt("context", llm_request={"messages": [{"content": "A summary"}]}) == "# Brief:"


def test_cursor_gets_its_own_json_also_from_claude_codes_hook(space):
    given = {"conversation_id": "c", "workspace_roots": [str(space.root)], "cursor_version": "2"}
    done = hook("session-start --client claude", "", feed=json.dumps(given))
    assert json.loads(done.stdout)["additional_context"].startswith("# Brief")
