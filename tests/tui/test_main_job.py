"""Browse, close, search, undo and preview decay."""

import os
import sys

import pytest

from pilot import running
from squadmem.markdown import state
from support import FRONTEND, TOKEN

SQUAD = "produto/loja/frontend"
STATE = f"{FRONTEND}/memory/STATE.md"


@pytest.mark.parametrize("sample", ["wild", "demo"])
async def test_the_whole_job(sample, request):
    space = request.getfixturevalue(sample)
    before = space.files()
    async with running(space) as app:
        while app.app.browser.tree_rows.current.key != FRONTEND:
            await app.press("j")
        await app.burst(
            "c",
            ["Did the thing"],
            "ctrl+n",
            ["Zebra queue\nit is cheaper"],
            "ctrl+g",
            ["Yak clock\nit drifts"],
        )
        assert "Zebra queue" in app.text
        assert "What will change" in app.text
        assert space.files() == before
        await app.press("ctrl+s")
        assert "Zebra queue" in app.text
        assert "Yak clock" in app.text
        assert "Press u to undo" in app.notices
        assert "Zebra queue" in space.read("times/produto/STATE.md")
        assert "Did the thing" in space.titles("frontend")

        await app.burst("/", ["produto\n"])
        assert "STATE (L1)" in app.text
        assert "Zebra queue" in app.text
        await app.burst("/", ["zebar que\n"])
        assert app.app.browser.panes.ledger.has_focus
        assert "Why: it is cheaper" in app.text

        await app.press("u", "y")
        assert space.files() == before
        assert "Zebra" not in app.text

        await app.press("d")
        moving = []
        for preset in ("moderado", "agressivo", "conservador"):
            assert app.app.screen.preset.name == preset
            counts = space.json("decay", "--preset", preset)["counts"]
            moving.append(sum(counts.values()) - counts["kept"])
            assert f"{moving[-1]} notes move" in app.text
            await app.press("right")
        assert space.files() == before
        assert sample == "wild" or len(set(moving)) == 3


async def test_a_draft_comes_back_after_esc_or_a_kill_and_can_be_discarded(demo):
    async with running(demo, SQUAD) as app:
        await app.burst("c", ["half a thought"], "ctrl+n", ["One\n"], "ctrl+n", ["Two"], "escape")
        await app.burst("c", [" and more"])
        (draft,) = (demo.root / ".squadmem/local/drafts").iterdir()
        assert "half a thought and more" in draft.read_text()  # On disk already, so a kill loses nothing.
    async with running(demo, size=(120, 60)) as app:
        assert f"Left unsaved: Close {SQUAD}" in app.notices
        await app.press("D")
        assert "half a thought" in app.text
        await app.press("escape", "c")
        assert all(text in app.text for text in ("draft restored", "half a thought and more", "One", "Two"))
        await app.press("ctrl+l", "y")
        assert "half a thought" not in app.text
        assert "Password reset is live" in app.text
        assert not draft.exists()


@pytest.mark.parametrize(
    ("key", "mine", "theirs"), [("m", True, False), ("t", False, True), ("b", True, True)]
)
async def test_an_agents_close_meanwhile_merges_or_asks(demo, key, mine, theirs):
    async with running(demo, SQUAD) as app:
        await app.burst("c", "tab", [" MINE"], "tab", ["\nmy item"])
        demo.close("frontend", status="THEIRS", next="their next")
        await app.press("ctrl+s")
        assert "Status was also changed" in app.text
        await app.press(key)
    text = demo.read(STATE)
    assert ("MINE" in text, "THEIRS" in text) == (mine, theirs)
    assert "- my item" in text
    assert "their next" in text


async def test_a_refusal_keeps_the_form_and_its_draft(demo):
    async with running(demo, SQUAD) as app:
        await app.burst("c", [TOKEN], "ctrl+s")
        assert "looks like a credential" in app.text
        os.chmod(demo.root / STATE, 0o444)
        await app.press("y")
        assert "read-only" in app.notices
        assert TOKEN in app.text
        os.chmod(demo.root / STATE, 0o644)
        await app.press("ctrl+s", "y")
    assert TOKEN in demo.titles("frontend")


async def test_a_similar_decision_is_superseded_with_one_key(demo):
    async with running(demo, "produto/loja/workers") as app:
        await app.burst("c", "ctrl+n", ["Validate fields on submit"])
        assert "Validate fields on blur" in app.text
        await app.press("ctrl+r", "ctrl+s")
        await app.burst("/", ['"fields on blur" kind:decision squad:frontend\n'])
        assert "Superseded by" in app.text
        await app.press("g")
        assert app.app.browser.subject().title == "Validate fields on submit"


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


async def test_outside_changes_show_with_the_selection_kept(demo):
    async with running(demo, SQUAD) as app:
        await app.press("3", "j", "j")
        selected = app.app.browser.subject().id
        demo.ok("add", "decision", "From an agent", "--squad", "frontend")
        await app.sees("From an agent")
        assert app.app.browser.subject().id == selected
        (demo.root / "times/dados/warehouse").rename(demo.root / "times/dados/lakehouse")
        await app.sees("lakehouse")
        assert "warehouse" not in app.text
        await app.press("a")
        assert "command line" in app.text
        assert "+## " in app.text
        await app.press("u", "y")
    assert "From an agent" not in demo.titles()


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


async def test_a_draft_in_format_1_is_read(space):
    draft = (
        '{"heading": "Close shop/web", "values": {"journal": "kept", "status": ""}, "base": {"status": ""}}'
    )
    space.write(".squadmem/local/drafts/close-shop-web-c783cd5ce.json", draft)
    async with running(space, "shop/web") as app:
        await app.press("c", "ctrl+s")
    assert space.titles() == ["kept"]


async def test_keeping_both_keeps_repeated_and_blank_lines(demo):
    async with running(demo, SQUAD) as app:
        await app.burst("c", "tab", ["\n\nagain\n\nagain"])
        demo.close("frontend", status="one\n\ntwo\n\none")
        await app.press("ctrl+s", "b")
    status = state.parse(demo.read(STATE)).status
    assert status.count("again") == 2
    assert status.split().count("one") == 2
