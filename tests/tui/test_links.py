import webbrowser

from pilot import running


async def test_only_a_web_page_or_a_workspace_file_opens(space, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    space.write(
        "times/shop/web/gotchas.md",
        "## Links\n\n[outside](../../../../x.md) [handler](ssh://h) "
        "[page](https://x.test) [manual](CLAUDE.md)\n",
    )
    async with running(space, "shop/web") as app:
        await app.press("4")
        for label in ("outside", "handler"):
            await app.click(label)
        assert app.notices.count("not opened") == 2
        await app.click("page")
        assert opened == []
        await app.press("y")
        await app.click("manual")
        assert opened == ["https://x.test"]
        assert app.app.browser.subject().path == "times/shop/web/CLAUDE.md"
