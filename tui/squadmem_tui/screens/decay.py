"""Decay: the presets side by side, what each would move, and the archive. Only Apply writes."""

import datetime as dt
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal

from squadmem.decay import forecast, plan
from squadmem.decay.forecast import Standing
from squadmem.errors import SquadmemError
from squadmem.health import brief_sizes
from squadmem.model import Memory
from squadmem.text import plural
from squadmem.workspace.layout import split_id
from squadmem.workspace.reader import Reader
from squadmem.workspace.settings import PRESETS, Preset
from squadmem_tui import paint
from squadmem_tui.forecasts import ORDERS, Forecasts, Row, text_after
from squadmem_tui.memory import ACTOR
from squadmem_tui.screens.base import screen_class
from squadmem_tui.screens.place import PlaceScreen
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.decay import Card, archive_line, brief_line, curve_line, move_line
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_tabs, set_title

_AHEAD = (0, 7, 30, 90)
_MOVES, _ARCHIVE, _BRIEFS = range(3)


T = TypeVar("T")


def _after(cycle: Sequence[T], current: T) -> T:
    return cycle[(cycle.index(current) + 1) % len(cycle)]


class DecayScreen(PlaceScreen):
    AUTO_FOCUS = "#moves"
    BINDINGS = [
        Binding("right", "preset(1)", "Preset", key_display="←→", tooltip="Try the next preset"),
        Binding("left", "preset(-1)", "Previous preset", show=False, tooltip="Try the previous preset"),
        Binding("l", "ahead", "Look ahead", tooltip="Look 7, 30 or 90 days ahead"),
        Binding("A", "apply", "Apply", tooltip="Apply this preset, and keep it as the setting"),
        Binding("i", "pin", "Pin", tooltip="Exempt this note from decay"),
        Binding("r", "restore", "Restore", tooltip="Bring back this note's full text"),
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
        self.presets, self.chosen, self.ahead, self.tab, self.order = list(PRESETS), 1, 0, _MOVES, "stage"
        self.forecasts = Forecasts([], [], [])
        self._reader: Reader | None = None

    @property
    def preset(self) -> Preset:
        return self.presets[self.chosen]

    def compose(self) -> ComposeResult:
        yield Bar(id="header")
        yield Horizontal(*self.cards, id="cards")
        yield Container(self.rows, Container(self.before, self.after, id="texts"), id="panes")
        yield KeyBar()

    def on_mount(self) -> None:
        settings = self.memory.workspace.settings
        self.saved = settings.preset
        if custom := settings.custom if settings.preset in PRESETS else settings.preset:
            self.presets.append(custom)
        self.chosen = self.presets.index(settings.preset)
        for card in self.cards:
            card.can_focus = False
        self._show()
        self.index_changed()

    def on_unmount(self) -> None:
        # A closed screen lingers until the collector runs, and these are large.
        self.forecasts = Forecasts([], [], [])
        self.rows.show(())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"pin": self.tab == _MOVES, "sort": self.tab == _MOVES, "restore": self.tab != _BRIEFS}.get(
            action, True
        )

    def header_remark(self) -> list[paint.Span]:
        when = f"looking {self.ahead} days ahead" if self.ahead else "as of today"
        return [(when, "warning" if self.ahead else "muted"), (" · a preview until you apply", "muted")]

    def index_changed(self) -> None:
        memory = self.memory

        def loaded(forecasts: Forecasts) -> None:
            self.forecasts, self._reader = forecasts, Reader(memory.workspace)
            self.saved = self._reader.settings.preset
            self._show()

        if memory.indexed:
            self.jobs.run("decay", lambda: Forecasts.read(memory), loaded)

    def _show(self) -> None:
        for n, card in enumerate(self.cards):
            card.display = n < len(self.presets)
        for n, (card, preset) in enumerate(zip(self.cards, self.presets, strict=False)):
            outcome = self.forecasts.outcome(preset, self.ahead)
            drawn = Card(outcome, "notes move" if self.forecasts.notes else "entries age")
            card.show(partial(list, [drawn]), source=repr(outcome))
            card.set_class(n == self.chosen, "-chosen")
            set_title(
                card,
                f"{preset.name}{' (set)' * (preset == self.saved)}",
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

        self.jobs.run("ahead", work, bool)

    def _show_rows(self) -> None:
        preset, ahead = self.preset, self.ahead
        if self.tab == _MOVES:
            self.rows.show(self.forecasts.moves(preset, ahead, self.order))
            empty = "Nothing would move. Press `l` to look ahead, or `←` `→` to try another preset."
        elif self.tab == _ARCHIVE:
            self.rows.show(self.forecasts.archive)
            empty = "The archive is empty. Notes come here when you apply decay with `A`."
        else:
            day, empty = self.memory.today + dt.timedelta(ahead), "Measuring the briefs…"

            def measured(sizes: list[tuple[str, int]]) -> None:
                if self.tab == _BRIEFS:
                    self.rows.empty = "There is no Squad yet."
                    self.rows.show(
                        [Row(Standing(name, name, None, None, 0, size=size)) for name, size in sizes]
                    )

            self.jobs.run(
                "briefs",
                lambda: sorted(brief_sizes(self.memory.workspace, day, preset), key=lambda pair: -pair[1]),
                measured,
            )
        self.rows.empty = empty if self._reader else "Reading the files…"
        notes = self.forecasts.outcome(preset, ahead).moving if self.forecasts.notes else 0
        entries = len(self.forecasts.moves(preset, ahead, self.order)) - notes
        names = [
            f"Would move {notes:,}{f' + {entries:,} in briefs' * bool(entries)}",
            f"Archive {len(self.forecasts.archive):,}",
            "Briefs",
        ]
        set_tabs(self.rows, "", [(name, f"tab({n})") for n, name in enumerate(names)], self.tab)
        if self.rows.filter is None:
            self.rows.border_subtitle = (
                f"by {self.order} · age, accesses, salience, move" if self.tab == _MOVES else ""
            )

    def _draw(self, row: Row) -> Text:
        if self.tab == _ARCHIVE:
            return archive_line(row.memory)
        if self.tab == _BRIEFS:
            return brief_line(row.memory, self._reader.settings.budget if self._reader else 1)
        return move_line(row, self.ahead, narrow=self.size.width < 100)

    def subject(self) -> Memory | None:
        row = self.rows.current
        if not row or not self._reader:
            return None
        found = self._reader.memories([split_id(row.memory.id)[0]])
        return next((memory for memory in found if memory.id == row.memory.id), None)

    def on_rows_moved(self) -> None:
        row, memory = self.rows.current, self.subject()
        self.after.display = self.tab == _MOVES and bool(memory)
        if not row or not memory or not self._reader:
            set_title(self.before, "How it works", "")
            self.before.say(
                "A note goes from full to summary, one-liner and archive as it ages, "
                "and each access slows that. Its original is always kept. "
                "Ledgers are never rewritten: "
                "an old decision's stage only sets how much of it the brief carries."
            )
            return
        set_title(
            self.before,
            f"Now: {paint.STAGE_NAMES[row.start]}" if self.tab == _MOVES else memory.path,
            "r restores it" * (self.tab == _ARCHIVE),
        )
        self.before.show_markdown(memory.body or memory.title, memory.id)
        if self.tab == _MOVES:
            from squadmem_tui.widgets.markdown import chunks

            line, text = (
                curve_line(row.memory, self.preset, self.ahead),
                text_after(row, memory, self._reader),
            )
            set_title(
                self.after, f"{'After' if row.memory.sizes else 'In the brief'}: {paint.STAGE_NAMES[row.end]}"
            )
            self.after.show(lambda: [line, *chunks(text)], (memory.id, row.end))

    def on_rows_chosen(self) -> None:
        if memory := self.subject():
            self.app.push_screen(screen_class("reading")(memory.title, memory))
        elif self.rows.current and self.tab == _BRIEFS:
            self.squadmem.browser.go_to(f"times/{self.rows.current.memory.id}")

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

        self.app.push_screen(screen_class("thresholds")(self.preset), chosen)

    def _note(self) -> str:
        if not self.rows.current or split_id(self.rows.current.memory.id)[1]:
            raise SquadmemError("Select a note first. A ledger's entries are never shortened on disk.")
        return self.rows.current.memory.id

    def action_pin(self) -> None:
        name = self._note()
        self.write(lambda: plan.plan_pin(self.memory.index, name))

    def action_restore(self) -> None:
        name = self._note()
        self.write(lambda: plan.plan_restore(self.memory.index, name, self.memory.today))

    def action_apply(self) -> None:
        preset, memory, app = self.preset, self.memory, self.squadmem
        if not self._reader:
            raise SquadmemError("The files are still being read. Try again in a moment.")

        def report(done: int, total: int) -> None:
            if done % 100 == 0 or done == total:
                memory.progress = ("Applying", done, total) if done < total else None
                app.call_from_thread(app.on_progressed)

        def chosen(key: str | None) -> None:
            if key == "y":
                app.browser.jobs.run(
                    "apply",
                    lambda: plan.run_decay(memory.index, preset, memory.today, ACTOR, True, progress=report),
                    app.browser.announce,
                )

        today = forecast.outcome(self.forecasts.notes, preset)
        counts = today.counts
        text = (
            f"As of today, {plural(today.moving, 'note')} will move: "
            f"{counts['summary']:,} to a summary, {counts['oneliner']:,} to a one-liner "
            f"and {counts['archived']:,} to the archive. Every original is kept, and u undoes the whole run."
        )
        app.push_screen(
            screen_class("choice")(
                f"Apply {preset.name}, and keep it as the setting?", [("y", "Apply"), ("n", "Cancel")], text
            ),
            chosen,
        )
