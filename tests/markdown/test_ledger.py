import datetime as dt

import pytest
from hypothesis import given

from squadmem.errors import SquadmemError
from squadmem.markdown import ledger
from squadmem.markdown.appending import New, add
from squadmem.text import one_line
from strategies import ledgers, texts

DAY = dt.date(2026, 7, 1)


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


def test_an_unclosed_fence_hides_no_entry():
    text = "## a\n```py\nx\n## b\n```sh\n## not one\n```\n## c\n"
    assert [entry.title for entry in ledger.parse(text).entries] == ["a", "b", "c"]


@pytest.mark.parametrize("preamble", ["", "Newest first.\n\n"])
def test_ids_survive_a_twin_being_added(preamble):
    before = ledger.parse(f"{preamble}## {DAY} — Same\n\nold\n")
    after = ledger.parse(add(before, "x", New(DAY, "Same", "new")))
    assert {entry.body: entry.slug for entry in after.entries} == {
        "old": f"{DAY}-same",
        "new": f"{DAY}-same-2",
    }
    assert after.entries[0].body == ("new" if preamble else "old")


@given(ledgers, texts, texts)
def test_whatever_is_typed_reads_back_as_one_entry(old, title, body):
    before, title = ledger.parse(old), one_line(title)
    if not title and not body:
        return
    try:
        text = add(before, "x", New(DAY, title, body))
    except SquadmemError as refusal:
        assert "never closed" in old
        assert "never closed" in str(refusal)
        return
    after = ledger.parse(text)
    assert len(after.entries) == len(before.entries) + 1
    assert ledger.holds(after, DAY, title, body)
    at = next((n for n, (a, b) in enumerate(zip(old, text, strict=False)) if a != b), len(old))
    assert text.endswith(old[at:])
