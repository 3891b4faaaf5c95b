import datetime as dt

import pytest

from squadmem import commit, plan_close
from support import clones


def close(space, minutes, **values):
    workspace, now = space.store.workspace(), dt.datetime.now().astimezone() + dt.timedelta(minutes=minutes)
    commit(workspace, lambda: plan_close(workspace, "web", values, now))


def web(space, *fields):
    (squad,) = (squad for squad in space.json("tree") if squad["name"] == "shop/web")
    return [squad[field] for field in fields]


@pytest.mark.parametrize("fields", [("status", "problems"), ("problems",)])
def test_undoing_a_close_that_won_a_merge_brings_back_the_other(tmp_path, fields):
    one, two = clones(tmp_path, 2)
    sent = [
        {field: [name] if field == "problems" else name for field in fields} for name in ("Theirs", "Ours")
    ]
    for minutes, (space, values) in enumerate(zip((one, two), sent, strict=True)):
        close(space, minutes, **values)
        space.ok("sync")
    assert web(two, *fields) == list(sent[1].values())

    close(two, 2, problems=["Ours", "Added after the merge"])
    two.ok("undo")
    assert web(two, *fields) == list(sent[1].values())
    assert "another clone's close" in two.run("undo").err
    two.ok("aggregate", "--check")
    assert "**Last session:**" in two.read("times/shop/web/memory/STATE.md")
    two.ok("redo")
    assert web(two, *fields) == list(sent[1].values())
    two.ok("undo")
    for space in (two, one):
        space.ok("sync")
        assert web(space, *fields) == list(sent[0].values())


def test_it_comes_back_after_a_plain_pull_too(tmp_path):
    one, two = clones(tmp_path, 2)
    two.ok("sync", "--setup")
    for minutes, (space, status) in enumerate(((one, "Theirs"), (two, "Ours"))):
        close(space, minutes, status=status)
        space.commit()
    one.git("push", "-q")
    two.git("pull", "--no-rebase", "--no-edit")
    assert web(two, "status") == ["Ours"]
    two.ok("undo")
    assert web(two, "status") == ["Theirs"]
