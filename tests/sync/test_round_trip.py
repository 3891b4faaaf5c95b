"""Commit, take in the remote's changes, and push."""

import pytest

from clones import L1, STATE, assert_merged, everything, rival_closes
from soak import random_machines
from support import TOKEN, Space, clones


def test_sync_merges_by_meaning_and_leaves_other_files_alone(pair):
    a, b = pair
    rival_closes(a, b)
    b.write("staged.py", "x")
    b.git("add", "staged.py")
    b.write("times/shop/web/untracked.py", "y")
    for machine in (a, b, a):
        machine.ok("sync")
    assert_merged(a)
    assert "earlier status" in a.read("times/shop/web/memory/journal.md")
    assert "from b" in a.read(L1)
    assert b.git("status", "--porcelain") == "A  staged.py\n?? times/shop/web/untracked.py"
    assert a.files().items() < b.files().items()
    assert a.git("status", "--porcelain") == ""


def test_sync_refuses_a_credential_and_a_dry_run_changes_nothing(pair):
    a = pair[0]
    a.append(STATE, f"\n{TOKEN}\n")
    before = everything(a)
    said = a.refused("sync")
    assert "STATE.md, line" in said
    assert TOKEN not in said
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


@pytest.mark.parametrize("seed", [1, 2])
def test_three_machines_converge(tmp_path, seed):
    assert random_machines(tmp_path, 40, seed)["sync"] > 3
