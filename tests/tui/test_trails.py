import pytest

from hooked import Session
from pilot import running


@pytest.fixture
def left(space, tmp_path):
    """A Squad with a session that did not close."""
    session = Session(space, space.root / "times/shop/web")
    session.prompt("Make the refund retry twice.")
    session.edited("refund.py")
    session.end()
    return space


async def test_the_close_form_starts_from_a_draft_and_saving_settles_it(left):
    async with running(left, "shop/web", size=(80, 24)) as app:
        await app.press("c")
        assert "Close shop/web" in app.text
        assert "unreviewed draft" in app.text
        await app.press("escape")
        assert "draft is kept" not in app.notices
        await app.press("c", "tab")
        await app.type("Retrying")
        await app.press("escape", "c", "ctrl+s")
    assert "Make the refund retry twice." in left.read("times/shop/web/memory/journal.md")
    assert "Unreviewed" not in left.ok("open", "web")


async def test_dismissing_settles_it_and_writes_nothing(left):
    before = left.files()
    async with running(left, "shop/web") as app:
        await app.press("c", "ctrl+l", "y", "escape", "c")
        assert "refund" not in app.text
    assert left.files() == before
    assert "left open" not in left.ok("tree")


async def test_an_entry_says_how_often_it_was_offered_and_for_what(space):
    space.ok("add", "gotcha", "Rollbacks hang", "`helm rollback` waits.", "--squad", "web")
    for name in "ab":
        Session(space, space.root, name).about_to_run("helm rollback shop")
    async with running(space, "shop/web") as app:
        await app.press("4")
        assert "Offered to agents 2 times: the command helm rollback (2)" in app.text
