import re

import pytest

from squadmem.errors import SquadmemError
from squadmem.model import Who
from squadmem.operations.add import Add
from squadmem.store import system_clock
from squadmem.store.live import LiveStore
from support import PROJECT


@pytest.mark.parametrize("variable", ["CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"])
def test_a_change_records_the_session_whose_shell_made_it(space, monkeypatch, variable):
    monkeypatch.setenv(variable, "s-1")
    space.close("web", journal="by an agent")
    authors = [(record["actor"], record["session"]) for record in space.json("history")]
    assert authors == [("agent (command line)", "s-1"), ("command line", "")]


def test_a_shortened_note_says_so_even_without_its_original(empty):
    path = empty.note("facts/a", 40)
    empty.ok("decay", "--apply")
    assert "facts/a.md. --original" in empty.run("show", path).err
    assert empty.run("show", path, "--original").err == ""
    next(empty.root.glob("archive/*/facts/a.md")).unlink()
    assert "shortened. Its original is missing" in empty.run("show", path, "--original").err


def test_filters_in_the_query_and_beside_it_both_count(demo):
    kinds = {hit["kind"] for hit in demo.json("lookup", "kind:gotcha mail", "--kind", "decision")}
    assert kinds == {"gotcha", "decision"}


def test_no_face_takes_what_is_behind_the_door():
    folders = ("tui", "core/squadmem/cli", "core/squadmem/agents")
    files = [file for folder in folders for file in (PROJECT / folder).rglob("*.py")]
    assert len(files) > 50
    behind = r"store\.(workspace\(|ids\(|index\(|_)"
    assert [file.name for file in files if re.search(behind, file.read_text("utf-8"))] == []


def test_a_closed_app_stops_a_long_reading_but_not_a_write(space):
    store = LiveStore(space.root, Who("you"), system_clock)
    store.close()
    with pytest.raises(SquadmemError, match="closing"):
        store.health.report()
    store.apply(Add("gotcha", "Saved all the same", "", squad="web"))
    assert space.titles() == ["Saved all the same"]
