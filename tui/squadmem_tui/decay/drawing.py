"""Drawing decay: a preset's card, the lists' rows, and a memory's place on the curve."""

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from squadmem.store.decay import Outcome, Preset, Standing, effective_age, salience
from squadmem_tui import theme
from squadmem_tui.decay.forecasts import Row
from squadmem_tui.widgets.spans import RIGHT, Span, bar, spans

_FILLS = "█▓▒░"


class Card:
    """How many memories end at each stage, as a bar and as counts."""

    def __init__(self, outcome: Outcome, noun: str) -> None:
        self.outcome, self.noun = outcome, noun

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        stages, width = self.outcome.stages, options.max_width
        edges = [round(width * sum(stages[:n]) / max(1, sum(stages))) for n in range(5)]
        yield spans(*((_FILLS[n] * (edges[n + 1] - edges[n]), theme.STAGE_ROLES[n]) for n in range(4)))
        names = theme.STAGE_NAMES if width >= 28 else ("full", "sum.", "line", "arch.")
        counts = [
            spans((f"{_FILLS[n]} ", theme.STAGE_ROLES[n]), f"{stages[n]:,} ", (names[n], "muted"))
            for n in range(4)
        ]
        for left, right in (counts[:2], counts[2:]):
            left.truncate(width // 2, pad=True)
            yield spans(left, right)
        yield spans((self._summary(roomy=width >= 28), "muted"))

    def _summary(self, roomy: bool) -> str:
        text, saved = f"{self.outcome.moving:,} {self.noun if roomy else 'move'}", self.outcome.saved
        if saved:
            size = f"{abs(saved) / 1000:,.1f}k" if abs(saved) < 1e6 else f"{abs(saved) / 1e6:,.1f}M"
            text += f" · {'−' if saved > 0 else '+'}{size}{' chars' if roomy else ''}"
        return text


def move_line(row: Row, ahead: int, narrow: bool) -> Text:
    memory = row.memory
    figures = f"{(memory.age or 0) + ahead:4}d {memory.accesses:3}× {salience(memory.accesses):4.1f}  "
    start, end = (theme.STAGE_NAMES[stage] for stage in (row.start, row.end))
    return spans(
        ("" if memory.sizes else "brief only: ", "secondary"),
        memory.title,
        RIGHT,
        (f"{figures}{start:>{4 if narrow and not row.start else 9}} → ", "muted"),
        (f"{end:9}", theme.STAGE_ROLES[row.end]),
    )


def archive_line(note: Standing) -> Text:
    date, quarter = f"{note.date or 'undated'!s:11}", note.id.split("/")[1]
    return spans((date, "muted"), note.title, RIGHT, (quarter, "muted"))


def brief_line(brief: Standing, budget: int) -> Text:
    return spans(
        brief.title,
        RIGHT,
        ("over budget  " if brief.size > budget else "", "warning"),
        bar(min(brief.size, budget), budget, 12),
        f"{brief.size:9,}",
        (f" of {budget:,}", "muted"),
    )


def curve_line(memory: Standing, preset: Preset, ahead: int) -> Text:
    """The stages in a row, with a mark at the memory's effective age."""
    age = effective_age((memory.age or 0) + ahead, memory.accesses)
    edges, parts = (0, *preset.days, 2 * preset.archive), list[Span]()
    for n in range(4):
        here = (n == 0 or age > edges[n]) and (n == 3 or age <= edges[n + 1])
        at = min(6, int(7 * (age - edges[n]) / max(1, edges[n + 1] - edges[n]))) if here else -1
        parts += [("◆", "title") if cell == at else ("─", theme.STAGE_ROLES[n]) for cell in range(7)]
        parts.append((f"{edges[n + 1]}" if n < 3 else "", "muted"))
    return spans(*parts, (f"  {age:.0f} effective days", "muted"))
