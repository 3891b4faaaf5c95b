from pathlib import Path

from pilot import running
from support import Space, code_repository, run_in


async def test_the_app_links_a_repository_shows_it_and_wires_the_agents(space, tmp_path):
    code = code_repository(tmp_path / "code")
    async with running(space, "shop/web", (80, 24)) as app:
        await app.press("L")
        await app.type(str(code.root))
        await app.press("ctrl+s")
        await app.sees("example.test/acme/shop")
        await app.press("I", "a")
        assert not (Path.home() / ".claude").exists()
        await app.press("y")
    assert run_in(code.root, "open").out.startswith("# Brief: shop/web")
    assert "Claude Code, for every linked folder" in run_in(code.root, "agents", "status").out


async def test_a_newcomer_links_from_the_welcome_screen(tmp_path, monkeypatch):
    code = code_repository(tmp_path / "code")
    monkeypatch.chdir(code.root)
    async with running(None) as app:
        await app.press("l", "1")
        await app.press("tab")
        await app.type("shop/web")
        await app.press("ctrl+s")
        await app.sees("example.test/acme/shop")
    assert code.git("status", "--porcelain", "--ignored") == ""
    assert Space(Path.home() / "memory").json("link", "--list")[0]["squad"] == "shop/web"
