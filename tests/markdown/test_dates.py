import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from squadmem.markdown.dates import Dates
from squadmem.text import ago


def test_an_ambiguous_date_is_settled_by_the_file_then_the_setting():
    assert Dates("and 13/01/2026", "mdy").find("03/04/2026").date == dt.date(2026, 4, 3)
    assert Dates("", "mdy").find("03/04/2026").date == dt.date(2026, 3, 4)
    assert "ambiguous" in Dates("13/01/2026 and 01/13/2026").find("03/04/2026").doubt
    assert "not a real date" in Dates().find("2026-13-45").doubt
    assert Dates().find("version 1.2.3 on 10.0.0.1") is None


@pytest.mark.parametrize(
    "written",
    [
        "2026.05.26",
        "2026年5月26日",
        "2026-05-26 to 2026-05-28",
        "2026-05-26/06-02",
        "26/05/26",
        "26th of May, 2026",
        "26-May-2026",
        "26-27 May 2026",
        "May 26 2026, at 2:05 pm",
        "2026-05-26T14:05:30.250Z",
        "2026-05-26 14:05 UTC",
    ],
)
def test_the_whole_of_a_written_date_is_found(written):
    assert Dates().find(written) == (0, len(written), dt.date(2026, 5, 26), "")


@pytest.mark.parametrize(
    ("day", "said"), [(10, "today"), (9, "yesterday"), (7, "3 days ago"), (11, "on 2026-07-11")]
)
def test_a_date_is_told_from_today(day, said):
    assert ago(dt.date(2026, 7, day), dt.date(2026, 7, 10)) == said


_PIECES = [
    "**Last session:** ",
    "**May:** ",
    "2026-05-26",
    "2026-13-45",
    " 14:05:30 -03:00",
    " — ",
    " to ",
    "x",
    "/27",
    "5/26",
]


@given(st.lists(st.sampled_from(_PIECES), max_size=4).map("".join))
def test_the_quick_way_to_find_our_own_dates_agrees_with_the_full_one(line):
    assert Dates().find(line) == Dates().find_in_any_form(line)
