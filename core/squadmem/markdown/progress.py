"""A plan's PROGRESS.md and PLAN-NOTES.md: read, and changed one field at a time."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from squadmem.markdown import blocks, state
from squadmem.markdown.items import bullets, every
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
_TRACKER = "Phase Tracker"
DECISIONS = "Resolved Decisions"
_NUMBER_COLUMN = 0
_NAME_COLUMN = 1
_NOWHERE = (0, 0)

# The patterns are compiled on first use, since most commands read no plan.
_TITLE = r"""
    ^ \# \s+ (?: PROGRESS \W+ )? (.*)       # "# PROGRESS — Checkout"
"""
_TABLE = r"""
    (?: ^ [ ]{0,3} \| .* \n? )+             # "| 1 | Schema | Done |", and the rows that follow
"""
_REST_OF_TABLE = r"""
    (?: .* \n [ ]{0,3} (?=\|) )* .*         # Up to the end of the last row, before its newline
"""
_CELL = r"""
    (?<= \| )
    (?: \\\|                                # "a \| b"
      | [^|\n]                              # "Schema"
    )+?
    (?= (?<!\\) \|                          # "| Schema |"
      | $                                   # "| Schema"
    )
"""
_STATUS = r"""
    (?<! not[ ] ) (?<! not[ ]yet[ ] ) (?<! n[ãa]o[ ] )      # "not done" is no status
    (?<! be[ ] ) (?<! ser[ ] )                              # Nor is "to be done"
    \b
    (?: (?P<complete> complete | done | conclu ) \w*        # "Completed", "Concluída"
      | (?P<in_progress> in.progress | em[ ]andamento )     # "In-progress"
      | (?P<pending> pending | pendente )                   # "Pending"
      | (?P<blocked> blocked )                              # "BLOCKED"
      | (?P<skipped> skipped )                              # "SKIPPED"
    )
    \b
"""
_SHARE = r"(?<![\d/-])(\d{1,3}) ?(?:%|(?:/|of|de) ?([1-9]\d?))(?![\d/-])"
_ALMOST = (
    r"(?i)\b(?:almost|nearly|mostly|partly|partial\w*|half\w*|largely|near|semi|quase|parcial\w*|meio)\b"
)
_EXCEPT = r"(?i)(?:complete|done|conclu)\w*\W+(?:except|but|apart from|exceto|menos|mas)\b"
_MARKS = {r"✅|✔|✓|☑|\[[xX]\]|[xX]$": "Complete", "🔄|🚧": "In Progress", "🚫|⛔": "BLOCKED", "⏭": "SKIPPED"}
_STATUS_OF_GROUP = {status.lower().replace(" ", "_"): status for status in STATUSES}
_DECISION_NUMBER = r"""
    ^ [|*#`\ \xa0-]+ D -? (\d{1,6}) \b      # "| D7 |", "### D-7", "- **D7**"
"""
_LABEL_START = r"(?: [-*][ ] )? \*\*"  # "**" or "- **"
_LABEL_END = r"(?: :\*\* | \*\*: )"  # ":**" or "**:"
_VALUE = rf"""
    .*
    (?: \n
        (?: [^\S\n]* \n (?= [ ][ ] .* \S ) )?           # A blank line, if an indented one follows
        (?! {_LABEL_START} [^*\n]{{1,60}} {_LABEL_END}  # "- **Blockers:**"
          | ---                                         # "---"
          | \#                                          # "## Notes"
        )
        [^\S\n]* \S .*
    )*
"""

_Span = tuple[int, int]
_Row = list[re.Match[str]]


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


def section(text: str, name: str, own: bool = False) -> _Span | None:
    """The span under the heading that contains `name`: with its sub-headings, unless `own`."""
    found = blocks.headings(text)
    for n, heading in enumerate(found):
        if fold(name) in fold(one_line(heading.title)):
            ends = (later.start for later in found[n + 1 :] if own or later.level <= heading.level)
            return heading.end, next(ends, len(text))
    return None


def _list_section(text: str, key: str) -> _Span | None:
    """People write "Critical Files" for any phase, so the heading's tail need not match."""
    name, _, _ = LISTS[key].partition(" for ")
    return section(text, name)


def _rows(text: str, name: str) -> list[_Row]:
    """The cells of the first table under a heading, its header row first."""
    span = section(text, name) or _NOWHERE
    table = re.compile(_TABLE, re.MULTILINE | re.VERBOSE).search(text, *span)
    if not table:
        return []
    cell = re.compile(_CELL, re.VERBOSE)
    rows = []
    for line in re.compile(r".*\S").finditer(text, *table.span()):
        is_rule = not line[0].strip("|-: \xa0")
        if not is_rule and (cells := list(cell.finditer(text, *line.span()))):
            rows.append(cells)
    return rows


def _column(rows: list[_Row], name: str) -> int | None:
    if not rows:
        return None
    return next((n for n, cell in enumerate(rows[0]) if name in fold(cell[0])), None)


def _status_column(rows: list[_Row]) -> int:
    named = _column(rows, "status")
    return 2 if named is None else named


def _plain(row: _Row, column: int) -> str:
    """A cell's words, or nothing if the row is too short to have it."""
    if column >= len(row):
        return ""
    return one_line(row[column][0]).strip("*` ").replace("\\|", "|")


def _field(text: str, label: str, span: _Span) -> re.Match[str] | None:
    """A bold field with its value, which runs on until a blank line, a rule or the next field."""
    labels = "|".join([label, *_ALSO.get(label, ())]).replace(" ", r"\s")
    pattern = rf"^ {_LABEL_START} (?:{labels}) [^*\n]{{0,40}} {_LABEL_END} ({_VALUE})"
    return re.compile(pattern, re.MULTILINE | re.IGNORECASE | re.VERBOSE).search(text, *span)


def _value(text: str, label: str, span: _Span) -> str:
    field = _field(text, label, span)
    if not field:
        return ""
    lines = [re.sub("^ {1,2}", "", line).rstrip() for line in field[1].split("\n")]
    return blocks.unescape("\n".join(lines).strip())


def _items(text: str, key: str) -> tuple[str, ...]:
    start, end = _list_section(text, key) or _NOWHERE
    return every(blocks.unescape(blocks.content(text[start:end])))


def _phase(row: _Row, status_column: int) -> Phase:
    number, name = (_plain(row, column) for column in [n for n in range(3) if n != status_column][:2])
    return Phase(number, name, *_status_of(_plain(row, status_column)))


def _how_far(said: str, complete: re.Match[str] | None) -> str | None:
    """For a share of the work, or a "done" that is qualified."""
    before = said[: complete.start()] if complete else said
    share = re.search(_SHARE, before) or re.search(rf"\({_SHARE}", said)
    if share and (complete or not re.search(r"[^\W\d]{3}", said)):
        done, whole = int(share[1]), int(share[2] or 100)
        return "Complete" if done >= whole else "In Progress" if done else "Pending"
    return "In Progress" if re.search(_ALMOST, before) or re.search(_EXCEPT, said) else None


def _status_of(said: str) -> tuple[str, str]:
    """The status, and the remark beside it."""
    known = re.search(_STATUS, said, re.IGNORECASE | re.VERBOSE)
    if known and known.lastgroup and not re.search(r"\w", said[: known.start()] + said[known.end() :]):
        return _STATUS_OF_GROUP[known.lastgroup], ""
    if (not known or known.lastgroup == "complete") and (status := _how_far(said, known)):
        return status, said
    if known and known.lastgroup:
        return _STATUS_OF_GROUP[known.lastgroup], said[known.end() :].strip(" *—-:")
    marked = (status for mark, status in _MARKS.items() if re.match(rf"(?:{mark})(?!\w)", said))
    return next(marked, "Pending"), said if re.search(r"\w\w", said) else ""


def parse(text: str) -> Progress:
    title = re.search(_TITLE, text, re.MULTILINE | re.VERBOSE)
    squad, _, _ = _value(text, "Squad", (0, len(text))).partition("\n")
    rows = _rows(text, _TRACKER)
    status_column = _status_column(rows)
    contract = section(text, CONTRACT, own=True) or _NOWHERE
    return Progress(
        title=one_line(title[1]) if title else "",
        squad=squad.strip("` "),
        phases=[_phase(row, status_column) for row in rows[1:]],
        fields={key: _value(text, label, contract) for key, label in FIELDS.items()},
        lists={key: _items(text, key) for key in LISTS},
    )


def _splice(text: str, start: int, end: int, new: str) -> str:
    return text[:start] + new + text[end:]


def _with_contract(text: str) -> str:
    return text if section(text, CONTRACT) else blocks.append(text, f"## {CONTRACT}")


def _as_value(value: str) -> str:
    """What follows a field's label. Later lines are indented, so that they stay in the field."""
    escaped = blocks.escape(re.sub(r"\n\s*\n", "\n\n", value))
    return (" " + re.sub(r"\n(?=.)", "\n  ", escaped)).rstrip()


def set_field(text: str, key: str, value: str) -> str:
    text = _with_contract(text)
    start, end = section(text, CONTRACT, own=True) or _NOWHERE
    if field := _field(text, FIELDS[key], (start, end)):
        return _splice(text, *field.span(1), _as_value(value))
    kept = blocks.content(text[start:end])
    at = text.index(kept, start) + len(kept)
    gap = "\n" if kept else "\n\n"
    return _splice(text, at, at, f"{gap}- **{FIELDS[key]}:**{_as_value(value)}")


def set_list(text: str, key: str, items: Sequence[str]) -> str:
    text = _with_contract(text)
    if key == "critical_files":
        listed = "\n".join(f"{n}. {one_line(item)}" for n, item in enumerate(items, 1))
    else:
        listed = bullets(items)
    body = blocks.escape(listed)
    if span := _list_section(text, key):
        return state.replace(text, *span, body)
    _, end = section(text, CONTRACT) or _NOWHERE
    return blocks.insert(text, end, f"### {LISTS[key]}\n\n{body}".rstrip())


def set_status(text: str, number: str, status: str, report: str = "") -> str:
    rows = _rows(text, _TRACKER)
    row = next(row for row in rows[1:] if _phase(row, _status_column(rows)).number == number)
    if _has_status_marks(rows):
        status = f"{STATUSES[status]} {status}"
    values = {_status_column(rows): status}
    if report and (column := _column(rows, "report")):
        values[column] = report
    for column in sorted(values, reverse=True):  # From the right, so that no edit moves the next.
        if column < len(row):
            text = _splice(text, *row[column].span(), f" {values[column]} ")
    return text


def _has_status_marks(rows: list[_Row]) -> bool:
    return any(mark in cell[0] for row in rows for cell in row for mark in STATUSES.values())


def add_decision(notes: str, decision: str) -> tuple[str, str]:
    """PLAN-NOTES with the decision under the next free number, and that number. A repeat keeps its own."""
    decision = one_line(decision)
    rows = _rows(notes, DECISIONS)
    for row in rows[1:]:
        if len(row) > _NAME_COLUMN and _plain(row, _NAME_COLUMN) == decision.strip("*` "):
            return notes, _plain(row, _NUMBER_COLUMN)
    taken = re.findall(_DECISION_NUMBER, notes, re.MULTILINE | re.VERBOSE)
    number = f"D{1 + max(map(int, taken), default=0)}"
    cells = [number, decision.replace("|", "\\|")]
    if rows:
        return _with_row(notes, rows, cells), number
    return _with_decisions_table(notes, cells), number


def _row_text(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _with_row(text: str, rows: list[_Row], cells: list[str]) -> str:
    """One more row at the table's end, with a dash in each column that `cells` does not fill."""
    header, last = rows[0], rows[-1]
    dashes = ["—"] * (len(header) - len(cells))
    rest = re.compile(_REST_OF_TABLE, re.VERBOSE).match(text, last[0].start())
    at = rest.end() if rest else len(text)
    return _splice(text, at, at, "\n" + _row_text(cells + dashes))


def _with_decisions_table(notes: str, cells: list[str]) -> str:
    table = f"| # | Decision |\n|---|---|\n{_row_text(cells)}"
    if span := section(notes, DECISIONS):
        _, end = span
        return blocks.insert(notes, end, table)
    return blocks.append(notes, f"## {DECISIONS}\n\n{table}")
