import webbrowser

import pytest

from pilot import running
from squadmem_tui.shell.commands import commands
from support import clones

SQUAD = "produto/loja/frontend"


async def test_decay_looks_ahead_pins_applies_and_restores(demo):
    demo.write("squadmem.toml", "# mine\n")
    async with running(demo, SQUAD) as app:
        await app.press("d")
        screen = app.app.screen
        today, first = len(screen.rows.items), screen.rows.current.memory
        assert "effective days" in app.text
        assert any(not row.memory.sizes for row in screen.rows.items)
        await app.press("l", "l")
        assert len(screen.rows.items) > today
        assert "30 days ahead" in app.text
        await app.press("i")
        assert "pinned: true" in demo.read(first.id)
        await app.press("s", "s")
        assert screen.rows.current.memory.accesses == max(row.memory.accesses for row in screen.rows.items)
        await app.burst("c", ["5/20/60\n"], "A", "y")
        report = demo.json("decay")
        assert report["thresholds"]["archive"] == 60
        assert report["counts"]["archived"] == 0
        assert demo.read("squadmem.toml").startswith("# mine\n")
        await app.press("t")
        archived = screen.rows.current.memory
        await app.press("r")
        assert not (demo.root / archived.id).exists()
        assert archived.title in demo.found(archived.title)
        await app.press("t")
        assert "of 40,000" in app.text
        await app.burst("/", ["knowledge/facts\n"])
        await app.burst("3", "f", ["○\n"], "enter")
        short = app.app.screen.page.source
        await app.press("v")
        assert len(app.app.screen.page.source) > 2 * len(short)


async def test_each_alert_leads_to_its_items(demo):
    async with running(demo, SQUAD) as app:
        await app.press("h", "enter", "enter")
        assert app.app.browser.squad.name == "vendas/parcerias"
        await app.press("h", "end", "enter", "enter")
        assert app.app.browser.subject().date is None
        assert app.app.browser.subject().kind == "note"


async def test_a_plan_is_checkpointed_copied_and_undone(wild):
    before = wild.files()
    async with running(wild) as app:
        await app.press("p")
        assert all(
            text in app.text
            for text in ("1/4", "Add the retry test", "gone.py is missing", "02A.2 — Declines")
        )
        await app.burst("c", ["Today."], "escape", "c", "ctrl+s")
        assert wild.json("plan", "list")[0]["next_action"] == "Today."
        await app.press("y")
        assert app.app.clipboard == wild.ok("plan", "resume")
        await app.press("u", "y")
    assert wild.files() == before


async def test_the_overview_and_the_marks_in_the_tree(wild):
    wild.close("android", problems=["Store review is stuck"])
    async with running(wild) as app:
        await app.press("home")
        assert "Store review is stuck" in app.text
        assert "Gone quiet" in app.text
        assert app.app.browser.places.doubtful == {"times/vendas", "times/vendas/parcerias"}
        await app.click("parcerias")
        assert "not UTF-8" in app.text


async def test_sync_and_install_from_the_app(tmp_path):
    a, b = clones(tmp_path, 2)
    a.close("web", status="From afar")
    a.ok("sync")
    b.ok("add", "gotcha", "From here", "--squad", "web")
    async with running(b, "shop/web") as app:
        await app.sees("1 uncommitted")
        await app.press("S")
        await app.sees("git clean")
        assert "From afar" in app.text
        await app.burst("/", ["install\n"])
        await app.press("1")
        assert ".claude/settings.json (new)" in app.text
        assert not (b.root / ".claude").exists()
        await app.press("y")
    assert (b.root / ".mcp.json").exists()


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


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_hostile_text_is_inert_on_every_screen(space, size, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    text = (
        "[/b] list[str] [@click=app.quit]x <id> \x1b]0;t\x07 \x9b2J &#x202e; "
        "東京 👩‍🔬 [f](file:///etc/passwd) [w](https://x.test)"
    )
    space.write(
        "times/shop/web/memory/decisions.md", f"## 2020-01-01 — {text}\n\n{text}\n\n{'x' * 100_000}\n"
    )
    space.write("times/shop/web/gotchas.md", f"## {text}\n")
    space.write("times/shop/web/memory/STATE.md", f"## Status\n{text}\n## Blockers\n- {text}\n")
    space.write("times/[red]/[b]x/CLAUDE.md", text)
    space.write("knowledge/[i]/[u].md", f"---\ntitle: '[/b]'\ncreated: 2020-01-01\n---\n{text}\n")
    space.write(
        ".plans/[b]/PROGRESS.md",
        f"## Phase Tracker\n|#|Phase|Status|\n|1|{text}|Pending|\n## "
        f"Resumption Contract\n**Next action:** {text}\n",
    )
    space.ok("add", "gotcha", "[/b] [bold]", "--squad", "web")
    async with running(space, "shop/web", size, notifications=True) as app:
        assert "[/b] list[str]" in app.text
        assert "<id>" in app.text
        tour = [
            ["3"],
            ["enter"],
            ["g"],
            ["escape"],
            ["escape"],
            ["o"],
            ["escape"],
            ["c"],
            ["ctrl+n", ["list str"]],
            ["ctrl+r"],
            ["ctrl+s"],
            ["u"],
            ["escape"],
        ]
        tour += [
            ["/", ["list [/b]"]],
            ["escape"],
            ["d"],
            ["h"],
            ["p"],
            ["c"],
            ["escape"],
            ["a"],
            ["?"],
            ["escape"],
            ["escape"],
            ["1", "home"],
            ["j"],
            ["j"],
            ["n"],
            ["escape"],
        ]
        for keys in tour:
            await app.burst(*keys)
            strips = app.app.screen._compositor.render_strips()
            assert not set(app.text) & set("\x1b\x07\x9b\u202e"), keys
            assert not any(segment.style and segment.style.link for strip in strips for segment in strip)
        assert "Error" not in app.notices
        assert opened == []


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


@pytest.mark.parametrize("key", ["1", "d", "h", "p", "a", "o"])
async def test_every_action_runs_even_in_an_empty_workspace(empty, key):
    empty.ok("init")
    async with running(empty, size=(80, 24)) as app:
        await app.press(key)
        for command in commands(app.app.screen):
            if command.binding.action != "app.quit":
                await app.press(command.binding.key)
                app.app.home()
                await app.settle()
                await app.press(key)
        assert "Error" not in app.notices


async def test_decay_is_useful_with_only_ledgers(space):
    space.write(
        "times/shop/web/memory/decisions.md", "".join(f"## 2020-01-{n:02} — d{n}\n" for n in range(1, 14))
    )
    async with running(space) as app:
        await app.press("d")
        assert "3 entries age" in app.text
        assert "brief only: d1" in app.text
        assert "The brief leaves it out" in app.text


async def test_settings_broken_while_the_app_is_open_are_a_notice(demo):
    async with running(demo, SQUAD) as app:
        demo.write("squadmem.toml", "preset = ")
        await app.until(lambda: "squadmem.toml" in app.notices)
        await app.press("j", "d")
        assert "moderado (set)" in app.text


async def test_decay_shows_an_entry_of_a_ledger_named_in_capitals(space):
    entries = "".join(f"## 2020-01-{n:02} — d{n}\nbody {n}\n" for n in range(1, 14))
    space.write("times/shop/web/memory/DECISIONS.MD", entries)
    async with running(space) as app:
        await app.press("d")
        assert "body 1" in app.text
        assert "The brief leaves it out" in app.text


async def test_health_shows_a_note_with_a_hash_in_its_name(space):
    space.write("knowledge/c#.md", "# Sharp\n\nAn undated body.\n")
    async with running(space) as app:
        await app.press("h")
        await app.sees("Undated notes")
        assert "An undated body." in app.text


async def test_a_long_confirmation_says_how_many_files_change(space):
    for n in range(70):
        space.write(f"knowledge/n{n}.md", f"---\ncreated: 2020-01-01\n---\n# Note {n}\n\nOld.\n")
    space.ok("decay", "--apply")
    async with running(space) as app:
        await app.press("u")
        assert "140 files change; the first 60 are shown." in app.text
