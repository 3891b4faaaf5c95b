import pytest

from pilot import running
from support import FRONTEND

STATE = f"{FRONTEND}/memory/STATE.md"


@pytest.mark.parametrize("sample", ["wild", "demo"])
async def test_the_whole_job(sample, request):
    space = request.getfixturevalue(sample)
    before = space.files()
    async with running(space) as app:
        while app.app.browser.tree_rows.current.key != FRONTEND:
            await app.press("j")
        await app.burst(
            "c",
            ["Did the thing"],
            "ctrl+n",
            ["Zebra queue\nit is cheaper"],
            "ctrl+g",
            ["Yak clock\nit drifts"],
        )
        assert "Zebra queue" in app.text
        assert "What will change" in app.text
        assert space.files() == before
        await app.press("ctrl+s")
        assert "Zebra queue" in app.text
        assert "Yak clock" in app.text
        assert "Press u to undo" in app.notices
        assert "Zebra queue" in space.read("times/produto/STATE.md")
        assert "Did the thing" in space.titles("frontend")

        await app.burst("/", ["produto\n"])
        assert "STATE (L1)" in app.text
        assert "Zebra queue" in app.text
        await app.burst("/", ["zebar que\n"])
        assert app.app.browser.panes.ledger.has_focus
        assert "Why: it is cheaper" in app.text

        await app.press("u", "y")
        assert space.files() == before
        assert "Zebra" not in app.text

        await app.press("d")
        moving = []
        for preset in ("moderado", "agressivo", "conservador"):
            assert app.app.screen.preset.name == preset
            counts = space.json("decay", "--preset", preset)["counts"]
            moving.append(sum(counts.values()) - counts["kept"])
            assert f"{moving[-1]} notes move" in app.text
            await app.press("right")
        assert space.files() == before
        assert sample == "wild" or len(set(moving)) == 3
