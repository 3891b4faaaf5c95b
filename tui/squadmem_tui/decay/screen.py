"""Decay: the presets side by side, what each would move, and the archive. Only Apply writes."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.operations.decay import Decay
from squadmem.operations.pin import Pin
from squadmem.operations.restore import Restore
from squadmem.store.decay import IN_A_BRIEF, OF_A_NOTE, PRESETS, Preset, Standing
from squadmem.text import plural
from squadmem_tui.decay import drawing
from squadmem_tui.decay.chart import Chart
from squadmem_tui.decay.forecasts import ORDERS, Ageing, Forecasts, Row, text_after
from squadmem_tui.decay.thresholds import ThresholdsScreen
from squadmem_tui.shell.actions import ActionScreen
from squadmem_tui.shell.places import squad_key
from squadmem_tui.shell.screen import NARROW
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_tabs, set_title

_AHEAD = (0, 7, 30, 90)
_NOTES, _ENTRIES, _ARCHIVE, _SIZES = range(4)
_HOW_IT_WORKS = (
    "A note goes from full to summary, one-liner and archive as it ages, and each access slows that. "
    "Its original is always kept. Ledgers are never rewritten: an old decision's stage only sets how much "
    "of it the brief carries."
)

T = TypeVar("T")


def _after(cycle: Sequence[T], current: T, step: int = 1) -> T:
    return cycle[(cycle.index(current) + step) % len(cycle)]


class DecayScreen(ActionScreen):
    AUTO_FOCUS = "#moves"
    BINDINGS = [
        Binding("l,right", "preset(1)", "Preset", key_display="←→", tooltip="Try the next preset"),
        Binding("h,left", "preset(-1)", "Previous preset", show=False, tooltip="Try the previous preset"),
        Binding("plus,equals_sign", "ahead(1)", "Look ahead", tooltip="Look 7, 30 or 90 days ahead"),
        Binding("minus", "ahead(-1)", "Look less far", False, tooltip="Come back towards today"),
        Binding("A", "apply", "Apply", tooltip="Apply this preset, and keep it as the setting"),
        Binding("i", "pin", "Pin", tooltip="Exempt this from decay"),
        Binding("X", "restore", "Restore", tooltip="Bring back this note's full text"),
        Binding("1", "tab(0)", "Notes", False, tooltip="The notes that would move"),
        Binding("2", "tab(1)", "In briefs", False, tooltip="The decisions that briefs shorten or leave out"),
        Binding("3", "tab(2)", "Archive", False, tooltip="The archived notes"),
        Binding("4", "tab(3)", "Sizes", False, tooltip="Each brief's length beside the budget"),
        Binding("s", "sort", "Sort", tooltip="Sort by stage, age, accesses or title"),
        Binding("c", "custom", "Custom", tooltip="Try thresholds of your own"),
    ]
    heading = "Decay"

    def __init__(self) -> None:
        super().__init__()
        self.cards = [Page(id=f"card-{n}", classes="pane card") for n in range(4)]
        self.rows = Rows[Row](self._draw, lambda row: row.memory.id, id="moves", empty="Reading the files…")
        self.chart = Page(id="chart", widest=1000)
        self.before, self.after = Page(id="before"), Page(id="after")
        self.presets, self.saved = self.store.decay.presets(), self.store.decay.preset()
        self.chosen = self.presets.index(self.saved)
        self.ahead, self.tab, self.order = 0, _NOTES, "stage"
        self._budget = self.store.budget
        self.forecasts = Forecasts()

    @property
    def preset(self) -> Preset:
        return self.presets[self.chosen]

    @property
    def ageing(self) -> Ageing:
        return self.forecasts.entries if self.tab == _ENTRIES else self.forecasts.notes

    def compose(self) -> ComposeResult:
        yield Bar(id="header")
        yield Horizontal(*self.cards, id="cards")
        yield self.chart
        yield Container(self.rows, Container(self.before, self.after, id="texts"), id="panes")
        yield KeyBar()

    def on_mount(self) -> None:
        for card in (*self.cards, self.chart):
            card.can_focus = False
        self._show()
        self.index_changed()

    def on_unmount(self) -> None:
        # A closed screen lingers until the collector runs, and these are large.
        self.forecasts = Forecasts()
        self.rows.show(())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        tabs = {"pin": (_NOTES, _ENTRIES), "sort": (_NOTES, _ENTRIES), "restore": (_NOTES, _ARCHIVE)}
        return action not in tabs or self.tab in tabs[action]

    def header_remark(self) -> list[Span]:
        when = f"looking {self.ahead} days ahead" if self.ahead else "as of today"
        return [(when, "warning" if self.ahead else "muted"), (" · a preview", "muted")]

    def index_changed(self) -> None:
        def loaded(forecasts: Forecasts) -> None:
            if not self.forecasts.forecast and forecasts.entries.memories and not forecasts.notes.memories:
                self.tab = self.tab or _ENTRIES
                self.refresh_bindings()
            self.forecasts, self.saved, self._budget = forecasts, self.store.decay.preset(), self.store.budget
            self._show()

        if self.store.indexed:
            self.jobs.run("decay", lambda: Forecasts(self.store.decay.forecast()), loaded)

    def _show(self) -> None:
        for n, card in enumerate(self.cards):
            card.display = n < len(self.presets)
        for n, (card, preset) in enumerate(zip(self.cards, self.presets, strict=False)):
            notes, entries = self.forecasts.notes, self.forecasts.entries
            drawn = drawing.Card(notes.outcome(preset, self.ahead), entries.outcome(preset, self.ahead))
            card.show(
                partial(list, [drawn] if self.forecasts.forecast else []),
                source=repr((drawn, bool(self.forecasts.forecast))),
            )
            card.set_class(n == self.chosen, "-chosen")
            set_title(
                card,
                f"{preset.name} (set)" if preset == self.saved else preset.name,
                "{}/{}/{} days".format(*preset.days),
            )
        self._show_rows()
        self.show_header()
        self.set_timer(0.1, self._look_ahead)

    def _look_ahead(self) -> None:
        """Work out what the next key would show."""
        forecasts, ageing, presets, preset = self.forecasts, self.ageing, self.presets, self.preset
        ahead, order = self.ahead, self.order

        def work() -> None:
            for other in presets:
                ageing.moves(other, ahead, order)
                forecasts.notes.outcome(other, _after(_AHEAD, ahead))
                forecasts.entries.outcome(other, _after(_AHEAD, ahead))
            ageing.moves(preset, _after(_AHEAD, ahead), order)

        self.jobs.run("ahead", work)

    def on_resize(self) -> None:
        self._show_rows()

    def _show_rows(self) -> None:
        preset, ahead, forecasts, rows = self.preset, self.ahead, self.forecasts, self.rows
        if self.tab == _ARCHIVE:
            rows.heads = drawing.ARCHIVE_HEADS
            rows.show(forecasts.archive)
            empty = "The archive is empty. Notes come here when you apply decay with `A`."
        elif self.tab == _SIZES:
            rows.heads, empty = drawing.SIZE_HEADS, "Measuring the briefs…"
            self.jobs.run("sizes", lambda: self.store.decay.brief_sizes(preset, ahead), self._show_sizes)
        else:
            rows.heads = drawing.move_heads(self.tab == _NOTES, narrow=self.size.width < NARROW)
            rows.show(self.ageing.moves(preset, ahead, self.order))
            empty = "Nothing would move. Press `+` to look ahead, or `←` `→` to try another preset."
        rows.empty = empty if forecasts.forecast else "Reading the files…"
        names = [
            f"1 Notes {forecasts.notes.outcome(preset, ahead).moving:,}",
            f"2 In briefs {forecasts.entries.outcome(preset, ahead).moving:,}",
            f"3 Archive {len(forecasts.archive):,}",
            "4 Sizes",
        ]
        set_tabs(rows, "", [(name, f"tab({n})") for n, name in enumerate(names)], self.tab)
        if rows.filter is None:
            rows.border_subtitle = f"by {self.order}" if self.tab in (_NOTES, _ENTRIES) else ""

    def _show_sizes(self, sizes: dict[str, int]) -> None:
        if self.tab == _SIZES:
            largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
            self.rows.empty = "There is no Squad yet."
            self.rows.show(
                [Row(Standing(name, name, None, None, 0, size=sizes[name])) for name in largest_first]
            )

    def _show_chart(self) -> None:
        memory, of_entries = self.rows.current and self.rows.current.memory, self.tab == _ENTRIES
        selected = (memory.age, memory.accesses) if memory and memory.age is not None else None
        names, ages = IN_A_BRIEF if of_entries else OF_A_NOTE, self.ageing.ages
        chart = Chart(ages, self.preset, self.ahead, names, selected, max(1, self.chart.size.height - 1))
        self.chart.show(lambda: [chart])
        still = len(self.ageing.memories) - ages.total()
        what = plural(ages.total(), "earlier decision" if of_entries else "note")
        set_title(self.chart, f"{what} by effective age, in days", f"{still:,} never age" if still else "")

    def _draw(self, row: Row) -> Text:
        if self.tab == _ARCHIVE:
            return drawing.archive_line(row.memory)
        if self.tab == _SIZES:
            return drawing.size_line(row.memory, self._budget)
        return drawing.move_line(row, self.ahead, narrow=self.size.width < NARROW)

    def subject(self) -> Memory | None:
        row, forecast = self.rows.current, self.forecasts.forecast
        return forecast.memory(row.memory) if row and forecast else None

    def on_rows_moved(self) -> None:
        row, memory, forecast = self.rows.current, self.subject(), self.forecasts.forecast
        self._show_chart()
        self.after.display = self.tab in (_NOTES, _ENTRIES) and bool(memory)
        if not row or not memory or not forecast:
            set_title(self.before, "How it works", "")
            self.before.say(_HOW_IT_WORKS)
            return
        self.before.show_markdown(memory.body or memory.title, memory.id)
        if self.tab == _ARCHIVE:
            set_title(self.before, memory.path, "X restores it")
            return
        if memory.is_entry:
            now, after = "In its ledger, always", f"In a brief: {IN_A_BRIEF[row.end]}"
        else:
            now, after = f"Now: {OF_A_NOTE[row.start]}", f"After: {OF_A_NOTE[row.end]}"
        set_title(self.before, now, "")
        set_title(self.after, after)
        self.after.show_markdown(text_after(row, memory, forecast), (memory.id, row.end))

    def on_rows_chosen(self) -> None:
        if memory := self.subject():
            self.shell.read(memory.title, memory)
        elif self.rows.current and self.tab == _SIZES:
            self.shell.go_to(squad_key(self.rows.current.memory.id))

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Page) and event.widget in self.cards:
            self.action_preset(self.cards.index(event.widget) - self.chosen)

    def action_preset(self, step: int) -> None:
        self.chosen = (self.chosen + step) % len(self.presets)
        self._show()

    def action_ahead(self, step: int) -> None:
        self.ahead = _after(_AHEAD, self.ahead, step)
        self._show()

    def action_sort(self) -> None:
        self.order = _after(list(ORDERS), self.order)
        self.rows.show((), keep=False)
        self._show_rows()

    def action_tab(self, tab: int) -> None:
        self.tab = tab
        self.rows.show((), keep=False)
        self._show_rows()
        self.refresh_bindings()

    def action_custom(self) -> None:
        def chosen(preset: Preset | None) -> None:
            if preset:
                self.presets, self.chosen = [*PRESETS, preset], len(PRESETS)
                self._show()

        self.app.push_screen(ThresholdsScreen(self.store, self.preset), chosen)

    def action_pin(self) -> None:
        self.shell.apply(Pin(self._selected().id))

    def action_restore(self) -> None:
        self.shell.apply(Restore(self._selected().id))

    def action_apply(self) -> None:
        if not self.forecasts.forecast:
            raise SquadmemError("The files are still being read. Try again in a moment.")
        preset, today = self.preset, self.forecasts.notes.outcome(self.preset, 0)
        text = (
            f"As of today, {plural(today.moving, 'note')} will move: "
            f"{today.counts['summary']:,} to a summary, "
            f"{today.counts['oneliner']:,} to a one-liner and {today.counts['archived']:,} to the archive. "
            "Every original is kept, and u undoes the whole run."
        )
        question = f"Apply {preset.name}, and keep it as the setting?"
        self.shell.ask(question, "Apply", partial(self.shell.apply, Decay(preset, save_preset=True)), text)
