"""What is kept about the ledgers never outlives a change to them."""

import pytest

from squadmem.workspace import local
from squadmem.workspace.reader import Reader
from support import TODAY

WEB = "times/shop/web/memory/decisions.md"
OLD = f"{WEB}#2026-01-01-old"
REVERSAL = f"## {TODAY} — New\n\n**Supersedes:** {OLD}\n"


@pytest.fixture
def kept(space):
    space.ok("new", "pay/api")
    space.write(WEB, "## 2026-01-01 — Old\n")
    space.write("times/pay/api/memory/decisions.md", "# Decisions\n")
    assert once_kept(space) == {}
    return space


def successors(space):
    return space.store.ids().supersessions().successors


def once_kept(space):
    """A reading is kept only once its files are a tick of the disk's clock old."""
    workspace = space.store.workspace()
    local.forget(workspace, "references/surveys.json")
    while len(local.load(workspace, "references/surveys.json")) < 2:
        successors(space)
    return successors(space)


@pytest.mark.parametrize(
    "path",
    [
        "times/pay/api/memory/decisions.md",
        "times/pay/api/memory/journal.md",
        "times/pay/api/gotchas.md",
        "times/pay/api/deep/er/memory/decisions.md",
        "times/fresh/memory/DECISIONS.md",
    ],
)
def test_a_reversal_shows_wherever_it_is_written_and_goes_with_its_file(kept, path):
    kept.write(path, REVERSAL)
    assert successors(kept) == {OLD: f"{path}#{TODAY}-new"}
    (kept.root / path).unlink()
    assert successors(kept) == {}


def test_an_unchanged_workspace_is_not_read_again(kept, monkeypatch):
    kept.write("times/pay/api/memory/decisions.md", REVERSAL)
    first = once_kept(kept)
    monkeypatch.setattr(Reader, "_bytes", lambda _, path: pytest.fail(f"{path} was read"))
    assert successors(kept) == first != {}


@pytest.mark.parametrize(
    "text", ["", "[]", '{"pay": 3, "shop": [1, "", "", [], []]}', '{"stamp": [], "ledgers": 1}']
)
def test_damage_to_what_is_kept_costs_nothing(kept, text):
    kept.write("times/pay/api/memory/decisions.md", REVERSAL)
    first = once_kept(kept)
    for file in (kept.root / ".squadmem/local/references").iterdir():
        file.write_text(text)
    assert successors(kept) == first


def test_reading_leaves_no_folder_behind(wild):
    wild.ok("log")
    assert not (wild.root / ".squadmem").exists()
