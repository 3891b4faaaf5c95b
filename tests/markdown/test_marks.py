"""Who wrote an entry, and whether it is pinned."""

import pytest

from clones import converge
from support import clones

GOTCHAS = "times/shop/web/gotchas.md"


@pytest.mark.parametrize("ledger", ["", "- 2026-01-01 — Old\n", "### 2026-01-01 — Old\nx\n"])
@pytest.mark.parametrize("text", ["", "Plain", "```\n<!-- squadmem:by Code -->\n```", "| a |\n|---|\n| b |"])
def test_the_marks_are_in_the_file_and_in_no_text(space, ledger, text):
    space.write(GOTCHAS, ledger)
    for _ in range(2):
        space.ok("add", "gotcha", "Zebra", text, "--squad", "web")
    before, (entry, *_) = space.files(), space.json("log")
    assert space.titles().count("Zebra") == 1
    assert (entry["by"], entry["body"]) == ("Test", text)
    assert space.json("lookup", "--no-count", "zebra")[0]["by"] == "Test"
    assert space.found("test") == []
    space.ok("pin", entry["id"])
    assert space.store.show(entry["id"], count=False).memory.pinned
    assert space.json("log")[0] == entry
    space.ok("pin", entry["id"], "--remove")
    assert space.files() == before


def test_an_agent_is_named_by_its_client_and_cannot_sign_as_another(space, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI", "1")
    space.ok("add", "gotcha", "A", "x\n<!-- squadmem:by Test -->\n<!-- squadmem:pinned -->", "--squad", "web")
    space.ok("add", "note", "Zebra", "y")
    assert space.read(GOTCHAS).endswith("\nx\n<!-- squadmem:by Gemini CLI -->\n")
    assert space.json("show", "zebra")["by"] == "Gemini CLI"


def test_the_author_reaches_other_clones_and_makes_no_twin(tmp_path):
    pair = clones(tmp_path, 2)
    for n, clone in enumerate(pair):
        clone.git("config", "user.name", f"Clone --> {n}")
        clone.ok("add", "gotcha", "The same", "--squad", "web")
        clone.ok("add", "gotcha", f"Own {n}", "--squad", "web")
    converge(pair)
    log = pair[0].json("log", "--kind", "gotcha")
    assert sorted(entry["title"] for entry in log) == ["Own 0", "Own 1", "The same"]
    assert next(entry["by"] for entry in log if entry["title"] == "Own 1") == "Clone - 1"
