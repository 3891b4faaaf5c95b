"""Fitting a long form on the screen: one field is open, and the others share the rows that are left."""

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from squadmem.text import clip
from squadmem_tui.forms.fields import TextField
from squadmem_tui.widgets.spans import spans

_MOST_ROWS = 8


def fold_all_but(
    opened: TextField | None, fields: Sequence[TextField], width: int, height: int, console: Console
) -> None:
    """`height` is what the folded fields may take together. Each gets a row, even if that is more."""
    indent = max(len(field.label) for field in fields) + 2
    width = max(4, width - indent)
    texts = {field: field.summary() for field in fields if field is not opened}
    wrapped = {
        field: [row for line in lines[: _MOST_ROWS + 1] for row in line.wrap(console, width, overflow="fold")]
        for field, lines in texts.items()
    }
    most = _MOST_ROWS
    while most > 1 and sum(min(most, len(rows) or 1) for rows in wrapped.values()) > height:
        most -= 1
    for field, rows in wrapped.items():
        shown = _within(rows, texts[field], most, width) or [spans((clip(field.hint, width - 1), "muted"))]
        label = spans((f"{field.label:{indent}}", "primary"))
        field.fold([spans(" " * indent if n else label, row) for n, row in enumerate(shown)])
    if opened:
        opened.fold([])


def _within(rows: list[Text], lines: list[Text], most: int, width: int) -> list[Text]:
    """What does not fit is cut with a mark. On a single row, the lines run on from each other."""
    if len(rows) <= most:
        return rows
    last = Text("  ").join(lines) if most == 1 else spans(rows[most - 1], "…")
    last.truncate(width, overflow="ellipsis")
    return [*rows[: most - 1], last]
