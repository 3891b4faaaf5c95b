from pilot import running


async def test_from_an_empty_folder(empty, monkeypatch):
    monkeypatch.chdir(empty.root)
    async with running(None, size=(80, 24)) as app:
        await app.click("Create a workspace")
        await app.sees("No Squad yet")
        await app.burst("n", "enter", ["shop/web\nThe storefront"], "ctrl+s")
        await app.sees("No session has been closed")
        await app.burst("n", "g", ["Cron is UTC"], "ctrl+s")
        await app.burst("n", "n", ["Upload limit\n25 MB"], "ctrl+s")
        await app.burst("n", "m", ["Be brief\nAlways"], "tab")
        await app.press("enter", "down", "enter", "ctrl+s")
        await app.burst("n", "p", ["launch\nBuild\nShip"], "ctrl+s")
        await app.press("o", "y")
        assert all(
            text in app.app.clipboard
            for text in ("The storefront", "Cron is UTC", "launch: Start phase 01: Build")
        )
    assert {"knowledge/facts/upload-limit.md", "stamper/memory/feedback_be_brief.md"} < set(empty.files())


async def test_the_welcome_screen_opens_a_demo_that_is_thrown_away():
    async with running(None) as app:
        await app.press("d")
        assert "Password reset is live" in app.text
        root = app.app.store.root
    assert not root.exists()
