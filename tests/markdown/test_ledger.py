import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squadmem.errors import SquadmemError
from squadmem.markdown import ledger, merge, progress, state
from squadmem.markdown.dates import Dates
from squadmem.markdown.document import decode
from squadmem.model import Memory
from squadmem.text import one_line, typed
from support import SAMPLES

DAY = dt.date(2026, 7, 1)
PIECES = [
    "## 2020-01-01", "### 2020-01-01 x", "# Status", "## Next", "---", "```", "```py", "~~~", "````",
    "- item", "1. one", "\\## x", "\\```", "<!-- c -->", "<<<<<<< x", "=======",
    "**Date:** 2020-01-01", "**Blockers:** x", "👩‍🔬", "ação", "word", "  ", "\t", "\n", "\n", "\n", "\n\n",
    "|", "#", "(x)", "—", "\r\n", "\x1b[31m", "\u2028",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join).map(typed)
LEDGERS = [
    "",
    "# Title",
    "- one\n- two",
    "# J\n\n2026-01-02 — a\n\n2026-01-01 — b\n",
    "## 2026-01-01 — open\n\n```\nnever closed\n",
    "## 2026-01-01 — a\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> b\n",
    (SAMPLES / "wild/times/produto/loja/frontend/memory/decisions.md").read_text("utf-8"),
]


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ("2026-05-26 — Title", "Title"),
        ("2026/05/26: Title", "Title"),
        ("26/05/2026 - Title", "Title"),
        ("05/26/2026 | Title", "Title"),
        ("26.05.2026 Title", "Title"),
        ("26 de maio de 2026 — Title", "Title"),
        ("26 May 2026 — Title", "Title"),
        ("May 26th, 2026: Title", "Title"),
        ("[2026-05-26] Title", "Title"),
        ("**2026-05-26** — Title", "Title"),
        ("2026-05-26T14:05:00-03:00 Title", "Title"),
        ("2026-05-26 14h30 (noite) — Title", "Title"),
        ("2026-05-26/27 — Title", "Title"),
        ("26-27/05/2026 — Title", "Title"),
        ("ACM-4 — Title (2026-05-26)", "ACM-4 — Title"),
        ("2026-05-26 — Move by 2026-07-01", "Move by 2026-07-01"),
        ("2026-05-26 - 3 queues", "3 queues"),
        ("2026-05-26\xa0—\xa0Title ##", "Title"),
    ],
)
def test_a_heading_gives_its_date_and_title(heading, title):
    (entry,) = ledger.parse(f"## {heading}\n\nbody\n").entries
    assert (entry.date, entry.title, entry.body) == (dt.date(2026, 5, 26), title, "body")


def test_an_ambiguous_date_is_settled_by_the_file_then_the_setting():
    assert Dates("and 13/01/2026", "mdy").find("03/04/2026").date == dt.date(2026, 4, 3)
    assert Dates("", "mdy").find("03/04/2026").date == dt.date(2026, 3, 4)
    assert "ambiguous" in Dates("13/01/2026 and 01/13/2026").find("03/04/2026").doubt
    assert "not a real date" in Dates().find("2026-13-45").doubt
    assert Dates().find("version 1.2.3 on 10.0.0.1") is None


def test_an_unclosed_fence_hides_no_entry():
    text = "## a\n```py\nx\n## b\n```sh\n## not one\n```\n## c\n"
    assert [entry.title for entry in ledger.parse(text).entries] == ["a", "b", "c"]


@pytest.mark.parametrize("preamble", ["", "Newest first.\n\n"])
def test_ids_survive_a_twin_being_added(preamble):
    before = ledger.parse(f"{preamble}## {DAY} — Same\n\nold\n")
    after = ledger.parse(ledger.add(before, DAY, "Same", "new", "x"))
    assert {entry.body: entry.slug for entry in after.entries} == {
        "old": f"{DAY}-same",
        "new": f"{DAY}-same-2",
    }
    assert after.entries[0].body == ("new" if preamble else "old")


@given(st.sampled_from(LEDGERS), texts, texts)
def test_whatever_is_typed_reads_back_as_one_entry(old, title, body):
    before, title = ledger.parse(old), one_line(title)
    if not title and not body:
        return
    try:
        text = ledger.add(before, DAY, title, body, "x")
    except SquadmemError as refusal:
        assert "never closed" in old and "never closed" in str(refusal)
        return
    after = ledger.parse(text)
    assert len(after.entries) == len(before.entries) + 1
    assert ledger.holds(after, DAY, title, body)
    at = next((n for n, (a, b) in enumerate(zip(old, text, strict=False)) if a != b), len(old))
    assert text.endswith(old[at:])


@given(
    texts,
    st.lists(texts.filter(lambda text: state.items("- " + text)), max_size=3),
    st.sampled_from(["", "Plain.\n", "# S\n\n## Status\nold\n\n---\n\n## Other\nkept\n"]),
)
def test_whatever_is_typed_reads_back_from_state(status, problems, old):
    text = state.update(old, {"status": status, "problems": problems, "next": "after"}, "en")
    now = state.parse(text)
    assert (now.status, now.problems, now.next) == ("" if status == "—" else status, tuple(problems), "after")
    assert ("## Other\nkept" in text) == ("kept" in old)


@given(texts)
def test_whatever_is_typed_stays_in_its_contract_field(value):
    old = (SAMPLES / "wild/.plans/loja-checkout/PROGRESS.md").read_text("utf-8")
    before, after = progress.parse(old), progress.parse(progress.set_field(old, "next_action", value))
    assert after.fields["next_action"].split() == value.split()
    assert after._replace(fields=after.fields | {"next_action": ""}) == before._replace(
        fields=before.fields | {"next_action": ""}
    )


@given(
    st.sampled_from([LEDGERS[1], LEDGERS[2], LEDGERS[-1]]),
    st.lists(st.tuples(st.booleans(), st.integers(0, 3), texts), max_size=6),
)
def test_merged_ledgers_hold_each_whole_entry_once(base, additions):
    sides = [base, base]
    for n, (side, days, body) in enumerate(additions):
        sides[side] = ledger.add(ledger.parse(sides[side]), DAY + dt.timedelta(days), f"entry {n}", body, "x")
    wanted = {(entry.title, entry.body) for side in sides for entry in ledger.parse(side).entries}
    assert sorted(
        (entry.title, entry.body) for entry in ledger.parse(merge.merge_ledger(base, *sides)).entries
    ) == sorted(wanted)


def test_an_entry_reworded_on_both_sides_keeps_both_wordings():
    merged = merge.merge_ledger(
        "## a\nx\n\n## b\ny\n", "## a\nours\n\n## b\ny\n", "## a\ntheirs\n\n## b\ny2\n"
    )
    assert sorted(entry.body for entry in ledger.parse(merged).entries) == ["ours", "theirs", "y2"]


def test_state_keeps_comments_and_rules_and_takes_any_heading():
    old = "# S\n\n### 🎯 [L1] STATUS ATUAL:\n<!-- keep -->\nold\n\n---\n\n### Bloqueios\n- Nenhum\n"
    assert state.parse(old)[:4] == ("old", (), "", ())
    assert state.update(old, {"status": "new"}, "en") == old.replace("old", "new")


def test_changed_text_keeps_each_line_end():
    document = decode(b"a\r\nb\nc\r\n", "x")
    assert document.encode("a\nb\nnew\nc\n") == b"a\r\nb\nnew\r\nc\r\n"


def test_an_edit_outranks_a_removal_and_keeps_its_heading():
    base = "## Safe\n- tmp\n\n## Never\n- db\n"
    sides = ("## Safe\n- tmp\n", base + "- backups\n")
    for ours, theirs in (sides, sides[::-1]):
        assert merge.merge_ledger(base, ours, theirs) == merge.merge_state(base, ours, theirs)[0] == sides[1]


def test_a_fields_sub_sections_and_footer_are_not_replaced_with_it():
    old = "## Status\nok\n\n### Runbook\ncall\n\n## Next\n- a\n\n---\nFooter\n"
    assert state.update(old, {"status": "new", "next": "b"}, "en") == old.replace(
        "ok\n\n", "new\n\n"
    ).replace("- a", "b")
    cleared = state.update(old, {"status": "", "in_progress": ["x"], "problems": ["y"]}, "en")
    assert (
        state.parse(cleared)[:4] == ("", ("x",), "- a", ("y",))
        and "### Runbook\ncall\n\n## In progress" in cleared
    )
    assert {"x", "y"} <= set(state.parse("## In progress\n### A\n- x\n\n### B\n- y\n").in_progress)


@pytest.mark.parametrize(
    ("title", "heading"),
    [("Redis", f"## {DAY} — Redis"), ("Redis is slow", f"## {DAY}"), ("Redis is…", f"## {DAY}")],
)
def test_only_a_borrowed_title_is_left_out_of_the_heading(title, heading):
    memory = Memory("id", "decision", None, "path", 1, DAY, title, "Redis is slow")
    assert memory.markdown() == f"{heading}\n\nRedis is slow"
