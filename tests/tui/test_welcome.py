from pilot import running
from support import Space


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


async def test_the_welcome_screen_imports_after_a_preview(empty, tmp_path, monkeypatch):
    source = Space(tmp_path / "shop")
    source.write("adr/0001-queue.md", "# One queue\n\nDate: 2026-01-01\n")
    source.write("adr/template.md", "# Title\n")
    monkeypatch.chdir(empty.root)
    async with running(None, size=(140, 45)) as app:
        await app.press("i")
        await app.burst([str(source.root / "adr")], "enter")
        await app.sees("Left out")
        assert not empty.titles()
        await app.press("ctrl+s")
    assert empty.titles("imported/shop") == ["One queue"]
