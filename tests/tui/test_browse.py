from pilot import running
from support import days_ago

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
        assert "+ ## " in app.text
        await app.press("u", "y")
    assert "From an agent" not in demo.titles()


async def test_h_and_l_fold_and_walk_across_the_panes(demo):
    async with running(demo, "produto/loja") as app:
        screen = app.app.browser
        await app.press("h")
        assert "workers" not in [place.label for place in screen.tree_rows.items]
        await app.press("l")
        assert "workers" in [place.label for place in screen.tree_rows.items]
        visited = []
        for key in "lllllhhhhh":
            await app.press(key)
            visited.append(f"{app.app.focused.id}{screen.panes.tab}")
        assert visited[:5] == ["ledger0", "ledger1", "ledger2", "gotchas2", "entry2"]
        assert visited[5:] == ["gotchas2", "ledger2", "ledger1", "ledger0", "tree0"]


async def test_the_bottom_line_follows_the_focus(demo):
    async with running(demo, SQUAD, (80, 24)) as app:
        assert "Close session" in app.text.split("\n")[-1]
        await app.press("3")
        assert "Retire" in app.text.split("\n")[-1]
        assert "Close session" not in app.text
        await app.click("Retire")
        assert "Why it no longer holds" in app.text
        await app.press("escape", "1", "home")
        assert "Close session" not in app.text


async def test_a_squad_shows_the_gotchas_that_its_brief_inherits(space):
    space.ok("add", "gotcha", "Cron runs in UTC", "Jobs fire early", "--squad", "shop")
    async with running(space, "shop/web") as app:
        await app.press("4")
        assert "Gotchas 0+1" in app.text
        assert "inherited from shop" in app.text
        assert "Jobs fire early" in app.text


async def test_the_overview_shows_adopted_ledgers_by_their_entries(space):
    entries = "".join(f"## {days_ago(days)} — Chose {days}\n" for days in (15, 14, 3))
    space.write("times/shop/api/memory/decisions.md", entries)
    async with running(space) as app:
        await app.press("home")
        await app.sees("·······█·▄ ●2 Chose 3")
        assert f"{days_ago(15)} decision Chose 15" in app.text


async def test_code_has_syntax_colours_and_all_its_text(space):
    code = 'def f():\n    return "x"  # [/b]'
    space.ok("add", "decision", "Code", f"```python\n{code}\n```\n\n```nothing\nas is\n```", "--squad", "web")
    async with running(space, "shop/web", (140, 45)) as app:
        await app.sees('return "x"  # [/b]')
        assert "as is" in app.text
        colours = {segment.text: segment.style.color for segment in app.segments}
        assert len({colours["def"], colours["f"], colours["# [/b]"]}) == 3


async def test_no_color_leaves_the_terminal_its_own_colours(demo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(demo, SQUAD) as app:
        for keys in (["3"], ["d"], ["escape", "/", ["reset"]], ["escape", "c"]):
            await app.press(*keys)
            styles = {segment.style for segment in app.segments if segment.style}
            colours = {colour for style in styles for colour in (style.color, style.bgcolor) if colour}
            assert all(colour.is_default for colour in colours)
            assert any(style.reverse for style in styles)
