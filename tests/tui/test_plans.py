from pilot import running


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


async def test_a_plan_without_phases_has_no_other_plans_file(space):
    space.ok("plan", "new", "aaa", "--phase", "One")
    space.write(".apothem/plans/bbb/PROGRESS.md", b"\xff not text")
    async with running(space) as app:
        await app.press("p", "j")
        app.app.screen.phases.focus()
        await app.settle()
        subject = app.app.screen.subject()
        assert not subject or "aaa" not in subject.path
