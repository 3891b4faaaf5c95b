from pilot import running

SQUAD = "produto/loja/frontend"


async def test_each_alert_leads_to_its_items(demo):
    async with running(demo, SQUAD) as app:
        await app.press("h", "enter", "enter")
        assert app.app.browser.squad.name == "vendas/parcerias"
        await app.press("h", "end", "enter", "enter")
        assert app.app.browser.subject().date is None
        assert app.app.browser.subject().kind == "note"


async def test_health_shows_a_note_with_a_hash_in_its_name(space):
    space.write("knowledge/c#.md", "# Sharp\n\nAn undated body.\n")
    async with running(space) as app:
        await app.press("h")
        await app.sees("Undated notes")
        assert "An undated body." in app.text
