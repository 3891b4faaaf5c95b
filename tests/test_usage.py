import os
import shutil

from support import Space, days_ago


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
