import datetime as dt

import pytest

from squadmem.model import Memory

DAY = dt.date(2026, 7, 1)


@pytest.mark.parametrize(
    ("title", "heading"),
    [("Redis", f"## {DAY} — Redis"), ("Redis is slow", f"## {DAY}"), ("Redis is…", f"## {DAY}")],
)
def test_only_a_borrowed_title_is_left_out_of_the_heading(title, heading):
    memory = Memory("id", "decision", None, "path", 1, DAY, title, "Redis is slow")
    assert memory.markdown() == f"{heading}\n\nRedis is slow"
