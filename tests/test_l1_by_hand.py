"""Text typed into a Time's generated STATE.md ends in a tracked, searchable note."""

import pytest

from support import clones

L1 = "times/shop/STATE.md"


def by_hand(space):
    return [data.decode() for path, data in sorted(space.files().items()) if "state-by-hand" in path]


def test_a_whole_file_is_moved_and_found(space):
    space.write(L1, "# Shop\n\nOkapi launch first.\n")
    said = space.run("open", "web").err
    (hit,) = space.json("lookup", "okapi")
    assert hit["path"] in said
    assert hit["path"].startswith("times/shop/memory/")
    assert by_hand(space)[0].endswith("# Shop\n\nOkapi launch first.\n")


def test_of_an_edited_file_only_the_edit_is_moved_and_undo_leaves_it(space):
    space.close("web", status="Zebra")
    space.append(L1, "\nOkapi first.\n")
    space.ok("add", "decision", "One", "--squad", "web")
    space.ok("add", "decision", "Two", "--squad", "web")
    space.ok("undo", 3)
    (note,) = by_hand(space)
    assert "Okapi first." in note
    assert "Zebra" not in note


def test_a_conflict_between_generated_texts_leaves_no_note(space):
    space.close("web", status="Ours")
    ours = space.read(L1)
    space.close("web", status="Theirs")
    space.write(L1, f"<<<<<<< HEAD\n{ours}=======\n{space.read(L1)}>>>>>>> main\n")
    space.ok("aggregate")
    assert by_hand(space) == []


@pytest.mark.parametrize("committed", [False, True])
def test_sync_carries_what_either_clone_typed(tmp_path, committed):
    one, two = clones(tmp_path, 2)
    one.write(L1, "Okapi first.\n")
    one.commit()
    one.git("push", "-q")
    two.append(L1, "\nZebra second.\n")
    if committed:
        two.commit()
    assert "state-by-hand" in "".join(two.run("sync")[1:])
    one.ok("sync")
    assert not two.git("status", "--porcelain")
    assert all(word in "".join(by_hand(two)) for word in ("Okapi", "Zebra"))
    assert all(word in "".join(by_hand(one)) for word in ("Okapi", "Zebra"))
