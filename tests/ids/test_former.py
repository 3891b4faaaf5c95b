"""The ids that 0.1.0 gave out keep resolving."""

import pytest

PATH = "times/shop/web/memory/decisions.md"
LOG = (
    "<!--\n## 2020-01-01 — Example\n-->\n\n## Decision\n\nOne queue\n\n## Rationale\n\nCheap\n\n"
    "## Decision\n\nNo cache\n\n## Rationale\n\nStale\n\n## Session 2026-11-01\n\n### Pin Node\n\nx\n"
)


@pytest.mark.parametrize(
    ("old", "title"),
    [
        ("decision", "One queue"),
        ("rationale", "One queue"),
        ("rationale-2", "No cache"),
        ("session-2026-11-01", "Pin Node"),
        ("2020-01-01-example", "decisions.md"),
    ],
)
def test_it_leads_to_the_text_that_it_named(space, old, title):
    space.write(PATH, LOG)
    assert space.json("show", f"{PATH}#{old}")["title"] == title


def test_what_superseded_one_still_does(space):
    space.write(PATH, f"{LOG}\n## 2026-12-01 — Cache again\n\n**Supersedes:** {PATH}#decision-2\n")
    assert [entry["title"] for entry in space.json("log") if entry["superseded_by"]] == ["No cache"]
    space.ok("check")
