"""The one way in which users' text gets to the screen: as inert spans, each styled by its role."""

import re
from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from squadmem.text import printable, stretches

Span = str | tuple[str, str] | Text
RIGHT = Text("\t")  # What follows it in a row stands at the right edge.


def spans(*parts: Span) -> Text:
    text = Text()
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            content, role = (part, "") if isinstance(part, str) else part
            text.append(printable(content).replace("\t", "    "), role or None)
    return text


def inline(source: str, role: str = "") -> Text:
    """Text with its `code` and **bold** shown as such."""
    plain_then_marked = re.split(r"(`[^`\n]{1,200}`|\*\*[^*\n]{1,200}\*\*)", source[:5000])
    parts: list[Span] = []
    for n, piece in enumerate(plain_then_marked):
        if n % 2 == 0:
            parts.append((piece, role))
        elif piece.startswith("`"):
            parts.append((piece[1:-1], "code"))
        else:
            parts.append((piece[2:-2], "title"))
    return spans(*parts)


def marked(source: str, marks: Iterable[tuple[int, int]], role: str = "") -> Text:
    return spans(*((piece, "match" if hit else role) for piece, hit in stretches(source, marks)))


def bar(done: int, total: int, width: int) -> Text:
    filled = width * done // total if total else 0
    return spans(("━" * filled, "good"), ("┄" * (width - filled), "faint"))


def labelled(rows: Iterable[tuple[Span, Span]]) -> Table:
    """Labels down the left, each with a value that wraps beside it."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="muted", no_wrap=True)
    table.add_column(overflow="fold")
    for label, value in rows:
        table.add_row(spans(label), spans(value))
    return table
