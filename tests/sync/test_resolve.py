"""Whose text survives when both sides changed a file."""

import pytest

from clones import converge, everything

NOTE = "knowledge/facts/n20.md"
# Presets that put that note, which is 20 days old, at each stage.
FULL, SUMMARY, ONELINER, ARCHIVED = "100/200/300", "15/200/300", "12/15/300", "1/2/3"


def decay(space, preset):
    space.ok("decay", "--apply", "--preset", preset)


def edit(space, old, new):
    space.replace(NOTE, old, new)
    return space.read(NOTE)


def archived_copies(space):
    return {file.name: file.read_bytes().decode() for file in space.root.glob("archive/*/facts/n20*.md")}


def test_a_true_conflict_stops_and_changes_nothing(pair):
    for machine in pair:
        machine.append("times/shop/CLAUDE.md", f"{machine.root.name}\n")
        machine.close("web", journal=machine.root.name)
    pair[0].ok("sync")
    before = everything(pair[1])
    assert "times/shop/CLAUDE.md" in pair[1].refused("sync")
    assert everything(pair[1]) == before


@pytest.mark.parametrize("preset", ["moderado", "1/2/3"])
@pytest.mark.parametrize("editor", [0, 1])
def test_an_edit_outranks_decay(pair, preset, editor):
    pair[editor].append("knowledge/facts/n20.md", "\nMy edit.\n")
    edited = pair[editor].read("knowledge/facts/n20.md")
    pair[1 - editor].ok("decay", "--apply", "--preset", preset)
    for machine in (*pair, pair[0]):
        machine.ok("sync")
    assert pair[0].read("knowledge/facts/n20.md") == edited
    assert pair[0].files() == pair[1].files()
    assert not list(pair[0].root.glob("archive/*/facts/n20.md"))


def test_edits_to_different_lines_of_a_note_merge(pair):
    a, b = pair
    original = a.read(NOTE)
    edit(a, "25 MB", "50 MB")
    edit(b, "too costly", "too slow")
    converge(pair)
    assert a.read(NOTE) == original.replace("25 MB", "50 MB").replace("too costly", "too slow")


def test_edits_to_one_line_of_a_note_stop_the_sync_and_change_nothing(pair):
    a, b = pair
    edit(a, "25 MB", "50 MB")
    edit(b, "25 MB", "75 MB")
    a.ok("sync")
    before = everything(b)
    assert f"{NOTE}: changed in the same place" in b.refused("sync")
    assert everything(b) == before
    assert b.git("ls-remote", "origin", "main").startswith(a.git("rev-parse", "HEAD"))


@pytest.mark.parametrize("preset", [ONELINER, ARCHIVED])
def test_a_note_edited_then_shortened_outranks_plain_decay(pair, sides, preset):
    a, b = sides
    edited = edit(a, "25 MB", "50 MB")
    decay(a, SUMMARY)
    shortened = a.read(NOTE)
    decay(b, preset)
    converge(pair)
    assert b.read(NOTE) == shortened
    assert archived_copies(b) == {"n20.md": edited}


def test_an_edit_keeps_the_note_and_a_rival_edit_that_was_shortened_stays_in_the_archive(pair, sides):
    a, b = sides
    shortened_later = edit(a, "25 MB", "50 MB")
    decay(a, SUMMARY)
    left_whole = edit(b, "25 MB", "75 MB")
    converge(pair)
    assert a.read(NOTE) == left_whole
    assert archived_copies(a) == {"n20.md": shortened_later}


def test_archiving_outranks_shortening(pair, sides):
    a, b = sides
    original = a.read(NOTE)
    decay(a, SUMMARY)
    decay(b, ARCHIVED)
    converge(pair)
    assert NOTE not in a.files()
    assert archived_copies(a) == {"n20.md": original}


def test_two_edited_texts_archived_under_one_name_both_stay(pair):
    a, b = pair
    from_a = edit(a, "25 MB", "50 MB")
    from_b = edit(b, "25 MB", "75 MB")
    decay(a, ARCHIVED)
    decay(b, ARCHIVED)
    converge(pair)
    assert NOTE not in a.files()
    assert archived_copies(a) == {"n20.md": from_b, "n20~2.md": from_a}


def test_an_edited_text_takes_the_archived_name_from_an_unedited_one(pair, sides):
    a, b = sides
    edited = edit(a, "25 MB", "50 MB")
    decay(a, ARCHIVED)
    decay(b, ARCHIVED)
    converge(pair)
    assert archived_copies(b) == {"n20.md": edited}


@pytest.mark.parametrize("preset", [ONELINER, ARCHIVED])
def test_regrowing_outranks_further_decay(pair, sides, preset):
    a, b = sides
    original = a.read(NOTE)
    decay(pair[0], SUMMARY)
    converge(pair)
    decay(a, FULL)
    decay(b, preset)
    converge(pair)
    assert b.read(NOTE) == original
    assert archived_copies(b) == {}


def test_an_edited_summary_outranks_regrowing_and_keeps_its_original(pair, sides):
    a, b = sides
    original = a.read(NOTE)
    decay(pair[0], SUMMARY)
    converge(pair)
    decay(a, FULL)
    edited = edit(b, "25 MB", "50 MB")
    converge(pair)
    assert a.read(NOTE) == edited
    assert archived_copies(a) == {"n20.md": original}
