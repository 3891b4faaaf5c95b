"""After a plain `git pull`, an edit is not stranded in the archive."""

import pytest

from clones import converge

NOTE = "knowledge/facts/n70.md"


def archived_and_edited(pair):
    a, b = pair
    a.ok("decay", "--apply", "--preset", "60/61/62")
    b.append(NOTE, "\nThe bucket moved to narwhal.\n")
    return b.read(NOTE)


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase", "--autostash"])
def test_the_editor_pulls(pair, how):
    a, b = pair
    edited = archived_and_edited(pair)
    a.ok("sync")
    if how != "--autostash":
        b.commit()
    b.git("pull", how, "--no-edit")
    assert NOTE not in b.files()
    assert b.found("narwhal") == ["n70"]
    assert b.read(NOTE) == edited
    converge(pair[::-1])
    assert [path for path in a.files() if "n70" in path] == [NOTE]


@pytest.mark.parametrize("searches_first", [False, True])
def test_the_archiver_rebases_onto_the_edit(pair, searches_first):
    a, b = pair
    edited = archived_and_edited(pair)
    b.ok("sync")
    a.commit()
    if searches_first:
        a.git("fetch", "-q")
        assert a.found("narwhal") == []
    archived = {path for path in a.files() if path.startswith("archive/") and "n70" not in path}
    a.git("pull", "--rebase")
    assert NOTE not in a.files()
    assert a.found("narwhal") == ["n70"]
    assert a.read(NOTE) == edited
    converge(pair)
    assert [path for path in b.files() if "n70" in path] == [NOTE]
    assert {path for path in b.files() if path.startswith("archive/")} == archived


def test_the_archiver_pulls_and_pushes_and_the_nightly_run_mends_it(pair):
    a, b = pair
    edited = archived_and_edited(pair)
    b.ok("sync")
    a.commit()
    a.git("pull", "--no-rebase", "--no-edit")
    a.git("push", "-q")
    assert "so it is back" in b.ok("nightly")
    assert b.git("show", f"origin/main:{NOTE}") == edited.rstrip()
    assert b.git("status", "--porcelain") == ""


def test_an_edit_made_in_the_archive_stays_there(pair):
    a, b = pair
    a.ok("decay", "--apply", "--preset", "60/61/62")
    converge(pair)
    (copy,) = [path for path in a.files() if "n70" in path]
    a.append(copy, "\nA correction.\n")
    a.ok("sync")
    b.git("pull", "-q")
    assert b.found("correction") == []
    assert b.git("status", "--porcelain") == ""
