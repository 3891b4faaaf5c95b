"""It sends where git would, and refuses the histories that git would."""

from pathlib import Path

import pytest

from clones import converge, published, refuses, rival_closes
from support import Space


def tips(folder):
    lines = Space(folder).git("for-each-ref", "--format=%(refname) %(objectname)").splitlines()
    return dict(line.split() for line in lines)


ROUTES = {
    "plain": {},
    "a default push remote": {"remote.pushDefault": "fork"},
    "the branch's push remote": {"remote.pushDefault": "origin", "branch.main.pushRemote": "fork"},
    "another name, simple": {"branch.main.merge": "refs/heads/other"},
    "another name, upstream": {"branch.main.merge": "refs/heads/other", "push.default": "upstream"},
    "another name, current": {"branch.main.merge": "refs/heads/other", "push.default": "current"},
    "upstream, with a fork": {"remote.pushDefault": "fork", "push.default": "upstream"},
    "nothing": {"push.default": "nothing"},
    "a refspec": {"remote.origin.push": "HEAD:refs/for/main"},
    "a pattern": {"remote.origin.push": "+refs/heads/*:refs/heads/mine/*"},
    "a refspec for another branch": {"remote.origin.push": "refs/heads/x:refs/heads/x"},
    "a push address": {"remote.origin.pushUrl": "../fork.git"},
    "an address for a remote": {"branch.main.remote": "../fork.git"},
}


@pytest.mark.parametrize("name", ROUTES)
def test_sync_pushes_where_git_push_does(pair, tmp_path, name):
    a, remotes = pair[0], [Space(tmp_path / "remote.git"), Space(tmp_path / "fork.git")]
    a.git("push", "-q", "origin", "main:other")
    a.git("clone", "-q", "--bare", remotes[0].root, remotes[1].root)
    a.git("remote", "add", "fork", remotes[1].root)
    for key, value in ROUTES[name].items():
        a.git("config", key, value)
    a.close("web", journal="new")
    a.commit()
    said = a.git("push", "--dry-run", "--porcelain", check=False)
    expected = {
        (Path(said.split()[1]).name, line.split("\t")[1].partition(":")[2])
        for line in said.splitlines()
        if "\t" in line
    }
    assert a.run("sync").code == (0 if expected else 1)
    head = a.git("rev-parse", "HEAD")
    assert expected == {
        (r.root.name, ref) for r in remotes for ref, tip in tips(r.root).items() if tip == head
    }


def test_two_machines_meet_on_a_fork_and_follow_its_upstream(pair, tmp_path):
    a, b = pair
    a.git("init", "-q", "--bare", tmp_path / "fork.git")
    for machine in pair:
        machine.git("remote", "add", "fork", tmp_path / "fork.git")
        machine.git("config", "remote.pushDefault", "fork")
    a.close("api", journal="for everyone")
    a.commit()
    a.git("push", "-q", "origin", "main")
    rival_closes(a, b)
    converge(pair)
    assert "for everyone" in b.read("times/shop/api/memory/journal.md")
    assert "from b" in published(a, "fork.git")
    assert "from " not in published(a).replace("from the", "")


def test_a_tag_with_the_branchs_name_misleads_nothing(pair, tmp_path):
    a = pair[0]
    a.git("tag", "main")
    a.close("web", journal="new")
    a.ok("sync")
    assert tips(tmp_path / "remote.git") == {"refs/heads/main": a.git("rev-parse", "HEAD")}


def shallow(tmp_path):
    Space(tmp_path).git("clone", "-q", "--depth", "1", "--no-local", tmp_path / "remote.git", "shallow")
    return Space(tmp_path / "shallow")


def test_a_new_branch_of_a_shallow_clone_syncs_again_and_again(pair, tmp_path):
    clone = shallow(tmp_path)
    clone.git("switch", "-qc", "topic")
    for text in ("one", "two"):
        clone.close("web", journal=text)
        clone.ok("sync")
    assert "Nothing to" in clone.ok("nightly")
    assert tips(tmp_path / "remote.git")["refs/heads/topic"] == clone.git("rev-parse", "HEAD")


def test_a_shallow_clone_with_no_merge_base_is_refused_until_it_has_one(pair, tmp_path):
    a, clone = pair[0], shallow(tmp_path)
    for age in (1, 5):
        (a.root / f"knowledge/facts/n{age}.md").unlink()
        a.ok("sync")
    clone.git("fetch", "--depth", "1")
    assert "git fetch --unshallow" in refuses(clone, "nightly")
    clone.git("fetch", "--unshallow")
    clone.ok("nightly")
    assert clone.files() == a.files()


def test_unrelated_histories_are_refused_but_a_first_commit_joins_the_remotes(pair, tmp_path):
    for name in ("old", "new"):
        other = Space(tmp_path / name)
        other.git("init", "-q")
        other.ok("add", "note", f"An {name} one")
        if name == "old":
            other.ok("sync")
        other.git("remote", "add", "origin", tmp_path / "remote.git")
        if name == "old":
            assert "unrelated histories" in refuses(other, "sync")
    other.ok("sync")
    pair[0].ok("sync")
    assert pair[0].files() == other.files()


@pytest.mark.parametrize("replaced", [True, False])
@pytest.mark.parametrize("fetched_by", ["sync", "git"])
def test_purged_history_is_never_put_back(pair, tmp_path, replaced, fetched_by):
    a = pair[0]
    a.ok("add", "note", "Okapi")
    a.ok("sync")
    a.git("clone", "-q", tmp_path / "remote.git", tmp_path / "idle")
    idle = Space(tmp_path / "idle")
    a.git("reset", "-q", "--hard", "HEAD~")
    if replaced:
        a.close("api", journal="clean")
        a.commit()
    a.git("push", "-qf")
    idle.close("web", journal="my own work")
    if fetched_by == "git":
        idle.git("fetch")
    assert "was rewritten" in refuses(idle, "nightly")
    idle.git("reflog", "expire", "--expire=all", "--all")
    remedy = refuses(idle, "sync").split("`")[1]
    idle.git(*remedy.split()[1:], check=False)
    idle.git("reset", "-q")  # L1 may conflict, and is written again anyway.
    idle.ok("sync")
    assert "my own work" in published(a)
    assert "Okapi" not in published(a)


def test_a_branch_that_the_remote_deleted_is_not_put_back(pair):
    a, b = pair
    a.git("switch", "-qc", "topic")
    a.close("web", journal="on a topic")
    a.ok("sync")
    b.git("push", "-q", "origin", ":topic")
    a.git("fetch", "--prune")
    assert "is gone from the remote" in refuses(a, "nightly")


def test_a_repository_that_git_will_not_open_is_a_failure(pair, monkeypatch):
    a = pair[0]
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        assert "safe.directory" in a.refused("sync")
        assert "safe.directory" in a.refused("nightly")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(a.root))
        assert "git is not installed" in a.refused("nightly")
    assert " failed: " in a.json("health")["last_nightly"]


@pytest.mark.parametrize("storage", ["files", "reftable"])
def test_an_unfinished_cherry_pick_is_noticed(space, storage):
    space.git("init", "-q", *(["--ref-format=reftable"] if storage == "reftable" else []), check=False)
    if not (space.root / ".git").exists():
        pytest.skip("needs git 2.45")
    for text in ("one", "two", "three"):
        space.write("file", text)
        space.commit()
    space.git("cherry-pick", "HEAD~", check=False)
    space.git("add", "file")
    assert "cherry-pick is in progress" in refuses(space, "sync")
