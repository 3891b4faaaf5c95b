import os

import pytest

from pilot import running
from squadmem.markdown import state
from support import FRONTEND, TOKEN

SQUAD = "produto/loja/frontend"


STATE = f"{FRONTEND}/memory/STATE.md"


async def test_two_windows_on_one_form_keep_both_drafts(demo):
    async with running(demo, SQUAD) as one, running(demo, SQUAD) as two:
        await one.press("c")
        await two.press("c")
        await one.burst(["in the first window"], "escape")
        await two.burst(["in the second"], "ctrl+l")
        await two.press("y", "escape")
        await two.press("D")
        assert "in the first window" in two.text
        assert "in the second" not in two.text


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


async def test_a_phase_is_completed_with_a_checkbox_and_only_once(wild):
    async with running(wild, size=(120, 60)) as app:
        await app.press("p", "c")
        await app.click("This phase is complete")
        await app.press("escape", "c")
        assert "draft restored" in app.text
        await app.press("ctrl+s", "ctrl+s")
        assert "Resumption contract" in app.text
    statuses = [phase["status"] for phase in wild.json("plan", "list")[0]["phases"]]
    assert statuses == ["Complete", "Complete", "BLOCKED", "In Progress"]


async def test_a_checkpoint_asks_about_a_field_that_an_agent_changed_meanwhile(wild):
    async with running(wild) as app:
        await app.burst("p", "c", ["Mine."])
        wild.ok("plan", "checkpoint", "--next-action", "Theirs.", "--task", "9")
        await app.press("ctrl+s")
        assert "Next action was also changed" in app.text
        await app.press("b")
    (plan,) = wild.json("plan", "list")
    assert (plan["next_action"], plan["task"]) == ("Theirs.\nMine.", "9")


async def test_every_part_of_a_close_is_in_view_on_a_small_screen(demo):
    labels = "Journal|Status|In progress|Next focus|Problems|Decision|Why|Gotcha|Detail|Stamper".split("|")
    async with running(demo, SQUAD, (80, 24)) as app:
        await app.press("c")
        for label in labels:
            assert [other for other in labels if f" {other} " not in app.text.rpartition("\n")[0]] == []
            assert f"┏━ {label} " in app.text
            await app.press("x" if label == "Journal" else "end", "tab")


async def test_one_key_resolves_a_problem_and_the_journal_keeps_it(space):
    space.close("web", problems=["Mail is late", "Disk is full\nsince Monday"])
    async with running(space, "shop/web") as app:
        await app.press("c")
        await app.click("Mail is late")
        await app.press("ctrl+t", "escape", "c")
        assert "✓ Disk is full" in app.text
        await app.click("Problems")
        await app.burst(["\nJust typed"], "ctrl+t")
        await app.press(*" too")
        await app.burst(["\n[x] Pasted\nStill open"])
        await app.press("ctrl+s")
    assert space.json("tree")[1]["problems"] == ["Mail is late", "Still open"]
    journal = space.read("times/shop/web/memory/journal.md")
    assert "- ✓ Just typed too\n- ✓ Pasted\n" in journal
    assert "Disk is full since Monday" in journal


async def test_a_close_with_many_parts_still_fits_a_small_screen(space):
    async with running(space, "shop/web", (80, 24)) as app:
        await app.press("c")
        for key in ("ctrl+n", "ctrl+n", "ctrl+g", "ctrl+g"):
            await app.press(key, ["Title\n"], ["Text"])
        assert "Journal" in app.text
        assert "┗" in app.text
        assert "Stamper" in app.text


async def test_a_resolved_problem_does_not_take_along_one_that_an_agent_adds(space):
    space.close("web", problems=["Mail is late"])
    async with running(space, "shop/web") as app:
        await app.press("c", "tab", "tab", "tab", "tab", "ctrl+t")
        space.close("web", problems=["Mail is late", "Theirs"])
        await app.sees("• Theirs")
        await app.press("ctrl+s")
    assert space.json("tree")[1]["problems"] == ["Theirs"]


async def test_the_diff_marks_changed_words_and_names_what_is_superseded(space):
    space.close("web", status="The cart is nearly done", decisions=[{"title": "Use one queue"}])
    async with running(space, "shop/web", (120, 60)) as app:
        await app.burst("c", "tab", [" and tested"])
        assert "and tested" in "".join(one.text for one in app.segments if one.style.bold)
        assert "nearly" not in "".join(one.text for one in app.segments if one.style.bold)
        await app.burst("ctrl+n", ["Use a queue each"])
        await app.press("ctrl+r")
        assert "+ **Supersedes:** “Use one queue”" in app.text


@pytest.mark.parametrize("keys", ["c", "pc", "3E", "nn", "L", "d", "t", "/a", "r", "H", "?"])
async def test_no_screen_minds_a_tiny_terminal(demo, keys):
    async with running(demo, SQUAD) as app:
        await app.press(*keys)
        before = app.text
        for size in ((9, 30), (5, 3), (1, 1), (60, 2), (120, 35)):
            await app.pilot.resize_terminal(*size)
            await app.settle()
        assert app.text.split("\n")[-1] == before.split("\n")[-1]
