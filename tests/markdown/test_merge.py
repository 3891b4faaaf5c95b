import datetime as dt

from hypothesis import given
from hypothesis import strategies as st

from squadmem.markdown import ledger, merge
from squadmem.markdown.appending import New, add
from strategies import texts, well_formed_ledgers

DAY = dt.date(2026, 7, 1)


@given(
    well_formed_ledgers,
    st.lists(st.tuples(st.booleans(), st.integers(0, 3), texts), max_size=6),
)
def test_merged_ledgers_hold_each_whole_entry_once(base, additions):
    sides = [base, base]
    for n, (side, days, body) in enumerate(additions):
        sides[side] = add(ledger.parse(sides[side]), "x", New(DAY + dt.timedelta(days), f"entry {n}", body))
    wanted = {(entry.title, entry.body) for side in sides for entry in ledger.parse(side).entries}
    assert sorted(
        (entry.title, entry.body) for entry in ledger.parse(merge.merge_ledger(base, *sides)).entries
    ) == sorted(wanted)


def test_an_entry_reworded_on_both_sides_keeps_both_wordings():
    merged = merge.merge_ledger(
        "## a\nx\n\n## b\ny\n", "## a\nours\n\n## b\ny\n", "## a\ntheirs\n\n## b\ny2\n"
    )
    assert sorted(entry.body for entry in ledger.parse(merged).entries) == ["ours", "theirs", "y2"]


def test_an_edit_outranks_a_removal_and_keeps_its_heading():
    base = "## Safe\n- tmp\n\n## Never\n- db\n"
    sides = ("## Safe\n- tmp\n", base + "- backups\n")
    for ours, theirs in (sides, sides[::-1]):
        assert merge.merge_ledger(base, ours, theirs) == sides[1]
        assert merge.merge_state(base, ours, theirs)[0] == sides[1]


def test_a_field_that_both_changed_keeps_ours_and_hands_back_theirs():
    merged, losers = merge.merge_state("## Status\nold\n", "## Status\nours\n", "## Status\ntheirs\n")
    assert merged == "## Status\nours\n"
    assert losers == {"status": "## Status\ntheirs"}


def test_the_order_of_dates_tells_which_end_is_the_newest():
    base = "## 05/03/2026 — C\n\n## 04/02/2026 — B\n\n## 03/01/2026 — A\n"
    ours, theirs = f"## 06/04/2026 — Ours\n\n{base}", f"## 07/05/2026 — Theirs\n\n{base}"
    merged = ledger.parse(merge.merge_ledger(base, ours, theirs, order="dmy"), "dmy")
    assert [entry.title for entry in merged.entries] == ["Theirs", "Ours", "C", "B", "A"]
