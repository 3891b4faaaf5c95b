from pilot import running

SQUAD = "produto/loja/frontend"


async def test_decay_looks_ahead_pins_applies_and_restores(demo):
    demo.write("squadmem.toml", "# mine\n")
    async with running(demo, SQUAD) as app:
        await app.press("d")
        screen = app.app.screen
        today, first = len(screen.rows.items), screen.rows.current.memory
        assert "Days  Uses  Salience  Effective" in app.text
        await app.press("plus", "plus")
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
        await app.press("3")
        archived = screen.rows.current.memory
        await app.press("X")
        assert not (demo.root / archived.id).exists()
        assert archived.title in demo.found(archived.title)
        await app.press("4")
        assert "of 40,000" in app.text
        await app.burst("/", ["knowledge/facts\n"])
        await app.burst("3", "f", ["○\n"], "enter")
        short = app.app.screen.page.source
        await app.press("v")
        assert len(app.app.screen.page.source) > 2 * len(short)


async def test_decay_is_useful_with_only_ledgers(space):
    space.write(
        "times/shop/web/memory/decisions.md", "".join(f"## 2020-01-{n:02} — d{n}\n" for n in range(1, 14))
    )
    async with running(space) as app:
        await app.press("d")
        assert "No note to age" in app.text
        assert "briefs leave out 3 of 3" in app.text
        assert "archived" not in app.text
        assert "The brief leaves it out" in app.text


async def test_decay_shows_an_entry_of_a_ledger_named_in_capitals(space):
    entries = "".join(f"## 2020-01-{n:02} — d{n}\nbody {n}\n" for n in range(1, 14))
    space.write("times/shop/web/memory/DECISIONS.MD", entries)
    async with running(space) as app:
        await app.press("d")
        assert "body 1" in app.text
        assert "The brief leaves it out" in app.text


async def test_the_screen_and_the_command_give_the_same_figures(demo):
    demo.ok("decay", "--apply", "--preset", "conservador")
    report, said = demo.json("decay"), demo.ok("decay")
    stages, left_out = report["stages"], report["briefs"]["left_out"]
    assert f"{stages['oneliner']} one-liner, {stages['archived']} archived" in said
    assert f"{left_out} left out" in said
    async with running(demo, SQUAD) as app:
        await app.press("d")
        card = "\n".join(line[40:80] for line in app.text.split("\n")[1:7])
    assert f"{stages['oneliner']} one-liner" in card
    assert f"{stages['archived']} archived" in card
    assert f"briefs leave out {left_out} of" in card


async def test_the_chart_moves_with_the_preset_and_the_look_ahead(space):
    space.note("facts/one", 20)

    def thresholds_before_the_note():
        return next(line for line in app.text.split("\n") if "┊" in line).partition("█")[0].count("┊")

    async with running(space) as app:
        await app.press("d")
        assert thresholds_before_the_note() == 1
        await app.press("l")
        assert thresholds_before_the_note() == 2
        await app.press("plus", "plus")
        assert thresholds_before_the_note() == 3
        await app.press("minus", "minus", "h")
        assert thresholds_before_the_note() == 1
