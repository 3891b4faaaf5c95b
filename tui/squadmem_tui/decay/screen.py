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
from squadmem.store.decay import PRESETS, Preset, Standing, outcome
from squadmem.text import plural
from squadmem_tui import theme
from squadmem_tui.decay.drawing import Card, archive_line, brief_line, curve_line, move_line
from squadmem_tui.decay.forecasts import ORDERS, Forecasts, Row, text_after
from squadmem_tui.decay.thresholds import ThresholdsScreen
from squadmem_tui.shell.actions import ActionScreen
from squadmem_tui.shell.places import squad_key
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.markdown import chunks
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_tabs, set_title

_AHEAD = (0, 7, 30, 90)
_MOVES, _ARCHIVE, _BRIEFS = range(3)
_HOW_IT_WORKS = (
    "A note goes from full to summary, one-liner and archive as it ages, and each access slows that. "
    "Its original is always kept. Ledgers are never rewritten: an old decision's stage only sets how much "
    "of it the brief carries."
)

T = TypeVar("T")


def _after(cycle: Sequence[T], current: T) -> T:
    return cycle[(cycle.index(current) + 1) % len(cycle)]


class DecayScreen(ActionScreen):
    AUTO_FOCUS = "#moves"
    BINDINGS = [
        Binding("right", "preset(1)", "Preset", key_display="←→", tooltip="Try the next preset"),
        Binding("left", "preset(-1)", "Previous preset", show=False, tooltip="Try the previous preset"),
        Binding("l", "ahead", "Look ahead", tooltip="Look 7, 30 or 90 days ahead"),
        Binding("A", "apply", "Apply", tooltip="Apply this preset, and keep it as the setting"),
        Binding("i", "pin", "Pin", tooltip="Exempt this note from decay"),
        Binding("X", "restore", "Restore", tooltip="Bring back this note's full text"),
        Binding("t", "next_tab", "Tab", tooltip="Switch between moves, archive and briefs"),
        Binding("s", "sort", "Sort", tooltip="Sort by stage, age, accesses or title"),
        Binding("c", "custom", "Custom", tooltip="Try thresholds of your own"),
    ]
    heading = "Decay"

    def __init__(self) -> None:
        super().__init__()
        self.cards = [Page(id=f"card-{n}", classes="pane card") for n in range(4)]
        self.rows = Rows[Row](self._draw, lambda row: row.memory.id, id="moves", empty="Reading the files…")
        self.before, self.after = Page(id="before"), Page(id="after")
        self.presets, self.saved = self.store.decay.presets(), self.store.decay.preset()
        self.chosen = self.presets.index(self.saved)
        self.ahead, self.tab, self.order = 0, _MOVES, "stage"
        self._budget = self.store.budget
        self.forecasts = Forecasts()

    @property
    def preset(self) -> Preset:
        return self.presets[self.chosen]

    def compose(self) -> ComposeResult:
        yield Bar(id="header")
        yield Horizontal(*self.cards, id="cards")
        yield Container(self.rows, Container(self.before, self.after, id="texts"), id="panes")
        yield KeyBar()

    def on_mount(self) -> None:
        for card in self.cards:
            card.can_focus = False
        self._show()
        self.index_changed()

    def on_unmount(self) -> None:
        # A closed screen lingers until the collector runs, and these are large.
        self.forecasts = Forecasts()
        self.rows.show(())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"pin": self.tab == _MOVES, "sort": self.tab == _MOVES, "restore": self.tab != _BRIEFS}.get(
            action, True
        )

    def header_remark(self) -> list[Span]:
        when = f"looking {self.ahead} days ahead" if self.ahead else "as of today"
        return [(when, "warning" if self.ahead else "muted"), (" · a preview until you apply", "muted")]

    def index_changed(self) -> None:
        def loaded(forecasts: Forecasts) -> None:
            self.forecasts, self.saved, self._budget = forecasts, self.store.decay.preset(), self.store.budget
            self._show()

        if self.store.indexed:
            self.jobs.run("decay", lambda: Forecasts(self.store.decay.forecast()), loaded)

    def _show(self) -> None:
        for n, card in enumerate(self.cards):
            card.display = n < len(self.presets)
        for n, (card, preset) in enumerate(zip(self.cards, self.presets, strict=False)):
            result = self.forecasts.outcome(preset, self.ahead)
            drawn = Card(result, "notes move" if self.forecasts.notes else "entries age")
            card.show(partial(list, [drawn]), source=repr(result))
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
        forecasts, presets, preset = self.forecasts, self.presets, self.preset
        ahead, order = self.ahead, self.order

        def work() -> None:
            for other in presets:
                forecasts.moves(other, ahead, order)
                forecasts.outcome(other, _after(_AHEAD, ahead))
            forecasts.moves(preset, _after(_AHEAD, ahead), order)

        self.jobs.run("ahead", work)

    def _show_rows(self) -> None:
        preset, ahead = self.preset, self.ahead
        if self.tab == _MOVES:
            self.rows.show(self.forecasts.moves(preset, ahead, self.order))
            empty = "Nothing would move. Press `l` to look ahead, or `←` `→` to try another preset."
        elif self.tab == _ARCHIVE:
            self.rows.show(self.forecasts.archive)
            empty = "The archive is empty. Notes come here when you apply decay with `A`."
        else:
            empty = "Measuring the briefs…"
            self.jobs.run("briefs", lambda: self.store.decay.brief_sizes(preset, ahead), self._show_briefs)
        self.rows.empty = empty if self.forecasts.forecast else "Reading the files…"
        notes = self.forecasts.outcome(preset, ahead).moving if self.forecasts.notes else 0
        entries = len(self.forecasts.moves(preset, ahead, self.order)) - notes
        moving = f"Would move {notes:,} + {entries:,} in briefs" if entries else f"Would move {notes:,}"
        names = [moving, f"Archive {len(self.forecasts.archive):,}", "Briefs"]
        set_tabs(self.rows, "", [(name, f"tab({n})") for n, name in enumerate(names)], self.tab)
        if self.rows.filter is None:
            self.rows.border_subtitle = (
                f"by {self.order} · age, accesses, salience, move" if self.tab == _MOVES else ""
            )

    def _show_briefs(self, sizes: dict[str, int]) -> None:
        if self.tab == _BRIEFS:
            largest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
            self.rows.empty = "There is no Squad yet."
            self.rows.show(
                [Row(Standing(name, name, None, None, 0, size=sizes[name])) for name in largest_first]
            )

    def _draw(self, row: Row) -> Text:
        if self.tab == _ARCHIVE:
            return archive_line(row.memory)
        if self.tab == _BRIEFS:
            return brief_line(row.memory, self._budget)
        return move_line(row, self.ahead, narrow=self.size.width < 100)

    def subject(self) -> Memory | None:
        row, forecast = self.rows.current, self.forecasts.forecast
        return forecast.memory(row.memory) if row and forecast else None

    def on_rows_moved(self) -> None:
        row, memory, forecast = self.rows.current, self.subject(), self.forecasts.forecast
        self.after.display = self.tab == _MOVES and bool(memory)
        if not row or not memory or not forecast:
            set_title(self.before, "How it works", "")
            self.before.say(_HOW_IT_WORKS)
            return
        self.before.show_markdown(memory.body or memory.title, memory.id)
        if self.tab == _ARCHIVE:
            set_title(self.before, memory.path, "r restores it")
            return
        set_title(self.before, f"Now: {theme.STAGE_NAMES[row.start]}", "")
        set_title(
            self.after, f"{'In the brief' if memory.is_entry else 'After'}: {theme.STAGE_NAMES[row.end]}"
        )
        line, text = curve_line(row.memory, self.preset, self.ahead), text_after(row, memory, forecast)
        self.after.show(lambda: [line, *chunks(text)], (memory.id, row.end))

    def on_rows_chosen(self) -> None:
        if memory := self.subject():
            self.shell.read(memory.title, memory)
        elif self.rows.current and self.tab == _BRIEFS:
            self.shell.go_to(squad_key(self.rows.current.memory.id))

    def on_click(self, event: events.Click) -> None:
        if isinstance(event.widget, Page) and event.widget in self.cards:
            self.action_preset(self.cards.index(event.widget) - self.chosen)

    def action_preset(self, step: int) -> None:
        self.chosen = (self.chosen + step) % len(self.presets)
        self._show()

    def action_ahead(self) -> None:
        self.ahead = _after(_AHEAD, self.ahead)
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

    def action_next_tab(self) -> None:
        self.action_tab(_after((_MOVES, _ARCHIVE, _BRIEFS), self.tab))

    def action_custom(self) -> None:
        def chosen(preset: Preset | None) -> None:
            if preset:
                self.presets, self.chosen = [*PRESETS, preset], len(PRESETS)
                self._show()

        self.app.push_screen(ThresholdsScreen(self.store, self.preset), chosen)

    def _note(self) -> str:
        memory = self.subject()
        if not memory or memory.is_entry:
            raise SquadmemError("Select a note first. A ledger's entries are never shortened on disk.")
        return memory.id

    def action_pin(self) -> None:
        self.shell.apply(Pin(self._note()))

    def action_restore(self) -> None:
        self.shell.apply(Restore(self._note()))

    def action_apply(self) -> None:
        if not self.forecasts.forecast:
            raise SquadmemError("The files are still being read. Try again in a moment.")
        preset, today = self.preset, outcome(self.forecasts.notes, self.preset)
        text = (
            f"As of today, {plural(today.moving, 'note')} will move: "
            f"{today.counts['summary']:,} to a summary, "
            f"{today.counts['oneliner']:,} to a one-liner and {today.counts['archived']:,} to the archive. "
            "Every original is kept, and u undoes the whole run."
        )
        question = f"Apply {preset.name}, and keep it as the setting?"
        self.shell.ask(question, "Apply", partial(self.shell.apply, Decay(preset, save_preset=True)), text)
