"""Memories by effective age, with a preset's thresholds across them."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from squadmem.store.decay import Preset, effective_age, stage_number
from squadmem_tui import theme
from squadmem_tui.widgets.charts import column
from squadmem_tui.widgets.spans import spans

Age = tuple[int, int]  # Days, and accesses.
_YEAR = 365
_NARROWEST = 12


class Chart(NamedTuple):
    """The scale is the square root of the days, which leaves room for the early thresholds."""

    ages: Counter[Age]
    preset: Preset
    ahead: int
    names: Sequence[str]  # Of the stages.
    selected: Age | None
    rows: int

    def _end(self) -> int:
        return max(_YEAR, 2 * self.preset.archive)

    def _across(self, days: float, width: int) -> int:
        return int((width - 1) * math.sqrt(min(1, days / self._end())))

    def _edges(self, width: int) -> list[int]:
        """The thresholds' columns, between those just off each end. Every stage has a column of its own."""
        edges = [-1]
        for days in self.preset.days:
            edges.append(max(edges[-1] + 2, self._across(days, width)))
        return [*edges, width]

    def _column_of(self, age: Age, edges: list[int]) -> int:
        """Always on the side of each threshold that decay puts it on."""
        days, accesses = age[0] + self.ahead, age[1]
        stage = stage_number(days, accesses, self.preset)
        at = self._across(effective_age(days, accesses), edges[-1])
        return min(max(at, edges[stage] + 1), edges[stage + 1] - 1)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if options.max_width < _NARROWEST:
            return
        edges, counts = self._edges(options.max_width), Counter[int]()
        for age, count in self.ages.items():
            counts[self._column_of(age, edges)] += count
        highest = max(counts.values(), default=0)
        bars = [column(counts[at], highest, self.rows) for at in range(options.max_width)]
        stretches = [bars[edges[stage] + 1 : edges[stage + 1]] for stage in range(4)]
        for row in range(self.rows):
            line = spans(("┊", "muted")).join(
                spans(("".join(bar[row] for bar in stretch), role))
                for stretch, role in zip(stretches, theme.STAGE_ROLES, strict=True)
            )
            if self.selected:
                at = self._column_of(self.selected, edges)
                line.stylize("changed", at, at + 1)
            yield line
        yield self._axis(edges)

    def _axis(self, edges: list[int]) -> Text:
        axis = Text()
        for stage, start in enumerate((0, *self.preset.days)):
            room = edges[stage + 1] - max(0, edges[stage])
            labels = f"{start} {self.names[stage]} ", f"{start} ", "┴"
            label = next((label for label in labels if len(label) <= room), "")
            end = f" {self._end()}+" if stage == 3 and room > len(label) + 10 else ""
            line = "─" * (room - len(label) - len(end))
            axis.append_text(spans((label, theme.STAGE_ROLES[stage]), (line, "faint"), (end, "muted")))
        return axis
