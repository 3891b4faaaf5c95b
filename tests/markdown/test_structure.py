"""Ledgers as people and their agents write them: what is an entry, and that writing agrees."""

import datetime as dt

import pytest

from squadmem.errors import SquadmemError
from squadmem.markdown import ledger
from squadmem.markdown.appending import New, add
from squadmem.markdown.merge import merge_ledger

DAY = dt.date(2027, 1, 2)
BOTH = [("2026-11-01", "One queue"), ("2026-11-05", "No cache")]
SAME_DAY = [("2026-11-01", "One queue"), ("2026-11-01", "No cache")]
UNDATED = [(None, "One queue"), (None, "No cache")]
LONG = "because the two of them kept drifting apart in production"
SHAPES = {
    "a foreword": (
        "# L\n\n## Upkeep\n\nAppend below.\n\n## Entries\n\n### One queue\nx\n\n### No cache\ny\n",
        UNDATED,
    ),
    "questions still open": (
        "## Pending decisions\n\n### Which host\nx\n\n## One queue\nx\n\n## No cache\ny\n",
        UNDATED,
    ),
    "a date in code": (
        "- It prints `2026-04-23T19:13Z` in UTC\n",
        [(None, "It prints `2026-04-23T19:13Z` in UTC")],
    ),
    "parts with no title": (
        "# Log\n\n2026-10-01 09:00:00 - Log of updates made.\n\n*\n\n## Decision\n\n"
        "*\n\n## Rationale\n\n*\n\n"
        "## Decision\n\n* [2026-11-01 10:00:00] One queue\n\n## Rationale\n\n"
        "* [2026-11-01 10:00:00] Cheap\n\n"
        "## Decision\n\n* [2026-11-05 09:00:00] No cache\n\n## Rationale\n\n* Stale\n",
        BOTH,
    ),
    "stamps appended to a part": (
        "## Decision\n\n[2026-11-01 10:00] - One queue\n\n## Implementation Details\n\n- a\n\n"
        "[2026-11-05 09:00] - No cache\n- a detail\n",
        BOTH,
    ),
    "parts beside their titles": (
        "## One queue\nDate: 2026-11-01\n## Context\nx\n## Decision\ny\n"
        "## No cache\n- Date: 2026-11-05\n## Context\nx\n## Decision\ny\n",
        BOTH,
    ),
    "records at the top level": (
        "# One queue\n\nData: 01/11/2026\n\n## Contexto\n\n13/01/2026\n\n## Decisão\n\ny\n\n"
        "# No cache\n\n## Status\n\nAceito em 2026-11-05\n\n## Contexto\n\nx\n",
        BOTH,
    ),
    "a named group and boilerplate": (
        "# D\n\n## Active Decisions\n\n### One queue\n- **Date:** 2026-11-01\n\n"
        "### 2026-11-05: No cache\nx\n\n"
        "## Governance\n\n- Two reviewers\n",
        BOTH,
    ),
    "a group with nothing yet": (
        "# D\n\n## Active Decisions\n\nNo decisions yet.\n\n## Governance\n\n- x\n",
        [],
    ),
    "a session": ("## Session 2026-11-01\n\n### One queue\nx\n\n### No cache\ny\n", SAME_DAY),
    "a month": ("# D\n\n## Novembro de 2026\n\n### One queue\nx\n\n### No cache (2026-11-05)\ny\n", BOTH),
    "months, newest first": (
        "## December 2026\n\n- 2026-12-02 Later\n\n## 2026-11\n\n"
        "- 2026-11-05 No cache\n- 2026-11-01 One queue\n",
        [("2026-12-02", "Later"), *BOTH[::-1]],
    ),
    "days with parts": (
        "## 2026-11-01\n\n### Shipped\n- One queue\n\n### Stuck on\nx\n\n"
        "## 2026-11-05\n\n### Shipped\n- No cache\n\n### Stuck on\ny\n",
        BOTH,
    ),
    "topics": ("# G\n\n## Jobs\n\n### One queue\nx\n\n## Tuple format\n\n### No cache\ny\n", UNDATED),
    "topics of bullets": (
        f"## Jobs\n\n- One queue, {LONG}\n\n## Use Redis\n\n- It is quick, {LONG}\n",
        [(None, f"One queue, {LONG}"), (None, "Use Redis")],
    ),
    "an entry's own sub-headings": (
        "## One queue\n\nWe chose it.\n\n### Why not two\nx\n\n### Update 2026-12-01\ny\n\n"
        "## No cache\n\n### Problem: stale prices\nx\n\n### Fix: read through\ny\n",
        UNDATED,
    ),
    "deep entries, newest first": (
        "# D\n\n### No cache\nDate: 2026-11-05\n\n### One queue\nDate: 2026-11-01\n",
        BOTH[::-1],
    ),
    "underlined": (
        "Log\n===\n\n2026-11-01 One queue\n---\n\nx\n\nNo cache (2026-11-05)\n--------\n\ny\n",
        BOTH,
    ),
    "a rule after a line": ("## One queue\n\nSee the ticket\n---\n\n## No cache\n\ny\n", UNDATED),
    "a legend": (
        "# M\n\nFormat:\n- mistake, then rule\n\n---\n\n"
        "- **2026-11-01** — One queue\n- **2026-11-05:** No cache\n",
        BOTH,
    ),
    "a template and comments": (
        "## Template\n\n### YYYY-MM-DD — Title\n\n**Why:** x\n\n<!-- Example:\n"
        "## 2020-01-01 — FTP\n-->\n\n"
        "## [[2026-11-01]] One queue\n\n## [2026-11-05-190410] No cache\n",
        BOTH,
    ),
    "a table": (
        "# D\n\n| Date | Decision | Why |\n|---|---|---|\n| 2026-11-01 | One queue | Cheap |\n"
        "| 2026-11-05 | No cache | |\n",
        BOTH,
    ),
    "a table that is an index": (
        "| Date | Decision |\n|---|---|\n| 2026-11-01 | [One queue](#one) |\n\n"
        "## 2026-11-01 — One queue\n\nx\n",
        BOTH[:1],
    ),
    "sessions of stamped lines": (
        "## P0 — setup (2026-11-01)\n\n### Structural\n\n2026-11-01 · One queue\n\n"
        "### Local\n\n2026-11-05 · No cache\n",
        BOTH,
    ),
    "headlines under a long topic": (
        "## Jobs, queues and their limits\n\n- **One queue**\n  It is cheap.\n- **No cache**\n",
        [(None, "**One queue**"), (None, "**No cache**")],
    ),
    "a column of verdicts": (
        "| Tool | Decision |\n|---|---|\n| One queue | Locked |\n| No cache | Locked (B) |\n",
        UNDATED,
    ),
    "a day with a remark": ("## 2026-11-01 (afternoon)\n\n### One queue\nx\n\n### No cache\ny\n", SAME_DAY),
    "days at the top level": ("# Log\n\n## Nov 1, 2026\n\nOne queue\n\n# Nov 5, 2026\n\nNo cache\n", BOTH),
    "topics at the top level": (
        "My notes.\n\n# One queue\n\nx\n\n## Costs\n\ny\n\n# No cache\n\nx\n",
        UNDATED,
    ),
    "dates alone, with labels": (
        "# D\n\n# Format\n\nDate:\nDecision:\n\n# 2026-11-01\n\nDecision:\n\nOne queue\n\nReason:\n\nx\n\n"
        "# 2026-11-05\n\nDecision: No cache\n",
        BOTH,
    ),
    "a titled day of numbered records": (
        "## Version 2\n\n## 2026-11-01 — Clean-up\n\n### D1 One queue\nx\n\n### D2 No cache\ny\n",
        [("2026-11-01", "D1 One queue"), ("2026-11-01", "D2 No cache")],
    ),
    "numbers for titles": (
        "# D\n\n**001 — 2026-11-01**\n**Decisão:** One queue\n\n"
        "### Decisão 002 — 2026-11-05\n\n#### No cache\n",
        [("2026-11-01", "001 — One queue"), ("2026-11-05", "Decisão 002 — No cache")],
    ),
    "a decision with only sections": (
        "## Use one queue\n\n### Set-up\nx\n\n### Moving\ny\n",
        [(None, "Use one queue")],
    ),
    "headlines for headings": (
        "## Plugins\n\n**One queue is all we need**\nText.\n- a detail\n\n"
        "**No cache for the prices**\nText.\n",
        [(None, "**One queue is all we need**"), (None, "**No cache for the prices**")],
    ),
    "undated bullets, newest first": (
        "Newest first.\n\n- One queue\n- No cache\n",
        UNDATED,
    ),
    "a signed footer": ("## One queue\n\nx\n\n### Revisit if\n\ny\n\n---\nDate: 2026-11-01\n", BOTH[:1]),
    "decisions appended a level down": (
        "## Decision\n\n[2026-11-01 10:00] - One queue\n\n## Rationale\n\nx\n\n"
        "### Decision (Code)\n[2026-11-05 09:00] - No cache\n",
        BOTH,
    ),
    "a log inside an entry": (
        "## 2026-11-01\n\nOne queue\n\n[2026-01-01 10:00:00] - ERROR\n- 2026-01-02 again\n",
        BOTH[:1],
    ),
}


def read(text):
    return [(entry.date and str(entry.date), entry.title) for entry in ledger.parse(text).entries]


def whole(text):
    return {(entry.slug, entry.date, entry.title, entry.body) for entry in ledger.parse(text).entries}


def with_entry(text, title):
    return add(ledger.parse(text), "x", New(DAY, title, "**Why:** so\n\n- a"))


@pytest.mark.parametrize("shape", SHAPES)
def test_it_is_read_as_a_person_would(shape):
    text, expected = SHAPES[shape]
    assert read(text) == expected
    assert ledger.unclear(ledger.parse(text)) == []


@pytest.mark.parametrize("shape", SHAPES)
def test_adding_merging_and_undoing_change_no_other_entry(shape):
    base = SHAPES[shape][0]
    ours, theirs = with_entry(base, "Ours"), with_entry(base, "Theirs")
    assert [entry[1:] for entry in whole(ours) - whole(base)] == [(DAY, "Ours", "**Why:** so\n\n- a")]
    assert whole(base) < whole(ours)
    merged = merge_ledger(base, ours, theirs)
    assert whole(merged) == whole(ours) | whole(theirs)
    assert whole(merge_ledger(ours, merged, base, undoing=True)) == whole(theirs)


@pytest.mark.parametrize("swapped", [False, True])
def test_a_merge_keeps_each_entry_in_its_group(swapped):
    base = "# L\n\n## Session 2026-11-01\n\n### A\nx\n\n## Session 2026-11-02\n\n### B\nx\n"
    one = base.replace("## Session 2026-11-02", "### A2\nx\n\n## Session 2026-11-02") + "\n### B2\nx\n"
    other = base + "\n## Session 2026-11-03\n\n### C\nx\n"
    merged = merge_ledger(base, *((other, one) if swapped else (one, other)))
    assert [(date[-1], title) for date, title in read(merged)] == list(
        zip("11223", ["A", "A2", "B", "B2", "C"], strict=True)
    )


def test_rows_added_on_both_sides_stay_in_their_table():
    base = SHAPES["a table"][0]
    merged = merge_ledger(base, with_entry(base, "Ours"), base + "| 2026-12-01 | Theirs | x |\n")
    assert [title for _, title in read(merged)] == ["One queue", "No cache", "Theirs", "Ours"]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("One queue (Backend — 2026-11-01)", ("2026-11-01", "One queue (Backend)")),
        ("One queue (2026-11-01, Backend)", ("2026-11-01", "One queue (Backend)")),
        ("One queue (added 2026-11-01)", ("2026-11-01", "One queue")),
        ("Session 2026-11-01: One queue", ("2026-11-01", "One queue")),
        ("ADR-1 [2026-11-01]: One queue", ("2026-11-01", "ADR-1: One queue")),
        ("ADR-1 — 2026-11-01 — One queue", ("2026-11-01", "ADR-1 — One queue")),
        ("📅 2026-11-01 09:30 PST | One queue", ("2026-11-01", "One queue")),
        ("Split 10/20/70 traffic", (None, "Split 10/20/70 traffic")),
        ("Split 50/25/25 traffic", (None, "Split 50/25/25 traffic")),
        ("Ship by 2027-06-30", (None, "Ship by 2027-06-30")),
        ("Sunset v1 on 2027-06-30\nDate: 2026-11-01", ("2026-11-01", "Sunset v1 on 2027-06-30")),
        ("One queue\n**By:** ops | **Date: 2026-11-01**", ("2026-11-01", "One queue")),
        ("One queue\n**Status:** Accepted **Date:** 2026-11-01", ("2026-11-01", "One queue")),
        ("One queue\nData: we kept all rows since 2026-11-01", (None, "One queue")),
    ],
)
def test_taking_out_a_date_leaves_no_debris(entry, expected):
    assert read(f"# D\n\n## {entry}\n\nText.\n") == [expected]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Queue\nDate: 2026-01-01\n\nCache\nDate: 2026-01-02\n", "in no entry"),
        ("## Backlog of choices\n\n" + "Queue\nDate: 2026-01-01\n\n" * 3, "several Date lines"),
        ("## 1. Goals\nx\n## 2. Design\n### 2.1 The parts\nx\n### 2.2 The flow\nx\n", "a document's"),
        ("# Tools\n\n" + "- One: tool\n" * 8 + "\n## The parser\nx\n", "in no entry"),
        ("```\n## 2026-01-01 — a\n```\n\n" * 4, "code fences hold"),
        (
            "## Decision\n\n* [2026-01-01] a\n* [2026-01-02] b\n\n## Rationale\n\n* x\n* y\n",
            "share the sections",
        ),
    ],
)
def test_what_stays_unclear_is_said(text, cause):
    assert [cause in said for _, said in ledger.unclear(ledger.parse(text))] == [True]


def test_nothing_is_written_into_a_comment_that_is_never_closed():
    with pytest.raises(SquadmemError, match="x:3: a comment is never closed"):
        with_entry("# D\n\n<!-- notes\n\n## 2026-01-01 — a\n", "New")
