from pilot import running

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
        await app.press("X")
        assert not (demo.root / archived.id).exists()
        assert archived.title in demo.found(archived.title)
        await app.press("t")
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
        assert "3 entries age" in app.text
        assert "brief only: d1" in app.text
        assert "The brief leaves it out" in app.text


async def test_decay_shows_an_entry_of_a_ledger_named_in_capitals(space):
    entries = "".join(f"## 2020-01-{n:02} — d{n}\nbody {n}\n" for n in range(1, 14))
    space.write("times/shop/web/memory/DECISIONS.MD", entries)
    async with running(space) as app:
        await app.press("d")
        assert "body 1" in app.text
        assert "The brief leaves it out" in app.text
