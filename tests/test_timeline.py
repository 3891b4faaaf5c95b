import pytest

from support import days_ago


@pytest.fixture
def week(space):
    space.write(
        "times/shop/apps/ios/memory/decisions.md", f"## {days_ago(8)} — Old\n\n## {days_ago(7)} — Swift\n"
    )
    space.write("times/shopping/list/gotchas.md", f"## {days_ago(1)} — Elsewhere\n\n## Undated\n")
    space.write("times/shopping/list/CLAUDE.md", "# list\n")
    space.close("web", status="One", journal="Shipped\nreset.", decisions=[{"title": "One queue"}])
    space.close("web", status="Two")
    return space


def test_deep_takes_in_the_squads_below_and_no_others(week):
    assert week.titles("shop") == []
    assert week.titles("shop", "--deep", "--kind", "decision") == ["One queue", "Swift", "Old"]
    assert week.titles("shop/apps", "--deep") == ["Swift", "Old"]


@pytest.mark.parametrize("since", ["7d", "1w", "7D", str(days_ago(7))])
def test_since_counts_back_from_today(week, since):
    assert week.titles("--since", since, "--kind", "decision", "--kind", "gotcha") == [
        "One queue",
        "Elsewhere",
        "Swift",
    ]
    assert "Old" not in week.found("kind:decision", f"since:{since}")


def test_since_gives_the_same_objects_as_the_files_do(demo):
    dated = [entry for entry in demo.json("log") if entry["date"]]
    by_id = {entry["id"]: entry for entry in demo.json("log", "--since", "2000")}
    assert by_id == {entry["id"]: entry for entry in dated}


def test_a_bad_span_is_refused(week):
    assert "such as 7d" in week.run("log", "--since", "lately").err


def test_the_report_is_by_day_and_says_what_no_longer_holds(week):
    week.ok("retire", week.json("log", "ios")[0]["id"])
    assert week.ok("log", "shop", "--deep", "--since", "7d", "--markdown").split("\n") == [
        f"# shop, since {days_ago(7)}",
        "",
        f"## {days_ago(0):%A} {days_ago(0)}",
        "",
        "- **shop/web** · Shipped reset.",
        "- **shop/web** · Decided: One queue",
        "",
        f"## {days_ago(7):%A} {days_ago(7)}",
        "",
        "- **shop/apps/ios** · Decided: Swift (retired)",
        "",
    ]
