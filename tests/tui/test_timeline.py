from pilot import running
from support import days_ago


async def test_the_timeline_widens_goes_back_and_is_copied(space):
    space.write(
        "times/shop/web/memory/decisions.md", f"## {days_ago(20)} — Older\n\n## {days_ago(1)} — Newer\n"
    )
    space.write("times/ops/db/memory/journal.md", f"## {days_ago(2)}\n\nVacuumed [/b] it.\n")
    async with running(space, "shop/web") as app:
        await app.press("t")
        assert "Newer" in app.text
        assert "Older" not in app.text
        await app.press("l", "w")
        assert "Older" in app.text
        assert "Vacuumed" not in app.text
        await app.press("w", "y")
        assert "Vacuumed [/b] it." in app.text
        assert app.app.clipboard == space.ok("log", "--since", "30d", "--markdown")
        await app.press("j", "enter")
        assert app.app.browser.squad.name == "ops/db"
