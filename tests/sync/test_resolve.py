"""Whose text survives when both sides changed a file."""

import pytest

from clones import everything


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
