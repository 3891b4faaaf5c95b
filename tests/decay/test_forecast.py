from squadmem.store.decay import outcome
from support import LONG_NOTE


def test_a_dry_run_reports_and_writes_nothing(empty):
    for age in (1, 10, 40, 100):
        empty.note(f"facts/n{age}", age)
    empty.note("facts/pinned", 400, header="pinned: yes\n")
    empty.note("facts/short", 40, "Already short.")
    empty.write("knowledge/facts/undated.md", LONG_NOTE)
    before, report = empty.files(), empty.json("decay")
    assert (report["preset"], report["applied"], report["counts"]) == (
        "moderado",
        False,
        {"kept": 4, "summary": 1, "oneliner": 1, "archived": 1},
    )
    assert {
        "path": "knowledge/facts/n40.md",
        "age_days": 40,
        "access_count": 0,
        "salience": 1.0,
        "effective_age": 40,
        "from": "full",
        "to": "oneliner",
    } in report["notes"]
    assert empty.json("decay", "--preset", "conservative")["counts"] == {
        "kept": 5,
        "summary": 1,
        "oneliner": 1,
        "archived": 0,
    }
    empty.write("squadmem.toml", "[thresholds]\nsummary = 0\noneliner = 2\narchive = 5\n")
    assert empty.json("decay")["counts"]["archived"] == 4
    assert before.items() <= empty.files().items()


def test_what_briefs_leave_out_is_what_the_brief_says(space):
    space.write(
        "times/shop/web/memory/decisions.md",
        "".join(f"## 2020-01-{n:02} — d{n}\nwhy\n" for n in range(1, 17)),
    )
    ids = {entry["title"]: entry["id"] for entry in space.json("log")}
    space.ok("pin", ids["d1"])
    space.ok("retire", ids["d2"])
    space.ok("retire", ids["d16"])
    assert space.json("decay")["briefs"] == {"full": 0, "summary": 0, "oneliner": 0, "left_out": 3}
    assert "3 archived" in space.ok("open", "web")


def test_a_forecast_for_one_preset_agrees_with_the_whole_one(demo):
    preset = demo.store.decay.preset("agressivo")
    quick = demo.store.decay.forecast(preset).notes
    whole = demo.store.decay.forecast().notes
    assert quick != whole
    assert [note.move(preset) for note in quick] == [note.move(preset) for note in whole]
    assert outcome(quick, preset) == outcome(whole, preset)


def test_the_stages_afterwards_are_those_that_health_then_counts(demo):
    demo.note("facts/short", 15, "Short already.")
    expected = demo.json("decay")["stages"]
    demo.ok("decay", "--apply")
    assert demo.json("health")["stages"] == expected
