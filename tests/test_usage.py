import os
import shutil

import pytest

from support import Space, clones, days_ago


def test_use_is_counted_locally_shared_on_a_write_and_follows_the_note(space, tmp_path, monkeypatch):
    def count(where=space):
        return where.json("decay")["notes"][0]["access_count"]

    path, before = space.note("facts/a", 200, header="access_count: 1\n"), space.files()
    space.ok("lookup", "proxy")
    space.ok("lookup", "proxy", "--no-count")
    space.ok("show", path)
    monkeypatch.setenv("SQUADMEM_CACHE", str(tmp_path / "another cache"))
    assert count() == 3
    assert space.files() == before
    space.close("web", journal="j")
    other = Space(shutil.copytree(space.root, tmp_path / "other", ignore=shutil.ignore_patterns("local")))
    other.ok("show", path)
    other.close("web", journal="k")
    assert count(other) == 4
    assert len(os.listdir(other.root / ".squadmem/usage")) == 2
    space.ok("undo")
    assert count() == 3
    assert space.files() == before
    space.ok("decay", "--apply")
    space.ok("lookup", "proxy", "--archive")
    space.ok("restore", "a")
    assert count() == 4


def test_a_usage_file_in_format_1_is_read(empty):
    empty.note("facts/a", 1)
    empty.write(
        ".squadmem/usage/m.json",
        f'{{"format": 1, "folded": 9, "accesses": '
        f'{{"knowledge/facts/a.md@{days_ago(1)}": [7, "2027-01-01"]}}}}',
    )
    assert empty.json("decay")["notes"][0]["access_count"] == 7


def counts(space):
    return {note["path"].rpartition("/")[2]: note["access_count"] for note in space.json("decay")["notes"]}


def look(space, name, times):
    for _ in range(times):
        space.ok("show", f"knowledge/facts/{name}")


@pytest.mark.parametrize("by", ["sync", "git pull"])
def test_two_copies_with_one_host_name_and_path_both_keep_their_counts(tmp_path, by):
    (here,) = clones(tmp_path, 1)

    def swap():
        for old, new in (("clone0", "spare"), ("image", "clone0"), ("spare", "image")):
            (tmp_path / old).rename(tmp_path / new)

    look(here, "n1.md", 1)
    here.ok("sync")
    shutil.copytree(here.root, tmp_path / "image")
    for _ in range(2):
        for name, times in (("n1.md", 3), ("n5.md", 2)):
            look(here, name, times)
            if by == "git pull":
                here.close("web", journal=f"{name} {os.urandom(4).hex()}")
                here.commit()
                here.git("pull", "--no-rebase", "--no-edit")
            here.ok("sync")
            swap()
    for _ in range(2):
        here.ok("sync")
        assert (counts(here)["n1.md"], counts(here)["n5.md"]) == (7, 4)
        swap()


def test_two_branches_of_one_clone_count_nothing_twice(tmp_path):
    (here,) = clones(tmp_path, 1)
    for branch in ("one", "two"):
        here.git("switch", "-qc", branch, "main")
        look(here, "n1.md", 2)
        here.close("web", journal=branch)
        here.commit()
    here.git("merge", "--no-edit", "one")
    assert counts(here)["n1.md"] == 4
