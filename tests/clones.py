"""What the tests of sync do to a pair of clones, and look at afterwards."""

import datetime as dt

from squadmem import commit, plan_close
from squadmem.workspace.root import Workspace
from support import Space

STATE = "times/shop/web/memory/STATE.md"
L1 = "times/shop/STATE.md"


def everything(space):
    return (
        space.files(),
        space.git("rev-parse", "HEAD"),
        space.git("status", "--porcelain"),
        space.git("diff", "--cached"),
        space.git("stash", "list"),
    )


def refuses(space, *words):
    """The message of a command that must leave the files, the branch, the index and the remote alone."""
    before = everything(space), space.git("ls-remote", "origin", check=False)
    said = space.refused(*words)
    assert (everything(space), space.git("ls-remote", "origin", check=False)) == before
    return said


def published(space, remote="remote.git"):
    """All the text that ever reached the remote."""
    return Space(space.root.parent / remote).git("log", "--all", "-p", "-m", "--text", "--format=%B")


def converge(pair):
    first, second = pair
    for machine in (first, second, first):
        machine.ok("sync")
    assert first.files() == second.files()


def hook(space, name, script):
    space.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
    (space.root / ".git/hooks" / name).chmod(0o755)


def close_at(space, minutes, **values):
    workspace = Workspace(space.root)
    now = dt.datetime.now().astimezone() + dt.timedelta(minutes=minutes)
    commit(workspace, lambda: plan_close(workspace, "web", values, now))


def rival_closes(a, b):
    close_at(
        a, 2, status="later status", problems=["only here"], decisions=[{"title": "from a", "why": "same"}]
    )
    close_at(b, 1, status="earlier status", next="only there", decisions=[{"title": "from b", "why": "same"}])


def assert_merged(space):
    (state,) = [squad for squad in space.json("tree") if squad["name"] == "shop/web"]
    assert state["status"] == "later status"
    assert state["problems"] == ["only here"]
    assert state["next"] == "only there"
    added = [entry for entry in space.json("log", "web") if entry["title"].startswith("from")]
    assert sorted(entry["title"] for entry in added) == ["from a", "from b"]
    assert [entry["body"] for entry in added] == ["**Why:** same", "**Why:** same"]
