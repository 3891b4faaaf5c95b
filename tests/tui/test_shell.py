import os
import sys
import webbrowser

import pytest
import textual.actions

from pilot import running
from squadmem_tui.shell.actions import ActionScreen
from squadmem_tui.shell.commands import commands
from support import clones

SQUAD = "produto/loja/frontend"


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
        assert ".claude/settings.local.json (new)" in app.text
        assert not (b.root / ".claude").exists()
        await app.press("y")
    assert (b.root / ".mcp.json").exists()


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
            ["H"],
            ["t"],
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


@pytest.mark.parametrize("sample", ["empty", "wild"])
@pytest.mark.parametrize("key", ["1", "d", "H", "t", "p", "a", "o"])
async def test_every_action_exists_and_runs(request, sample, key, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    space = request.getfixturevalue(sample)
    space.ok("init")
    async with running(space, size=(80, 24)) as app:
        await app.press(key)
        offered = commands(app.app.screen)
        assert len(offered) > 12
        for command in offered:
            namespace, name, _ = textual.actions.parse(command.binding.action)
            assert hasattr(app.app if namespace else command.node, f"action_{name}")
            if name != "quit":
                await app.press(command.binding.key)
                app.app.home()
                await app.settle()
                await app.press(key)


async def test_a_fault_in_an_action_is_a_notice_for_the_user_and_a_failure_here(space, monkeypatch):
    monkeypatch.setattr(ActionScreen, "action_zoom", lambda _: 1 / 0)
    async with running(space) as app:
        with pytest.raises(ZeroDivisionError):
            await app.press("z")
        app.app.faults.clear()
        assert "ZeroDivisionError" in app.notices
        assert app.app.is_running


async def test_settings_broken_while_the_app_is_open_are_a_notice(demo):
    async with running(demo, SQUAD) as app:
        demo.write("squadmem.toml", "preset = ")
        await app.until(lambda: "squadmem.toml" in app.notices)
        await app.press("j", "d")
        assert "moderado (set)" in app.text


async def test_a_long_confirmation_says_how_many_files_change(space):
    for n in range(70):
        space.write(f"knowledge/n{n}.md", f"---\ncreated: 2020-01-01\n---\n# Note {n}\n\nOld.\n")
    space.ok("decay", "--apply")
    async with running(space) as app:
        await app.press("u")
        assert "140 files change; the first 60 are shown." in app.text


SQUAD = "produto/loja/frontend"


async def test_the_editor_opens_at_the_line_and_a_missing_one_is_a_notice(demo, tmp_path, monkeypatch):
    from contextlib import nullcontext

    async with running(demo, SQUAD) as app:
        monkeypatch.setattr(app.app, "suspend", nullcontext)  # A headless app has no terminal to hand over.
        monkeypatch.setenv("EDITOR", "no-such-editor")
        await app.press("4", "e")
        assert "was not found" in app.notices
        if os.name != "nt":
            (tmp_path / "vim").write_text(
                f"#!{sys.executable}\nimport sys\nopen(sys.argv[2], "
                "'a').write('\\n## Edited at ' + sys.argv[1])\n"
            )
            (tmp_path / "vim").chmod(0o755)
            monkeypatch.setenv("EDITOR", str(tmp_path / "vim"))
            await app.press("e")
            assert f"Edited at +{app.app.browser.subject().line}" in app.text


async def test_a_refusal_after_a_question_is_a_notice(space):
    async with running(space) as app:
        app.app.ask("Go on?", "Yes", lambda: space.store.browse.squad("nowhere"))
        await app.settle()
        await app.press("y")
        assert "nowhere" in app.notices
