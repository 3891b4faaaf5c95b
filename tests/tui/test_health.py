from pilot import running

SQUAD = "produto/loja/frontend"


async def test_the_most_used_memory_opens_from_health(space):
    space.write("knowledge/c#.md", "# Sharp\n\nAn undated body.\n")
    space.ok("show", "knowledge/c#.md")
    async with running(space) as app:
        await app.press("H")
        await app.sees("An undated body.")
        assert "1 alert in review" in app.text
        await app.press("enter")
        assert app.app.browser.subject().path == "knowledge/c#.md"


async def test_each_alert_leads_from_the_review_to_its_items(demo):
    async with running(demo, SQUAD) as app:
        await app.press("r")
        await app.burst("f", ["no close\n"], "enter")
        await app.press("enter")
        assert app.app.browser.squad.name == "vendas/parcerias"
        await app.press("r", "end", "enter", "enter")
        assert app.app.browser.subject().date is None
        assert app.app.browser.subject().kind == "note"
