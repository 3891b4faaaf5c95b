"""The unattended run."""

import os
import subprocess

from clones import L1, STATE, everything
from squadmem.sync import remote
from support import SQUADMEM, TODAY, days_ago


def stale_remote(machine, text="by hand"):
    machine.replace(STATE, "## Status\n\n", f"## Status\n\n{text} ")
    machine.commit()
    machine.git("push", "-q")


def test_nightly_commits_only_l1_and_publishes_nothing_uncommitted(pair):
    a, server = pair
    stale_remote(a)
    server.close("api", status="private draft")
    server.write("staged.py", "x")
    server.git("add", "staged.py")
    dirty = server.git("status", "--porcelain")
    bare = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    bare["HOME"] = str(a.root.parent)
    subprocess.run(
        [*SQUADMEM, "nightly", "--root", server.root], env=bare, stdin=subprocess.DEVNULL, check=True
    )
    assert server.git("show", "--name-only", "--format=%s", "origin/main").split("\n\n") == [
        f"chore(state): aggregation cron noturno {TODAY}",
        L1,
    ]
    published = server.git("show", f"origin/main:{L1}")
    assert "by hand" in published
    assert "private draft" not in published
    assert "private draft" in server.read(L1)
    assert server.git("status", "--porcelain") == dirty
    before = everything(server)
    server.ok("nightly")
    assert everything(server) == before
    assert " ok: Nothing to commit" in server.json("health")["last_nightly"]


def test_nightly_does_not_push_the_users_own_commits(pair):
    server = pair[1]
    server.write("wip.py", "x")
    server.commit()
    assert "Not pushed" in server.ok("nightly")
    assert "wip.py" not in server.git("ls-tree", "origin/main")


def test_nightly_retries_when_its_push_loses_a_race(pair, monkeypatch):
    a, server = pair
    push = remote.push
    races = ["second"]
    stale_remote(a, "first")

    def racing(*arguments):
        if races:
            stale_remote(a, races.pop())
        return push(*arguments)

    monkeypatch.setattr(remote, "push", racing)
    server.ok("nightly")
    assert "second first" in server.git("show", f"origin/main:{L1}")
    assert server.git("status", "--porcelain") == ""


def test_nightly_fails_clearly_offline_or_mid_merge(pair, tmp_path):
    server = pair[1]
    server.append(STATE, "\n## Next\nstale\n")
    server.ok("aggregate")
    server.ok("lookup", "start")
    server.write(f".squadmem/local/logs/nightly-{days_ago(15)}.log", "old")
    (tmp_path / "remote.git").rename(tmp_path / "away.git")
    before = everything(server)
    assert "cannot be reached" in server.refused("nightly")
    assert everything(server) == before
    assert "nightly" in [alert["key"] for alert in server.json("health")["alerts"]]
    assert os.listdir(server.root / ".squadmem/local/logs") == [f"nightly-{TODAY}.log"]
    (server.root / ".git/rebase-merge").mkdir()
    assert "rebase is in progress" in server.refused("nightly")


def test_nightly_without_a_remote_or_a_repository(wild):
    wild.ok("nightly")
    wild.ok("aggregate", "--check")
    (wild.root / "times/infra/STATE.md").unlink()
    wild.git("init", "-q")
    wild.commit()
    wild.ok("nightly")
    assert wild.git("show", "--name-only", "--format=") == "times/infra/STATE.md"
    assert wild.git("status", "--porcelain") == ""


def test_the_weekly_decay_is_pushed_but_spares_uncommitted_notes(pair):
    a, server = pair
    server.append("knowledge/facts/n20.md", "private\n")
    server.ok("nightly", "--decay")
    a.ok("sync")
    assert "decay_stage" in a.read("knowledge/facts/n40.md")
    assert b"private" not in b"".join(a.files().values())
    assert server.git("status", "--porcelain") == " M knowledge/facts/n20.md"


def test_a_dry_run_says_what_the_real_run_then_does(pair):
    server = pair[1]
    server.append("knowledge/facts/n20.md", "private\n")
    before, foreseen = everything(server), server.ok("nightly", "--decay", "--dry-run")
    assert everything(server) == before
    done = server.ok("nightly", "--decay")
    assert done.startswith("Decay (moderado): 3 notes moved. Committed 6 files, pushed.")
    assert foreseen == f"Dry run, nothing changed. It would have: {done}"
