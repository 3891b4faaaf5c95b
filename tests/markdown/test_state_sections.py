"""STATE files as people write them: where the fields are, and that a close agrees."""

import datetime as dt

import pytest

from squadmem.markdown import state
from squadmem.sync.resolve import merge_file
from squadmem.sync.versions import Versions

PATH = "times/shop/web/memory/STATE.md"
SHAPES = {
    "decorated": "# S\n\n## 1️⃣ Status\n\nLive\n\n## :dart: Next steps\n\nShip\n\n"
    "## 1.3 - ⚠️ Blockers\n\n- Down\n",
    "underlined": "S\n=\n\nStatus\n---\n\nLive\n\nNext steps\n----------\n\nShip\n\n"
    "Blockers\n--------\n\n- Down\n",
    "bold labels": "# S\n\n**Status:** Live\n**Owner:** ops\n\n**Next**: Ship\n\n"
    "**Blockers:**\n\n- Down\n\nBye.\n",
    "labels in a list": "# Status\n\n- Status: Live\n- Next step: Ship\n"
    "- Blocked on: Down\n\n## Notes\n\nx\n",
    "in the heading": "# S\n\n## Status: Live\n\n## Next — Ship\n\n## Blockers / Risks\n\n- Down\n",
    "synonyms": "# Context\n\nThis file tracks it.\n\n## Current Focus\n\nLive\n\n"
    "## What's Left to Build\n\n"
    "Ship\n\n## Known issues\n\n- Down\n",
    "nested": "## Summary\n\nA shop.\n\n## Current Position\n\nLive\n\n## Context\n\n**Next:** Ship\n\n"
    "### Blockers/Concerns\n\n- Down\n\n### Decisions\n\n- x\n",
    "Portuguese": "## Estado atual\n\nLive\n\n## Próximas etapas\n\nShip\n\n"
    "## Problemas conhecidos\n\n- Down\n",
    "a handoff": "## State at handoff\nLive\n## Tasks for next session\nShip\n## Known issues\n"
    "### Now\n**None critical.** All is calm.\n### Later\n- Down\n- The leak was fixed by a restart\n",
    "open tasks": "## Status\nLive\n## Open tasks\nShip\n## Blockers\n- Down\n## Risks\n_(None — all met)_\n",
    "two lists": "## Status\nLive\n## Next\nShip\n## Blockers\nNone at the moment.\n"
    "## Open problems\n- Down\n",
    "settled items": "## Status\nLive\n## Next\nShip\n## Blockers\nBy severity:\n\n### High\n- [x] Old\n"
    "- ~~Older~~\n- [Resolved]: Oldest\n- Down\n\n### Fixed\n- Gone\n",
    "a table": "## Status\nLive\n## Next\nShip\n## Blockers\n| What | State |\n|---|---|\n| Down | |\n"
    "| Old | Fixed |\n",
    "a comment": "<!--\n## Status\n\nOne sentence\n-->\n\n## Status\nLive\n## Next\n"
    "Ship\n## Blocked\n- Down\n",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_it_is_read_as_a_person_would(shape):
    assert state.parse(SHAPES[shape])[:4] == ("Live", (), "Ship", ("Down",))
    assert state.unclear(SHAPES[shape]) == []


@pytest.mark.parametrize("status", ["New", "New\n\n**Next:** not this"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_close_replaces_the_fields_loses_no_word_and_is_undone_after_an_edit(space, shape, status):
    space.write(PATH, SHAPES[shape])
    space.close("web", status=status, problems=["A", "B"], in_progress=["C"])
    text, journal = space.read(PATH), space.read("times/shop/web/memory/journal.md")
    assert state.parse(text)[:4] == (status, ("C",), "Ship", ("A", "B"))
    assert "Live" not in text
    words = ("Live", "Down", "Older", "Gone", "ops", "Bye", "Old")
    assert all(word in text + journal for word in words if word in SHAPES[shape])
    space.append(PATH, "\n## Appendix\n\nTyped since.\n")
    space.ok("undo")
    assert state.parse(space.read(PATH))[:4] == ("Live", (), "Ship", ("Down",))
    assert "Typed since." in space.read(PATH)


@pytest.mark.parametrize(
    ("said", "is_a_problem"),
    [
        ("None currently.", False),
        ("*No known blockers.*", False),
        ("- None — all green", False),
        ("Nenhum bloqueio no momento.", False),
        ("None of the tests pass", True),
        ("None, except the tax key", True),
        ("No issues reach the tracker", True),
        ("- Fixed rates are wrong", True),
    ],
)
def test_none_is_no_problem(said, is_a_problem):
    assert bool(state.parse(f"## Blockers\n\n{said}\n").problems) == is_a_problem


@pytest.mark.parametrize(
    "text",
    [
        "# S\n\nThis file says where we stand.\n\n## Stack\n\nx\n",
        "## Status\nx\n## What is blocking the release\n- y\n",
        "## Blockers\n- y\n## Monday\nx\n## Tuesday\n**Status:** a\n## Friday\n**Status:** b\n",
        "## Status\nx\n## Open questions\n" + "* [2026-01-01 10:00:00] Added a test\n" * 6,
        "A checklist.\n\n## Before\nx\n## After\ny\n",
        "## Status\nx\n## Log\nNext: a\n## Resuming\n**Next steps:** b\n",
    ],
)
def test_boilerplate_is_no_status_and_a_field_that_was_not_found_is_said(space, text):
    space.write(PATH, text)
    assert "where we stand" not in space.ok("tree")
    assert "read as" in space.run("check").out


@pytest.mark.parametrize("shape", SHAPES)
def test_rival_closes_merge_field_by_field_and_the_earlier_text_is_kept(shape):
    def closed(minute, **values):
        now = dt.datetime(2027, 1, 2, 12, minute, tzinfo=dt.UTC)
        return state.stamp(state.update(SHAPES[shape], values, "en"), now, "en").encode()

    sides = closed(1, status="Earlier", next="Test"), closed(2, status="Later", problems=["New"])
    for ours, theirs in (sides, sides[::-1]):
        merged, lost = merge_file(None, PATH, Versions(SHAPES[shape].encode(), ours, theirs))
        assert state.parse(merged.decode())[:4] == ("Later", (), "Test", ("New",))
        assert state.closed_at(merged.decode()) == state.closed_at(sides[1].decode())
        assert "Earlier" in lost
        assert "Last session" not in lost


@pytest.mark.parametrize(
    "item", ["The leak was fixed by a restart, but returns", "Not closed until it was fixed by us"]
)
def test_a_problem_that_is_fixed_only_in_part_stays_open(item):
    assert state.parse(f"## Blockers\n- {item}\n").problems == (item,)
