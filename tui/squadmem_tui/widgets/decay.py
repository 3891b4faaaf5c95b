"""Drawing decay: a preset's card, the lists' rows, and a memory's place on the curve."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from squadmem.decay.curve import effective_age, salience
from squadmem.decay.forecast import Outcome, Standing
from squadmem.workspace.settings import Preset
from squadmem_tui import paint
from squadmem_tui.forecasts import Row

_FILLS = "█▓▒░"


class Card:
    """How many memories end at each stage, as a bar and as counts."""

    def __init__(self, outcome: Outcome, noun: str) -> None:
        self.outcome, self.noun = outcome, noun

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        stages, width = self.outcome.stages, options.max_width
        edges = [round(width * sum(stages[:n]) / max(1, sum(stages))) for n in range(5)]
        yield paint.spans(*((_FILLS[n] * (edges[n + 1] - edges[n]), paint.STAGE_ROLES[n]) for n in range(4)))
        names = paint.STAGE_NAMES if width >= 28 else ("full", "sum.", "line", "arch.")
        counts = [
            paint.spans((f"{_FILLS[n]} ", paint.STAGE_ROLES[n]), f"{stages[n]:,} ", (names[n], "muted"))
            for n in range(4)
        ]
        for left, right in (counts[:2], counts[2:]):
            left.truncate(width // 2, pad=True)
            yield paint.spans(left, right)
        saved = self.outcome.saved
        size = f"{abs(saved) / 1000:,.1f}k" if abs(saved) < 1e6 else f"{abs(saved) / 1e6:,.1f}M"
        change = f" · {'−' if saved > 0 else '+'}{size}{' chars' * (width >= 28)}" if saved else ""
        yield paint.spans(
            (f"{self.outcome.moving:,} {self.noun if width >= 28 else 'move'}{change}", "muted")
        )


def move_line(row: Row, ahead: int, narrow: bool) -> Text:
    memory = row.memory
    figures = f"{(memory.age or 0) + ahead:4}d {memory.accesses:3}× {salience(memory.accesses):4.1f}  "
    start, end = (paint.STAGE_NAMES[stage] for stage in (row.start, row.end))
    return paint.spans(
        ("" if memory.sizes else "brief only: ", "secondary"),
        memory.title,
        paint.RIGHT,
        (f"{figures}{start:>{4 if narrow and not row.start else 9}} → ", "muted"),
        (f"{end:9}", paint.STAGE_ROLES[row.end]),
    )


def archive_line(note: Standing) -> Text:
    date, quarter = f"{note.date or 'undated'!s:11}", note.id.split("/")[1]
    return paint.spans((date, "muted"), note.title, paint.RIGHT, (quarter, "muted"))


def brief_line(brief: Standing, budget: int) -> Text:
    return paint.spans(
        brief.title,
        paint.RIGHT,
        ("over budget  " if brief.size > budget else "", "warning"),
        paint.bar(min(brief.size, budget), budget, 12),
        f"{brief.size:9,}",
        (f" of {budget:,}", "muted"),
    )


def curve_line(memory: Standing, preset: Preset, ahead: int) -> Text:
    """The stages in a row, with a mark at the memory's effective age."""
    age = effective_age((memory.age or 0) + ahead, memory.accesses)
    edges, parts = (0, *preset.days, 2 * preset.archive), list[paint.Span]()
    for n in range(4):
        here = (n == 0 or age > edges[n]) and (n == 3 or age <= edges[n + 1])
        at = min(6, int(7 * (age - edges[n]) / max(1, edges[n + 1] - edges[n]))) if here else -1
        parts += [("◆", "title") if cell == at else ("─", paint.STAGE_ROLES[n]) for cell in range(7)]
        parts.append((f"{edges[n + 1]}" if n < 3 else "", "muted"))
    return paint.spans(*parts, (f"  {age:.0f} effective days", "muted"))
