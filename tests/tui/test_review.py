import pytest

from pilot import running

SQUAD = "produto/loja/frontend"


@pytest.fixture
def untidy(empty):
    empty.ok("init", "--demo")
    return empty


def kinds(space):
    return [item["kind"] for item in space.json("review")]


async def go_to(app, kind):
    queue = app.app.screen.queue
    queue.select(next(item.key for item in queue.items if item.key.startswith(kind)))
    await app.settle()


@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
async def test_each_kind_is_settled_by_its_keys(untidy, size):
    async with running(untidy, SQUAD, size) as app:
        await app.sees("8 to review")
        await app.press("r", "escape", "r")
        assert "8 to review" in app.text
        await app.press("c")
        assert "Keep the Pix code" in app.text
        await app.press("ctrl+s")
        await go_to(app, "alike")
        assert "Node 20 is the minimum" in app.text.split("Earlier")[1]
        await app.press("less_than_sign")
        assert "Superseded by" in app.text
        await app.press("y")
        await go_to(app, "repeated")
        await app.burst("P", ["Write every schedule in UTC."], "ctrl+s")
        await go_to(app, "outdated")
        await app.burst("x", ["The API rounds now"], "ctrl+s")
        await app.sees("1 to review")
    assert kinds(untidy) == ["doubtful"]
    brief = untidy.ok("open", SQUAD)
    assert "Write every schedule in UTC." in brief
    assert ("Node 20" in brief, "Node 18" in brief, "rounded twice" in brief) == (True, False, False)


async def test_several_rows_are_kept_at_once_and_each_verdict_is_undone(untidy):
    before = kinds(untidy)
    async with running(untidy, SQUAD) as app:
        await app.press("r", "space")
        assert "unclosed" not in kinds(untidy)
        await app.press("ctrl+a")
        assert "3 selected" in app.text
        await app.press("space", "asterisk", "asterisk", "space")
        assert kinds(untidy) == ["outdated", "doubtful"]
        await app.press("u", "u", "u")
        assert "8 to review" in app.text
    assert kinds(untidy) == before


async def test_quick_keys_settle_one_row_each(untidy):
    async with running(untidy, SQUAD) as app:
        await app.press("r")
        await app.burst(*["space"] * 12)
    assert kinds(untidy) == ["doubtful"]


async def test_a_row_is_corrected_from_the_main_screen(space):
    space.ok("new", "shop/api")
    space.ok("add", "gotcha", "Cron is early", "It runs in UTC", "--squad", "web")
    async with running(space, "shop/web") as app:
        await app.press("4", "E")
        await app.burst([" on Mondays"], "ctrl+s")
        await app.press("i", "y")
        assert "pinned · Cron is early on Mondays" in app.text
        await app.press("i", "y")
        await app.burst("x", ["Fixed"], "ctrl+s")
        assert "retired: Cron" in app.text
        await app.press("X", "y", "m", "down", "enter", "y")
        (entry,) = space.json("log", "--kind", "gotcha")
        assert (entry["squad"], entry["body"], entry["retired"]) == ("shop/api", "It runs in UTC", False)
        await app.press("1")
        await app.burst("m", ["site"], "ctrl+s")
        await app.until(lambda: app.app.browser.squad.name == "shop/site")
        await app.press("x", "ctrl+s")
        await app.sees("retired")
