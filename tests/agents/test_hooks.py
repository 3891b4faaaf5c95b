import subprocess

import pytest

from clients import hook
from support import FRONTEND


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


def test_the_start_hook_gives_the_notices_within_its_limit(wild):
    wild.append(f"{FRONTEND}/gotchas.md", "".join(f"\n## g{n}\n{'😀' * 200}\n" for n in range(90)))
    brief = hook("session-start", wild.root / FRONTEND).stdout
    assert "times/produto/STATE.md is generated, and held text that squadmem did not write" in brief
    assert len(brief.encode("utf-16-le")) // 2 < 10_000
    assert "day and month are ambiguous" in hook("session-start", wild.root / "times/vendas").stdout


def test_a_session_keeps_its_squad_through_a_rename(space):
    hook("session-start", space.root / "times/shop/web")
    space.move("times/shop/web", "times/shop/site")
    assert hook("session-start", space.root).stdout.startswith("# Brief: shop/site")
