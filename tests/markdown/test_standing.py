"""Records that say they are no longer in force."""

import pytest

from squadmem.markdown.standing import retired

DECISIONS = "times/shop/web/memory/decisions.md"


@pytest.mark.parametrize(
    ("title", "body", "why"),
    [
        ("T", "**Status:** Superseded by ADR-2", "superseded"),
        ("T", "- Status: ~~Accepted~~ Deprecated (2026-01-01)", "deprecated"),
        ("T", "### Status\n\nAccepted\n\nSuperceded by [2. B](0002-b.md)", "superseded"),
        ("T", "| Status | Rejected |", "rejected"),
        ("T", "**Situação:** superado pela D4", "superseded"),
        ("T", "> **Superseded by ADR-2.**", "superseded"),
        ("~~Use Bash~~", "", "deprecated"),
        ("ADR-1: ~~Use Bash~~ superseded by ADR-2", "", "superseded"),
        ("Use Bash [deprecated]", "", "deprecated"),
        ("Use Bash — REJECTED", "", "rejected"),
        ("Use ~~Bash~~ Python", "", ""),
        ("~~Bash~~ Python for scripts", "", ""),
        ("Remove the old API (deprecated)", "", ""),
        ("REVERSED: adopt Python, not Bash", "", ""),
        ("Rejected payments are retried", "", ""),
        ("T", "**Status:** Replaced the driver", ""),
        ("T", "**Status:** Partly superseded by ADR-2", ""),
        ("T", "Status: proposed | rejected | accepted", ""),
        ("T", "Status: Accepted\n\nThe old cron was\nsuperseded by this.\n\n```\nStatus: rejected\n```", ""),
    ],
)
def test_a_records_own_words(title, body, why):
    assert retired(title, body) == why


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("**Status:** Superseded by ADR-002", ""),
        ("", "Supersedes: ADR-1"),
        ("", "**Status:** Accepted. Supersedes ADR 1, which was slow."),
        ("", "**Supersedes:** Scripts are in Bash"),
        ("Superseded by [the next](#adr-2-python-first)", "**Substitui:** [ADR-0001](#adr-1)"),
    ],
)
def test_either_entry_may_name_the_other(space, old, new):
    entries = (("ADR-1 — Scripts are in Bash", old), ("ADR-2 — Python first", new))
    space.write(DECISIONS, "".join(f"## {title}\n\nDate: 2026-12-20\n{line}\n\n" for title, line in entries))
    assert [entry["superseded_by"] for entry in space.json("log")] == [
        None,
        f"{DECISIONS}#adr-2-python-first",
    ]
    space.ok("check")


def test_a_retired_decision_says_so_wherever_it_shows(space):
    space.write(DECISIONS, "## Active\n\n### Use Python\nx\n\n## Rejected\n\n### Use Bash\nOkapi.\n")
    space.close("web", status="new")
    assert "Bash" not in space.read("times/shop/STATE.md")
    (hit,) = space.json("lookup", "okapi")
    assert hit["retired"]
    assert "rejected" in space.run("show", hit["id"]).err
    assert all("rejected" in space.ok(*words) for words in (["log"], ["lookup", "okapi"], ["open", "web"]))


@pytest.mark.parametrize("value", ["", " N/A", " | none |", " —", " **TBD**"])
def test_a_templates_empty_field_retires_nothing(value):
    assert retired("A", f"Status: Accepted\n\nSuperseded by:{value}\n\nText.") == ""
    assert retired("A", f"## Status\n\nAccepted\nSuperseded by:{value}\n") == ""


def test_a_successor_may_stand_on_the_next_line():
    assert retired("A", "Superseded by:\n- ADR-5\n") == "superseded"
