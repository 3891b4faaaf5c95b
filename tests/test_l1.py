import datetime as dt
import shutil

from squadmem import commit, plan_close
from squadmem.workspace.root import Workspace
from support import FRONTEND, Space

STATE, DECISIONS = f"{FRONTEND}/memory/STATE.md", f"{FRONTEND}/memory/decisions.md"


def test_l1_is_the_same_everywhere_and_written_only_when_it_differs(wild, tmp_path):
    other = Space(shutil.copytree(wild.root, tmp_path / "other", copy_function=shutil.copyfile))
    assert "produto/STATE.md is out of date" in wild.refused("aggregate", "--check")
    assert "state-by-hand" in wild.run("aggregate").err
    other.ok("open", "stamper")
    assert wild.files() == other.files()
    l1 = wild.root / "times/produto/STATE.md"
    written, clean = l1.stat().st_mtime_ns, l1.read_bytes()
    wild.ok("open", "frontend")
    assert l1.stat().st_mtime_ns == written
    wild.append("times/produto/STATE.md", "<<<<<<< HEAD\nby hand\n")
    assert "state-by-hand" in wild.run("open", "frontend").err
    assert l1.read_bytes() == clean
    assert "-by hand" in wild.ok("history", 2)


def test_state_and_l1_stop_growing(space):
    workspace, sizes = Workspace(space.root), []
    for n in range(60):
        close = {"status": f"s{n:03}", "decisions": [{"title": f"d{n:03}"}]}
        commit(workspace, lambda close=close: plan_close(workspace, "web", close, dt.datetime.now()))
        sizes.append(
            [len(space.read(path)) for path in ("times/shop/STATE.md", "times/shop/web/memory/STATE.md")]
        )
    assert sizes[19] == sizes[-1]
