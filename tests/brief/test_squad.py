import pytest

from support import days_ago


def test_the_brief_has_its_own_line_and_nothing_from_other_times(demo):
    brief = demo.ok("open", "frontend")
    order = [
        "times/produto/CLAUDE.md",
        "principios.md",
        "loja/CLAUDE.md",
        "frontend/CLAUDE.md",
        "(L1)",
        "(L2)",
        "guest-checkout: Load",
        "## Journal",
        "Gotchas of produto/loja/frontend",
        "CEP perde",
    ]
    assert sorted(order, key=brief.index) == order
    assert not any(
        entry["title"] in brief for entry in demo.json("log") if not entry["squad"].startswith("produto")
    )


def test_earlier_decisions_age_in_the_brief_and_use_keeps_them(space):
    def entry(age, title, extra=""):
        return (
            f"## {days_ago(age)} — {title}\n\nThe fact of {title}. It has a second sentence that runs "
            f"on for a good while, as these things do.\n\n**History:** {'long ago. ' * 20}{extra}\n\n"
        )

    path = "times/shop/web/memory/decisions.md"
    text = entry(100, "ancient") + entry(50, "older") + entry(21, "reversed") + entry(20, "middling")
    text += "".join(
        entry(1, f"new{n}", f"\n**Supersedes:** {path}#{days_ago(21)}-reversed" * (n == 0)) for n in range(10)
    )
    space.write(path, text)
    earlier = space.ok("open", "web").partition("## Earlier decisions")[2]
    assert "second sentence" in earlier
    assert "long ago" not in earlier
    assert f"- {days_ago(50)} — older. The fact of older. It has" in earlier
    assert "ancient" not in earlier
    assert "reversed" not in earlier
    assert "1 archived" in earlier
    assert "1 superseded" in earlier
    space.ok("lookup", "ancient")
    assert "ancient" in space.ok("open", "web")
    space.ok("decay", "--apply")
    assert space.read(path) == text


@pytest.mark.parametrize(
    "text",
    [
        "# G\n\n" + "Timeouts are in ms, and not in seconds.\n\n" * 20,
        "Timeouts\nDate: 2026-01-02\n\nRetries\nDate: 2026-01-03\n",
    ],
)
def test_text_in_no_entry_is_flagged_and_still_in_the_brief(space, text):
    space.write("times/shop/web/gotchas.md", text)
    assert "in no entry" in space.run("check").out
    assert "Timeouts" in space.ok("open", "web")
