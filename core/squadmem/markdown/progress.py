"""A plan's PROGRESS.md and PLAN-NOTES.md: read, and changed one field at a time."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from squadmem.markdown import blocks, state
from squadmem.text import fold, one_line

FIELDS = {
    "last_session": "Last session",
    "phase": "Phase in progress",
    "task": "Task in progress",
    "task_status": "Task status",
    "next_action": "Next action",
    "blockers": "Blockers",
    "watch_items": "Watch items",
}
_ALSO = {"Phase in progress": ("Current phase",), "Task in progress": ("Current task",)}
LISTS = {
    "active_decisions": "Active Decisions",
    "conventions": "Convention Anchors",
    "critical_files": "Critical Files for Next Phase",
}
STATUSES = {"Complete": "✅", "In Progress": "🔄", "Pending": "⏳", "BLOCKED": "🚫", "SKIPPED": "⏭️"}
CONTRACT = "Resumption Contract"
_CELL = re.compile(r"(?<=\|)(?:\\\||[^|\n])+?(?=(?<!\\)\||$)")
_ANY_FIELD = r"(?:[-*] )?\*\*[^*\n]{1,60}(?::\*\*|\*\*:)"


class Phase(NamedTuple):
    number: str
    name: str
    status: str
    remark: str


class Progress(NamedTuple):
    title: str
    squad: str
    phases: list[Phase]
    fields: dict[str, str]
    lists: dict[str, tuple[str, ...]]


def section(text: str, name: str, own: bool = False) -> tuple[int, int] | None:
    """The span under the heading that contains `name`: with its sub-headings, unless `own`."""
    found = blocks.headings(text)
    for n, heading in enumerate(found):
        if fold(name) in fold(one_line(heading.title)):
            ends = (later.start for later in found[n + 1 :] if own or later.level <= heading.level)
            return heading.end, next(ends, len(text))
    return None


def _rows(text: str, name: str) -> list[list[re.Match[str]]]:
    """The cells of the first table under a heading, its header row first."""
    table = re.compile(r"(?:^ {0,3}\|.*\n?)+", re.MULTILINE).search(text, *(section(text, name) or (0, 0)))
    rows = re.compile(r".*\S").finditer(text, *table.span()) if table else ()
    return [
        cells
        for row in rows
        if row[0].strip("|-: \xa0") and (cells := list(_CELL.finditer(text, *row.span())))
    ]


def _column(rows: list[list[re.Match[str]]], name: str) -> int | None:
    return next((n for n, cell in enumerate(rows[0]) if name in fold(cell[0])), None) if rows else None


def _plain(cell: re.Match[str]) -> str:
    return one_line(cell[0]).strip("*` ").replace("\\|", "|")


def _field(text: str, label: str, span: tuple[int, int]) -> re.Match[str] | None:
    """A bold field with its value, which runs on until a blank line, a rule or the next field."""
    words = "(?:" + "|".join([label, *_ALSO.get(label, ())]).replace(" ", r"\s") + ")"
    more = rf"(?:\n(?:[^\S\n]*\n(?=  .*\S))?(?!{_ANY_FIELD}|---|#)[^\S\n]*\S.*)*"
    pattern = rf"^(?:[-*] )?\*\*{words}[^*\n]{{0,40}}(?::\*\*|\*\*:)(.*{more})"
    return re.compile(pattern, re.MULTILINE | re.IGNORECASE).search(text, *span)


def _value(match: re.Match[str] | None) -> str:
    lines = match[1].split("\n") if match else []
    return blocks.unescape("\n".join(re.sub("^ {1,2}", "", line).rstrip() for line in lines).strip())


def parse(text: str) -> Progress:
    rows = _rows(text, "Phase Tracker")
    column, phases = _column(rows, "status") or 2, []
    for cells in rows[1:]:
        said = _plain(cells[column]) if len(cells) > column else ""
        known = re.search(
            r"(?<!not )(?<!not yet )(?<!n[ãa]o )"
            r"\b(?:(complete|done|conclu)\w*|(in.progress|em andamento)|(pending|pendente)"
            r"|(blocked)|(skipped))\b",
            said,
            re.I,
        )
        status = list(STATUSES)[(known.lastindex or 1) - 1] if known else "Pending"
        name = _plain(cells[1]) if len(cells) > 1 else ""
        phases.append(
            Phase(_plain(cells[0]), name, status, said[known.end() :].strip(" *—-:") if known else said)
        )
    contract = section(text, CONTRACT, own=True) or (0, 0)
    lists = {key: section(text, name.split(" for ")[0]) or (0, 0) for key, name in LISTS.items()}
    title = re.search(r"^#\s+(?:PROGRESS\W+)?(.*)", text, re.MULTILINE)
    return Progress(
        one_line(title[1]) if title else "",
        _value(_field(text, "Squad", (0, len(text)))).partition("\n")[0].strip("` "),
        phases,
        {key: _value(_field(text, label, contract)) for key, label in FIELDS.items()},
        {key: state.items(blocks.unescape(blocks.content(text[a:b]))) for key, (a, b) in lists.items()},
    )


def _splice(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + text[end:]


def _with_contract(text: str) -> str:
    return text if section(text, CONTRACT) else blocks.append(text, f"## {CONTRACT}")


def set_field(text: str, key: str, value: str) -> str:
    text = _with_contract(text)
    start, end = section(text, CONTRACT, own=True) or (0, 0)
    written = (" " + re.sub(r"\n(?=.)", "\n  ", blocks.escape(re.sub(r"\n\s*\n", "\n\n", value)))).rstrip()
    if match := _field(text, FIELDS[key], (start, end)):
        return _splice(text, *match.span(1), written)
    kept = blocks.content(text[start:end])
    at = text.index(kept, start) + len(kept)
    return _splice(text, at, at, ("\n" if kept else "\n\n") + f"- **{FIELDS[key]}:**{written}")


def set_list(text: str, key: str, items: Sequence[str]) -> str:
    text = _with_contract(text)
    numbered = key == "critical_files"
    body = blocks.escape(
        "\n".join(f"{n}. {one_line(item)}" for n, item in enumerate(items, 1))
        if numbered
        else state.bullets(items)
    )
    if span := section(text, LISTS[key].split(" for ")[0]):
        return state.replace(text, *span, body)
    at = (section(text, CONTRACT) or (0, 0))[1]
    return blocks.insert(text, at, f"### {LISTS[key]}\n\n{body}".rstrip())


def set_status(text: str, number: str, status: str, report: str = "") -> str:
    rows = _rows(text, "Phase Tracker")
    cells = next(cells for cells in rows[1:] if _plain(cells[0]) == number)
    decorated = any(mark in cell[0] for row in rows for cell in row for mark in STATUSES.values())
    values = {_column(rows, "status") or 2: f"{STATUSES[status]} {status}" if decorated else status}
    if report and (column := _column(rows, "report")):
        values[column] = report
    for column in sorted(values, reverse=True):
        if column < len(cells):
            text = _splice(text, *cells[column].span(), f" {values[column]} ")
    return text


def add_decision(notes: str, decision: str) -> tuple[str, str]:
    """PLAN-NOTES with the decision under the next free number, and that number. A repeat keeps its own."""
    decision, rows = one_line(decision), _rows(notes, "Resolved Decisions")
    for cells in rows[1:]:
        if len(cells) > 1 and _plain(cells[1]) == decision.strip("*` "):
            return notes, _plain(cells[0])
    taken = re.findall(r"^[|*#` \xa0-]+D-?(\d{1,6})\b", notes, re.MULTILINE)
    number = f"D{1 + max(map(int, taken), default=0)}"
    values = [number, decision.replace("|", "\\|"), *["—"] * (len(rows[0]) - 2 if rows else 0)]
    row = f"| {' | '.join(values)} |"
    if rows:
        table = re.compile(r"(?:.*\n {0,3}(?=\|))*.*").match(notes, rows[-1][0].start())
        at = table.end() if table else len(notes)
        return _splice(notes, at, at, "\n" + row), number
    span, fresh = section(notes, "Resolved Decisions"), f"| # | Decision |\n|---|---|\n{row}"
    return blocks.insert(notes, span[1], fresh) if span else blocks.append(
        notes, f"## Resolved Decisions\n\n{fresh}"
    ), number
