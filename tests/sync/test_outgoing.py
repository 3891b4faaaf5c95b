"""The credential check covers all that a push would send."""

import shutil

import pytest

from clones import STATE, converge, hook, published, refuses, rival_closes
from support import TOKEN, Space

NOTE = "knowledge/facts/a b.md"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-be", "utf-32", "shift_jis"])
def test_any_encoding(pair, encoding):
    pair[0].write(NOTE, f"° one\n\ntoken: {TOKEN}\n".encode(encoding))
    assert f"{NOTE}, line 3," in refuses(pair[0], "sync")


@pytest.mark.parametrize("path", [NOTE, "deploy.sh"])
def test_an_earlier_commit_whose_remedy_works(pair, path):
    a = pair[0]
    a.write(path, TOKEN)
    a.commit()
    a.write(path, "removed")
    a.commit()
    said = refuses(a, "sync")
    assert TOKEN not in said
    a.git(*said.split("`")[1].split()[1:])
    a.ok("sync")
    assert TOKEN not in published(a)


def test_a_commit_message_and_the_nightly_run(pair):
    a = pair[0]
    a.close("web", journal="new")
    a.commit(f"Use {TOKEN}")
    assert "its message" in refuses(a, "nightly")


def test_a_first_push(space, tmp_path):
    space.git("init", "-q")
    space.write(NOTE, TOKEN)
    space.ok("sync", "--allow-secrets")
    space.close("web", journal="It stays here, so it blocks nothing")
    space.ok("sync")
    Space(tmp_path / "remote.git").git("init", "-q", "--bare")
    space.git("remote", "add", "origin", tmp_path / "remote.git")
    assert NOTE in refuses(space, "sync")


def test_what_a_hook_or_a_merge_by_hand_adds(pair):
    a, b = pair
    rival_closes(a, b)
    hook(a, "pre-commit", f"echo {TOKEN} >added; git add added")
    assert "added, line 1" in a.run("sync").err
    b.ok("sync")
    hook(a, "pre-commit", "true")
    a.git("reset", "-q", "--hard", "HEAD~")
    a.ok("add", "note", "Ours")
    a.commit()
    a.git("pull", "-q", "--no-rebase", "--no-commit")
    a.append(STATE, f"\n{TOKEN}\n")
    a.commit()
    assert STATE in refuses(a, "sync")
    assert TOKEN not in published(a)


def test_one_that_the_remote_has_blocks_no_copy_of_it(pair):
    a, b = pair
    a.note("facts/old", 300, f"The key is {TOKEN}.")
    a.replace(STATE, "start", f"use {TOKEN}")
    a.ok("sync", "--allow-secrets")
    b.ok("sync")
    b.ok("decay", "--apply")
    b.append("knowledge/facts/n1.md", f"Again {TOKEN}\n")
    converge(pair[::-1])


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_lfs_memory_is_merged_and_checked_as_text(pair):
    a, b = pair
    for machine in pair:
        machine.git("lfs", "install", "--local")
        machine.git("remote", "set-url", "origin", (a.root.parent / "remote.git").as_uri())
    a.git("lfs", "track", "decisions.md")
    a.git("add", "--renormalize", ".")
    a.commit()
    converge(pair)
    rival_closes(a, b)
    converge(pair)
    assert {"from a", "from b"} <= set(a.titles("web"))
    a.append("times/shop/web/memory/decisions.md", TOKEN)
    assert "decisions.md, line" in refuses(a, "sync")


def test_a_commit_of_a_branch_that_was_purged_from_the_remote(pair):
    a, b = pair
    a.write(NOTE, TOKEN)
    a.commit()
    a.git("push", "-q", "origin", "HEAD:topic")
    b.git("push", "-q", "origin", ":topic")
    assert NOTE in refuses(a, "sync")
