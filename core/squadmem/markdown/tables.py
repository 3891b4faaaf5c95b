"""Markdown tables, whose rows people use as entries and as the items of a list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from squadmem.markdown.dates import Dates, Found
from squadmem.text import slug

_TABLE = r"(?m)^(\|.*)\n\|[ :|-]*-[ :|-]*$((?:\n\|.*)*)"
_TITLES = (
    r"(?:^|-)(?:decision|decisao|title|titulo|lesson|licao|gotcha|mistake|symptom|sintoma|learning)(?:-|$)"
)
_DATES = r"dat[ae]|when|quando|decided|day|dia"
_KEYS = r"|id|no?|adr|number|numero"


class Table(NamedTuple):
    start: int
    end: int
    names: list[str]
    rows: list[tuple[int, int, list[str]]]  # Each with its span.


class Row(NamedTuple):
    start: int
    end: int
    title: str
    date: Found | None
    body: str


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    return [cell.strip().replace("\\|", "|") for cell in cells]


def find(text: str) -> Iterator[Table]:
    for table in re.finditer(_TABLE, text) if "|" in text else ():
        lines = re.compile(r"\|.*").finditer(text, *table.span(2))
        yield Table(*table.span(), _cells(table[1]), [(*line.span(), _cells(line[0])) for line in lines])


def _column(table: Table, pattern: str, other_than: tuple[int | None, ...] = ()) -> int | None:
    named = (n for n, name in enumerate(table.names) if re.search(pattern, slug(name)))
    return next((n for n in named if n not in other_than), None)


def _is_a_verdict(table: Table, column: int) -> bool:
    """A Decision column may say only "Accepted", of what another column names."""
    said = [slug(re.sub(r"\(.*", "", row[column])) for _, _, row in table.rows if len(row) > column]
    return len(said) > 1 and all("-" not in one for one in said) and len(set(said)) < len(said)


def entries(text: str, dates: Dates) -> list[Row]:
    """The rows of each table that has a column of dates, or one of decisions or the like."""
    found = []
    for table in find(text):
        date, key = _column(table, f"^(?:{_DATES})$"), _column(table, f"^(?:{_KEYS})$")
        title = _column(table, _TITLES, (date, key))
        if title is None and date is not None:
            title = _column(table, "", (date, key))
        if title is not None and _is_a_verdict(table, title):
            title = _column(table, "", (date, key, title))
        for start, end, row in table.rows:
            cells = dict[int | None, str](enumerate(row[: len(table.names)]))
            if slug(cells.get(title, "")):
                day = dates.find(cells.get(date, ""))
                said = (title, key, date if day and day.date else None)
                rest = (
                    f"**{name}:** {cells[n]}"
                    for n, name in enumerate(table.names)
                    if cells.get(n) and n not in said
                )
                name = cells.get(key, "").strip("*`")
                found.append(
                    Row(
                        start,
                        end,
                        " — ".join(filter(None, (name, cells[title]))),
                        day,
                        "\n\n".join(rest),
                    )
                )
    return found
