"""The timeline: what happened in the workspace, a Time or a Squad, by day."""

import datetime as dt
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from squadmem.errors import SquadmemError
from squadmem.model import Memory, Shown
from squadmem.store.ledgers import Log, happening
from squadmem.text import clip, plural
from squadmem_tui.shell.actions import ActionScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import RIGHT, Span, inline, spans
from squadmem_tui.widgets.titles import set_tabs, set_title

_DAYS = (7, 30, 90, 365)
_ROLES = {"decision": "primary", "gotcha": "warning", "journal": "muted"}


class _Row(NamedTuple):
    entry: Shown
    starts_a_day: bool


class TimelineScreen(ActionScreen):
    AUTO_FOCUS = "#days"
    BINDINGS = [
        Binding("y", "copy", "Copy as Markdown", tooltip="Copy this period as a report"),
        Binding("l,right", "step(1)", "Period", key_display="←→", tooltip="Go further back"),
        Binding("h,left", "step(-1)", "Shorter period", False, tooltip="Go less far back"),
        Binding("w", "widen", "Wider", tooltip="Take in the Squads around; at the top, start again"),
        *featured("slash"),
    ]
    heading = "Timeline"

    def __init__(self, scope: str) -> None:
        """`scope` is a Time's, a group's or a Squad's name. Empty, it is the whole workspace."""
        super().__init__()
        self._first, self.scope, self.period = scope, scope, 0
        self.rows = Rows[_Row](self._draw, lambda row: row.entry.memory.id, id="days", empty="Reading…")
        self.entry = Page(id="entry")
        self._log: Log | None = None

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), Container(self.rows, self.entry, id="panes"), KeyBar())

    def on_mount(self) -> None:
        self.index_changed()

    def header_remark(self) -> list[Span]:
        return [(plural(len(self.rows.items), "entry", "entries") if self._log else "", "muted")]

    def index_changed(self) -> None:
        scope, days = self.scope, _DAYS[self.period]

        def load() -> tuple[Log, list[_Row]]:
            log = self.store.ledgers.log(scope, deep=True, since=self.store.today - dt.timedelta(days))
            told = [
                entry for entry in log.entries if entry.memory.kind != "journal" or happening(entry.memory)
            ]
            dates = [None, *(entry.memory.date for entry in told)]
            return log, [_Row(entry, entry.memory.date != dates[n]) for n, entry in enumerate(told)]

        def show(loaded: tuple[Log, list[_Row]]) -> None:
            self._log, rows = loaded
            self.rows.empty = f"Nothing was recorded in the last {days} days. Press `→` to go further back."
            self.rows.show(rows)
            self.show_header()

        self._log, self.heading = None, f"Timeline of {scope or 'everything'}"
        tabs = [(f"{count} days", f"period({n})") for n, count in enumerate(_DAYS)]
        set_tabs(self.rows, "", tabs, self.period)
        if self.store.indexed:
            self.jobs.run("days", load, show)

    def _draw(self, row: _Row) -> Text:
        memory = row.entry.memory
        day = f"{memory.date:%a %m-%d}" if row.starts_a_day or self.rows.filter else ""
        squad = "" if memory.squad == self.scope else clip((memory.squad or "").rpartition("/")[2], 18)
        why = row.entry.out_of_force
        return spans(
            (f"{day:10}", "title"),
            (f"{memory.kind:9}", _ROLES[memory.kind]),
            (why and f"↳ {why}: ", "warning"),
            inline(happening(memory), "muted" if why else ""),
            RIGHT,
            (squad, "secondary"),
        )

    def subject(self) -> Memory | None:
        return self.rows.current.entry.memory if self.rows.current else None

    def on_rows_moved(self) -> None:
        if memory := self.subject():
            self.entry.show_markdown(memory.markdown(), memory.id)
            set_title(self.entry, memory.squad or "", memory.by and f"by {memory.by}")
        else:
            self.entry.say("The entry that you select shows here.")
            set_title(self.entry, "Entry", "")

    def on_rows_chosen(self) -> None:
        if memory := self.subject():
            self.shell.reveal(memory)

    def action_period(self, period: int) -> None:
        self.period = period
        self.index_changed()

    def action_step(self, step: int) -> None:
        self.action_period((self.period + step) % len(_DAYS))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "widen" or bool(self._first)

    def action_widen(self) -> None:
        self.scope = self.scope.rpartition("/")[0] if self.scope else self._first
        self.index_changed()

    def action_copy(self) -> None:
        if not self._log:
            raise SquadmemError("The entries are still being read. Try again in a moment.")
        self.shell.copy(self._log.markdown())
