"""What arrives never takes the place of text that git does not hold."""

import pytest

from clones import L1, STATE, assert_merged, everything, refuses, rival_closes


@pytest.mark.parametrize("diverged", [False, True])
@pytest.mark.parametrize("path", ["notes.txt", "knowledge/mine/a.md", ".plans/p/PLAN-NOTES.md"])
def test_an_untracked_or_ignored_file_is_never_overwritten(pair, path, diverged):
    a, b = pair
    a.write(path, "theirs")
    a.commit()
    a.ok("sync")
    b.write(".git/info/exclude", "mine/\n.plans/\n")
    b.write(path, "mine")
    if diverged:
        b.close("web", journal="new")
    assert path in refuses(b, "sync")
    assert path in refuses(b, "nightly")


def test_an_ignored_folder_is_not_replaced_by_a_file(pair):
    a, b = pair
    a.write("scratch", "theirs")
    a.commit()
    a.ok("sync")
    b.write(".git/info/exclude", "scratch/\n")
    b.write("scratch/mine.txt", "mine")
    assert "scratch" in refuses(b, "sync")


@pytest.mark.parametrize("key", ["pull.ff", "merge.ff"])
def test_a_git_that_allows_no_merge_gets_none(pair, key):
    a, b = pair
    b.git("config", key, "only")
    rival_closes(a, b)
    a.ok("sync")
    assert "git config pull.ff true" in refuses(b, "sync")
    b.git("config", "pull.ff", "true")
    b.ok("sync")
    assert_merged(b)


def test_the_users_merge_options_stash_and_squash_nothing(pair):
    a, b = pair
    for key, value in {"merge.autoStash": "true", "branch.main.mergeOptions": "--squash --no-ff"}.items():
        b.git("config", key, value)
    rival_closes(a, b)
    a.ok("sync")
    b.write("staged.py", "x")
    b.git("add", "staged.py")
    b.ok("sync")
    assert_merged(b)
    assert b.git("status", "--porcelain") == "A  staged.py"


def test_code_is_merged_by_git_with_its_renames_and_its_conflicts(pair):
    a, b = pair
    lines = "".join(f"line {n}\n" for n in range(20))
    a.write("old.py", lines)
    a.commit()
    a.ok("sync")
    b.ok("sync")
    a.git("mv", "old.py", "new.py")
    b.write("old.py", lines + "more\n")
    rival_closes(a, b)
    for machine in pair:
        machine.commit()
        machine.ok("sync")
    assert b.read("new.py") == lines + "more\n"
    assert_merged(b)
    a.ok("sync")
    for machine in pair:
        machine.append("new.py", machine.root.name)
        machine.commit()
    a.ok("sync")
    assert "new.py: changed in the same place" in refuses(b, "sync")


def test_a_dry_run_foresees_the_l1_of_what_arrives(pair):
    a, b = pair
    a.replace(STATE, "start", "by hand")
    a.commit()
    a.git("push", "-q")
    before, foreseen = everything(b), b.ok("nightly", "--dry-run")
    assert everything(b) == before
    assert foreseen.endswith(b.ok("nightly"))
    assert "by hand" in b.git("show", f"origin/main:{L1}")


@pytest.mark.parametrize("hiding", ["--skip-worktree", "--assume-unchanged", "sparse"])
def test_l1_is_of_the_committed_files_where_git_does_not_look_at_the_working_ones(pair, hiding):
    b = pair[1]
    if hiding == "sparse":
        b.git("sparse-checkout", "set", "times/shop/api")
    else:
        b.git("update-index", hiding, STATE)
        b.replace(STATE, "start", "only here")
    b.close("api", status="new")
    b.ok("sync")
    shared = b.git("show", f"origin/main:{L1}")
    assert "**Status:** new" in shared
    assert "## shop/web\n\n- **Status:** start" in shared
