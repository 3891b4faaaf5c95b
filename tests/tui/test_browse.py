from pilot import running

SQUAD = "produto/loja/frontend"


async def test_the_overview_and_the_marks_in_the_tree(wild):
    wild.close("android", problems=["Store review is stuck"])
    async with running(wild) as app:
        await app.press("home")
        assert "Store review is stuck" in app.text
        assert "Gone quiet" in app.text
        assert app.app.browser.places.doubtful == {"times/vendas", "times/vendas/parcerias"}
        await app.click("parcerias")
        assert "not UTF-8" in app.text


async def test_a_narrow_screen_reaches_everything_by_mouse_and_remembers(demo):
    async with running(demo, SQUAD, (80, 24)) as app:
        await app.click("Journal")
        assert "Shipped password reset" in app.text
        await app.click("4 Gotchas")
        await app.click("Ad blockers", times=2)
        assert "gotchas.md:" in app.text
        assert "1 Times" not in app.text
        await app.click("Back")
        await app.press("z")
        assert "1 Times" not in app.text
        assert "Safari zooms" in app.text
        await app.press("z")
        await app.click("workers")
        await app.press("T", "down", "enter")
    async with running(demo) as app:
        assert (app.app.theme, app.app.browser.squad.name) == ("squadmem-light", "produto/loja/workers")


async def test_a_filter_takes_letters_that_are_otherwise_keys(demo):
    async with running(demo, SQUAD) as app:
        await app.burst("3", "f", ["dialog"])
        assert [item.memory.title for item in app.app.browser.panes.ledger.items] == [
            "Use the native dialog element"
        ]
        await app.press("escape")
        assert len(app.app.browser.panes.ledger.items) == 14
        assert "native dialog" in app.app.browser.subject().title


SQUAD = "produto/loja/frontend"


async def test_outside_changes_show_with_the_selection_kept(demo):
    async with running(demo, SQUAD) as app:
        await app.press("3", "j", "j")
        selected = app.app.browser.subject().id
        demo.ok("add", "decision", "From an agent", "--squad", "frontend")
        await app.sees("From an agent")
        assert app.app.browser.subject().id == selected
        (demo.root / "times/dados/warehouse").rename(demo.root / "times/dados/lakehouse")
        await app.sees("lakehouse")
        assert "warehouse" not in app.text
        await app.press("a")
        assert "command line" in app.text
        assert "+## " in app.text
        await app.press("u", "y")
    assert "From an agent" not in demo.titles()
