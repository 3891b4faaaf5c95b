"""Crashes, full disks and rival writers: all of a change or none of it."""

import datetime as dt
import errno
import os
import shutil
import subprocess
import threading

import pytest

from soak import rival_closes
from squadmem import commit, plan_close
from squadmem.changes import history
from squadmem.errors import StaleError
from squadmem.workspace.root import Workspace
from support import CLOSE, FRONTEND, SQUADMEM, Space

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
CHANGES = {
    "close": ([], CLOSE),
    "new": ([], ["new", "fresh/squad"]),
    "add": ([], ["add", "note", "N", "text"]),
    "aggregate": ([], ["aggregate"]),
    "decay": ([], ["decay", "--apply"]),
    "restore": (["decay", "--apply"], ["restore", "old"]),
    "undo": (CLOSE, ["undo"]),
    "checkpoint": ([], ["plan", "checkpoint", "--complete", "--decision", "D"]),
    "plan": ([], ["plan", "new", "p", "--phase", "a"]),
    "install": ([], ["agents", "install"]),
}
DISK_CALLS = ("fsync", "replace", "unlink", "mkdir", "rmdir", "chmod")


def die_at(step, space, words):
    """Run a command in a child that dies, with no cleanup, before its nth call to the disk."""
    if not (child := os.fork()):
        calls = iter(range(step, -1, -1))
        for name in DISK_CALLS:
            real = getattr(os, name)
            setattr(os, name, lambda *a, real=real, **k: real(*a, **k) if next(calls, 0) else os._exit(9))
        try:
            space.run(*words)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


def unstamped(space):
    return {
        path: b"".join(
            line
            for line in data.splitlines(True)
            if b"+00:00" not in line and "sessão:** 2".encode() not in line
        )
        for path, data in space.files().items()
    }


@forks
@pytest.mark.parametrize("kind", CHANGES)
def test_a_kill_at_any_step_leaves_all_or_none(wild, tmp_path, kind):
    setup, words = CHANGES[kind]
    wild.note("facts/old", 20)
    if setup:
        wild.ok(*setup)
    done = Space(shutil.copytree(wild.root, tmp_path / "done"))
    done.ok(*words)
    outcomes, squads = (
        (unstamped(wild), unstamped(done)),
        [[s["name"] for s in side.json("tree")] for side in (wild, done)],
    )
    assert outcomes[0] != outcomes[1]
    for step in range(500):
        victim = Space(shutil.copytree(wild.root, tmp_path / "victim"))
        died = die_at(step, victim, words)
        die_at(step % 7, victim, ["tree"])  # Recovery may be killed too.
        names = [squad["name"] for squad in victim.json("tree")]
        assert (unstamped(victim), names) in zip(outcomes, squads, strict=True), step
        shutil.rmtree(victim.root)
        if not died:
            break
    assert 5 < step < 499


@forks
def test_recovery_keeps_edits_made_after_the_crash(wild, tmp_path):
    for step in range(500):
        victim = Space(shutil.copytree(wild.root, tmp_path / str(step)))
        if not die_at(step, victim, CLOSE):
            break
        victim.append(f"{FRONTEND}/memory/decisions.md", "\n\n## 2026-07-01 — By hand\n")
        victim.append(f"{FRONTEND}/memory/STATE.md", "\n## Mine\nkept\n")
        titles = victim.titles("frontend")
        assert "By hand" in titles
        assert "kept" in victim.read(f"{FRONTEND}/memory/STATE.md")
        assert len({"D" in titles, "G" in titles, "J" in titles, "New" in victim.ok("tree")}) == 1


@pytest.mark.parametrize(
    ("call", "code"), [("fsync", errno.ENOSPC), ("replace", errno.EIO), ("mkdir", errno.EROFS)]
)
def test_a_failing_disk_changes_nothing(wild, monkeypatch, call, code):
    real, failures = getattr(os, call), 0
    for step in range(100):
        calls = iter(range(step, -1, -1))

        def failing(*arguments, calls=calls):
            if next(calls, 1) == 0:
                raise OSError(code, os.strerror(code))
            return real(*arguments)

        before = wild.files()
        with monkeypatch.context() as patch:
            patch.setattr(os, call, failing)
            result = wild.run("new", f"t{step}/s") if call == "mkdir" else wild.run(*CLOSE, "--next", step)
        if next(calls, None) is not None:
            break
        if result.code:
            failures += 1
            assert os.strerror(code) in result.err
            assert wild.files() == before
    assert failures > 1


def test_a_read_only_file_is_respected(wild):
    os.chmod(wild.root / FRONTEND / "gotchas.md", 0o444)
    assert "gotchas.md is read-only" in wild.refused(*CLOSE)


def test_an_editor_that_saves_after_the_plan_is_never_overwritten(space):
    workspace, path, saves = Workspace(space.root), "times/shop/web/memory/STATE.md", []

    def plan(most):
        change = plan_close(workspace, "web", {"status": "ours", "journal": "j"}, dt.datetime.now())
        if len(saves) < most:
            saves.append(f"\n## Editor {len(saves)}\n")
            space.append(path, saves[-1])
        return change

    with pytest.raises(StaleError):
        commit(workspace, lambda: plan(5))
    assert space.titles() == []
    commit(workspace, lambda: plan(6))
    assert all(text in space.read(path) for text in ("ours", *saves))


def test_rival_writers_lose_nothing(space):
    assert rival_closes(space, processes=5, closes=5) == 25


def test_a_dead_process_holds_no_lock(space):
    code = (
        "import sys; from squadmem.changes.apply import *\nwith locked(Workspace(sys.argv[1])): "
        "print(flush=True); input()"
    )
    with subprocess.Popen(
        [SQUADMEM[0], "-c", code, space.root], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        holder.kill()
    space.close("web", journal="free")
    assert space.titles() == ["free"]


def test_the_history_is_bounded_but_for_what_is_kept_for_good(space, monkeypatch):
    monkeypatch.setattr(history, "MOST_RECORDS", 5)
    space.move(".squadmem/local/history/000001", ".squadmem/local/history/000001.keep")
    for n in range(12):
        space.ok("add", "gotcha", f"g{n}", "--squad", "web")
    assert [record["number"] for record in space.json("history")] == [13, 12, 11, 10, 9, 1]


def test_a_record_in_format_1_is_read(space):
    space.write("knowledge/a.md", "one 2 three")
    head = (
        '{"format": 1, "when": "2027-01-02T10:00:00+00:00", "title": "T", "actor": "a", "routine": '
        'false, "files": [["knowledge/a.md", 13, 1, 4, 6, ""]]}'
    )
    space.write(".squadmem/local/history/000002", head + "\none two three2")
    space.ok("undo")
    assert space.read("knowledge/a.md") == "one two three"


def test_local_state_stays_out_of_git_after_a_torn_first_write(empty):
    empty.write(".squadmem/local/.gitignore", "")
    empty.ok("init")
    assert empty.git("status", "--porcelain") == "?? squadmem.toml"


def test_a_write_outlasts_a_reader_who_has_the_file_open(space):
    """Only Windows has to wait."""
    with open(space.root / "times/shop/web/memory/STATE.md", "rb") as reader:
        letting_go = threading.Timer(0.3, reader.close)
        letting_go.start()
        space.close("web", status="Written")
        letting_go.join()
    assert "Written" in space.read("times/shop/web/memory/STATE.md")
