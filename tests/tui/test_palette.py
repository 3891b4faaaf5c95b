from pilot import running

SQUAD = "produto/loja/frontend"


async def test_the_palette_offers_commands_counts_only_what_is_opened_and_links_go_back(demo):
    async with running(demo, SQUAD) as app:
        await app.press("ctrl+p")
        assert "Close session" in app.text
        await app.type("offer an account")
        assert "loja/frontend · 20" in app.text
        assert not (demo.root / ".squadmem/local/usage").exists()
        await app.press("enter")
        assert demo.json("health")["accessed_this_month"] == 1
        await app.click("[[checkout-funnel")
        assert app.app.browser.subject().path.endswith("checkout-funnel-baseline.md")
        await app.press("escape")
        assert app.app.browser.subject().title == "Offer an account after payment"
        await app.burst("/", ["health\n"])
        assert "Alerts" in app.text
