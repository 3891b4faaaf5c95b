"""Drawing decay: a preset's card, and the lists' rows with their heads."""

from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from squadmem.store.decay import IN_A_BRIEF, OF_A_NOTE, Outcome, Standing, effective_age, salience
from squadmem.text import plural
from squadmem_tui import theme
from squadmem_tui.decay.forecasts import Row
from squadmem_tui.widgets.spans import RIGHT, bar, spans

ARCHIVE_HEADS = spans((f"{'Created':11}Note", "muted"), RIGHT, ("Folder", "muted"))
SIZE_HEADS = spans(("Squad", "muted"), RIGHT, ("Characters before any cut", "muted"))


class Card(NamedTuple):
    """Where the notes end and, apart from them, what briefs leave out."""

    notes: Outcome
    briefs: Outcome

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = [*self._notes(options.max_width), spans((self._briefs(options.max_width), "secondary"))]
        for line in lines:
            line.truncate(options.max_width, overflow="ellipsis")
            yield line

    def _notes(self, width: int) -> list[Text]:
        if not sum(self.notes.stages):
            return [spans(("No note to age", "muted"))]
        names = OF_A_NOTE if width >= 28 else ("full", "sum.", "line", "arch.")
        counts = [
            spans((f"{mark} ", role), f"{count:,} ", (name, "muted"))
            for mark, role, count, name in zip(
                theme.STAGE_MARKS, theme.STAGE_ROLES, self.notes.stages, names, strict=True
            )
        ]
        for left in counts[::2]:
            left.truncate(max(width // 2, left.cell_len + 1), pad=True)
        moving, saved = plural(self.notes.moving, "note moves", "notes move"), self.notes.saved
        if saved and width >= 22:
            size = f"{abs(saved) / 1000:,.1f}k" if abs(saved) < 1e6 else f"{abs(saved) / 1e6:,.1f}M"
            moving += f" · {'−' if saved > 0 else '+'}{size}{' chars' if width >= 30 else ''}"
        return [spans(*counts[:2]), spans(*counts[2:]), spans((moving, "muted"))]

    def _briefs(self, width: int) -> str:
        left_out, earlier = self.briefs.stages[3], sum(self.briefs.stages)
        if not earlier:
            return ""
        return f"briefs leave out {left_out:,}" + (f" of {earlier:,}" if width >= 30 else "")


def move_heads(of_notes: bool, narrow: bool) -> Text:
    figures = f"{'Days':>5} {'Uses':>5}{'' if narrow else '  Salience'} {'Effective':>10}  "
    last = f"{'Now':>9}   {'After':9}" if of_notes else "In a brief"
    return spans(("Note" if of_notes else "Earlier decision", "muted"), RIGHT, (figures + last, "muted"))


def move_line(row: Row, ahead: int, narrow: bool) -> Text:
    memory, role = row.memory, theme.STAGE_ROLES[row.end]
    days, uses = (memory.age or 0) + ahead, memory.accesses
    weight = "" if narrow else f"{salience(uses):10.1f}"
    figures = f"{days:5} {uses:5}{weight} {effective_age(days, uses):10.0f}  "
    if not memory.sizes:
        return spans(memory.title, RIGHT, (figures, "muted"), (f"{IN_A_BRIEF[row.end]:10}", role))
    figures += f"{OF_A_NOTE[row.start]:>9} → "
    return spans(memory.title, RIGHT, (figures, "muted"), (f"{OF_A_NOTE[row.end]:9}", role))


def archive_line(note: Standing) -> Text:
    date, quarter = f"{note.date or 'undated'!s:11}", note.id.split("/")[1]
    return spans((date, "muted"), note.title, RIGHT, (quarter, "muted"))


def size_line(brief: Standing, budget: int) -> Text:
    return spans(
        brief.title,
        RIGHT,
        ("over budget  " if brief.size > budget else "", "warning"),
        bar(min(brief.size, budget), budget, 12),
        f"{brief.size:9,}",
        (f" of {budget:,}", "muted"),
    )
