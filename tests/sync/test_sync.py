import datetime as dt
import os
import shlex
import subprocess
import sys

import pytest

from soak import random_machines
from squadmem.changes.apply import commit
from squadmem.sessions.close import plan_close
from squadmem.sync import round_trip
from squadmem.sync.activity import activity, diff, mark_seen
from squadmem.workspace.root import Workspace
from support import SQUADMEM, TODAY, TOKEN, Space, clones, days_ago

STATE, L1 = "times/shop/web/memory/STATE.md", "times/shop/STATE.md"
posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")


@pytest.fixture
def pair(tmp_path):
    return clones(tmp_path, 2)


def everything(space):
    return (
        space.files(),
        space.git("rev-parse", "HEAD"),
        space.git("status", "--porcelain"),
        space.git("diff", "--cached"),
        space.git("stash", "list"),
    )


def close_at(space, minutes, **values):
    workspace, now = Workspace(space.root), dt.datetime.now().astimezone() + dt.timedelta(minutes=minutes)
    commit(workspace, lambda: plan_close(workspace, "web", values, now))


def rival_closes(a, b):
    close_at(
        a, 2, status="later status", problems=["only here"], decisions=[{"title": "from a", "why": "same"}]
    )
    close_at(b, 1, status="earlier status", next="only there", decisions=[{"title": "from b", "why": "same"}])


def assert_merged(space):
    (state,) = [squad for squad in space.json("tree") if squad["name"] == "shop/web"]
    assert (state["status"], state["problems"], state["next"]) == (
        "later status",
        ["only here"],
        "only there",
    )
    assert sorted(
        (e["title"], e["body"]) for e in space.json("log", "web") if e["title"].startswith("from")
    ) == [("from a", "**Why:** same"), ("from b", "**Why:** same")]


def test_sync_merges_by_meaning_and_leaves_other_files_alone(pair):
    a, b = pair
    rival_closes(a, b)
    b.write("staged.py", "x")
    b.git("add", "staged.py")
    b.write("times/shop/web/untracked.py", "y")
    for machine in (a, b, a):
        machine.ok("sync")
    assert_merged(a)
    assert "earlier status" in a.read("times/shop/web/memory/journal.md") and "from b" in a.read(L1)
    assert b.git("status", "--porcelain") == "A  staged.py\n?? times/shop/web/untracked.py"
    assert a.files().items() < b.files().items() and a.git("status", "--porcelain") == ""


@pytest.mark.parametrize("preset", ["moderado", "1/2/3"])
@pytest.mark.parametrize("editor", [0, 1])
def test_an_edit_outranks_decay(pair, preset, editor):
    pair[editor].append("knowledge/facts/n20.md", "\nMy edit.\n")
    edited = pair[editor].read("knowledge/facts/n20.md")
    pair[1 - editor].ok("decay", "--apply", "--preset", preset)
    for machine in (*pair, pair[0]):
        machine.ok("sync")
    assert pair[0].read("knowledge/facts/n20.md") == edited and pair[0].files() == pair[1].files()
    assert not list(pair[0].root.glob("archive/*/facts/n20.md"))


def test_a_true_conflict_stops_and_changes_nothing(pair):
    for machine in pair:
        machine.append("times/shop/CLAUDE.md", f"{machine.root.name}\n")
        machine.close("web", journal=machine.root.name)
    pair[0].ok("sync")
    before = everything(pair[1])
    assert "times/shop/CLAUDE.md" in pair[1].refused("sync") and everything(pair[1]) == before


def test_sync_refuses_a_credential_and_a_dry_run_changes_nothing(pair):
    a = pair[0]
    a.append(STATE, f"\n{TOKEN}\n")
    before, said = everything(a), a.refused("sync")
    assert "STATE.md, line" in said and TOKEN not in said
    a.ok("sync", "--allow-secrets", "--dry-run")
    assert everything(a) == before
    a.ok("sync", "--allow-secrets")
    a.append(STATE, "more\n")
    a.ok("sync")


def test_a_workspace_below_the_top_of_its_repository(tmp_path):
    first, second = clones(tmp_path, 2)
    first.git("rm", "-rq", ".")
    a, b = Space(first.root / "my memory"), Space(second.root / "my memory")
    a.ok("new", "shop/web")
    first.commit()
    a.ok("sync")
    b.ok("sync")
    rival_closes(a, b)
    a.ok("sync")
    b.ok("sync")
    assert_merged(b)
    assert second.git("status", "--porcelain") == ""


def test_plain_git_merges_by_meaning_through_the_driver(pair):
    a, b = pair
    b.ok("sync", "--setup")
    rival_closes(a, b)
    a.ok("sync")
    b.commit()
    b.git("pull", "--no-rebase", "--no-edit")
    assert_merged(b)
    assert "earlier status" in b.git("show", f"HEAD:{STATE}")
    b.close("web", journal="next time")
    assert "earlier status" in b.read("times/shop/web/memory/journal.md") and "earlier status" not in b.read(
        STATE
    )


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
    bare = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ} | {
        "PATH": os.environ["PATH"],
        "HOME": str(a.root.parent),
    }
    subprocess.run(
        [*SQUADMEM, "nightly", "--root", server.root], env=bare, stdin=subprocess.DEVNULL, check=True
    )
    assert server.git("show", "--name-only", "--format=%s", "origin/main").split("\n\n") == [
        f"chore(state): aggregation cron noturno {TODAY}",
        L1,
    ]
    published = server.git("show", f"origin/main:{L1}")
    assert "by hand" in published and "private draft" not in published and "private draft" in server.read(L1)
    assert server.git("status", "--porcelain") == dirty
    before = everything(server)
    server.ok("nightly")
    assert everything(server) == before and " ok: Nothing to commit" in server.json("health")["last_nightly"]


def test_nightly_does_not_push_the_users_own_commits(pair):
    server = pair[1]
    server.write("wip.py", "x")
    server.commit()
    assert "Not pushed" in server.ok("nightly") and "wip.py" not in server.git("ls-tree", "origin/main")


def test_nightly_retries_when_its_push_loses_a_race(pair, monkeypatch):
    (a, server), integrate, races = pair, round_trip._integrate, ["second"]
    stale_remote(a, "first")

    def racing(*arguments):
        if races:
            stale_remote(a, races.pop())
        return integrate(*arguments)

    monkeypatch.setattr(round_trip, "_integrate", racing)
    server.ok("nightly")
    assert (
        "second first" in server.git("show", f"origin/main:{L1}")
        and server.git("status", "--porcelain") == ""
    )


def test_nightly_fails_clearly_offline_or_mid_merge(pair, tmp_path):
    server = pair[1]
    server.append(STATE, "\n## Next\nstale\n")
    server.ok("aggregate")
    server.ok("lookup", "start")
    server.write(f".squadmem/local/logs/nightly-{days_ago(15)}.log", "old")
    (tmp_path / "remote.git").rename(tmp_path / "away.git")
    before = everything(server)
    assert "cannot be reached" in server.refused("nightly") and everything(server) == before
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
    assert (
        wild.git("show", "--name-only", "--format=") == "times/infra/STATE.md"
        and wild.git("status", "--porcelain") == ""
    )


def test_the_weekly_decay_is_pushed_but_spares_uncommitted_notes(pair):
    a, server = pair
    server.append("knowledge/facts/n20.md", "private\n")
    server.ok("nightly", "--decay")
    a.ok("sync")
    assert "decay_stage" in a.read("knowledge/facts/n40.md") and b"private" not in b"".join(
        a.files().values()
    )
    assert server.git("status", "--porcelain") == " M knowledge/facts/n20.md"


@posix
def test_schedule_edits_only_its_own_block_and_its_lines_run(tmp_path, monkeypatch):
    space, table = Space(tmp_path / "it's 100% mine"), tmp_path / "table"
    space.ok("new", "shop/web")
    (space.root / L1).unlink()
    fake = tmp_path / "bin/crontab"
    fake.parent.mkdir()
    fake.write_text(
        f'#!/bin/sh\nif [ "$1" = -l ]; then cat {shlex.quote(str(table))}; '
        f"else cat > {shlex.quote(str(table))}; fi\n"
    )
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{fake.parent}:{os.environ['PATH']}")
    assert "was not changed" in space.refused("schedule", "--install") and not table.exists()
    table.write_text("1 2 3 4 5 mine\n")
    for _ in range(2):
        space.ok("schedule", "--install")
    assert table.read_text() == "1 2 3 4 5 mine\n" + space.ok("schedule")
    daily, weekly = (line for line in table.read_text().splitlines() if sys.executable in line)
    assert daily.startswith("0 3 * * * ") and weekly.startswith("0 2 * * 1 ") and "100\\%" in daily
    subprocess.run(["/bin/sh", "-c", daily[10:].replace("\\%", "%")], env={}, check=True)
    assert (space.root / L1).exists()
    space.ok("schedule", "--remove")
    assert table.read_text() == "1 2 3 4 5 mine\n"


def test_activity_joins_our_history_and_gits(pair):
    a, b = pair
    workspace = Workspace(b.root)
    mark_seen(workspace, activity(workspace))
    a.close("web", journal="from afar")
    a.ok("sync")
    b.ok("sync")
    b.ok("add", "gotcha", "from here", "--squad", "web")
    b.write("knowledge/facts/typed.md", "in an editor")
    diffs = {event.actor: diff(workspace, event) for event in activity(workspace) if event.new}
    assert (
        "+from afar" in diffs["git: Test"]
        and "from here" in diffs["command line"]
        and "typed.md" in diffs["editor"]
    )


@pytest.mark.parametrize("seed", [1, 2])
def test_three_machines_converge(tmp_path, seed):
    assert random_machines(tmp_path, 40, seed)["sync"] > 3
