"""Health: the figures, the alerts, and each alert's items."""

import contextlib

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.store.health import Alert, Finding, Health
from squadmem_tui.shell.actions import ActionScreen, featured
from squadmem_tui.shell.places import squad_key
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import RIGHT, labelled, spans
from squadmem_tui.widgets.titles import set_title

_ABOUT_SQUADS = ("quiet", "stale_l1", "over_budget")


def _draw_alert(alert: Alert) -> Text:
    return spans(("! ", "warning"), alert.title, RIGHT, (f"{len(alert.items):,}", "muted"))


class HealthScreen(ActionScreen):
    AUTO_FOCUS = "#alerts"
    BINDINGS = [
        Binding("right", "items", "Its items", tooltip="Go to the alert's items; enter then goes to one"),
        *featured("d", "R"),
    ]
    heading = "Health"

    def __init__(self) -> None:
        super().__init__()
        self.figures, self.text = Page(id="figures"), Page(id="item")
        self.used = Rows[Finding](
            lambda item: spans(item.detail),
            tuple,
            id="used",
            empty="Search with `/`, and what you open is counted.",
        )
        self.alerts = Rows[Alert](
            _draw_alert, lambda alert: alert.key, id="alerts", empty="Reading the files…"
        )
        self.items = Rows[Finding](
            lambda item: [spans(item.id), spans((item.detail, "muted"))],
            tuple,
            id="items",
            tall=2,
        )

    def compose(self) -> ComposeResult:
        yield Bar(id="header")
        yield Container(self.figures, self.used, id="top")
        yield Container(Vertical(self.alerts, self.items, id="lists"), self.text, id="panes")
        yield KeyBar()

    def on_mount(self) -> None:
        set_title(self.figures, "Memory")
        set_title(self.alerts, "Alerts")
        set_title(self.used, "Most used")
        self.index_changed()

    def index_changed(self) -> None:
        def show(report: Health) -> None:
            self.figures.show(lambda: [labelled(report.figures())])
            self.used.show(report.most_used)
            self.alerts.empty = "No alerts. What needs your attention will show here."
            self.alerts.show(report.alerts)
            set_title(self.alerts, f"Alerts {len(report.alerts)}")

        if self.store.indexed:
            self.jobs.run("health", self.store.health.report, show)

    @on(Rows.Moved, "#alerts")
    def _show_items(self) -> None:
        alert = self.alerts.current
        self.items.show(alert.items if alert else (), keep=self.items.has_focus)
        set_title(self.items, "Its items", "enter goes there" if alert else "")

    def action_items(self) -> None:
        self.items.focus()

    def _alert(self) -> Alert | None:
        """The one whose item is on show."""
        return None if self.used.has_focus else self.alerts.current

    def _is_about(self, *keys: str) -> bool:
        alert = self._alert()
        return alert is not None and alert.key in keys

    def _item(self) -> Finding | None:
        return (self.used if self.used.has_focus else self.items).current

    @on(events.DescendantFocus)
    @on(Rows.Moved, "#items, #used")
    def _show_text(self) -> None:
        item, memory = self._item(), self.subject()
        set_title(self.text, item.id if item else "Item")
        if item:
            alert = self._alert()
            self.text.show_markdown(
                f"> {item.detail}\n>\n> {alert.remedy if alert else 'Use slows its ageing.'}\n\n"
                f"{memory.markdown() if memory and memory.body else ''}",
                item,
            )
        else:
            self.text.say("The selected item shows here.")

    def subject(self) -> Memory | None:
        item, browse = self._item(), self.store.browse
        if not item or self._is_about("crowded", "nightly"):
            return None
        with contextlib.suppress(SquadmemError):  # It has gone since the report.
            if self._is_about(*_ABOUT_SQUADS):
                squad = browse.squad(item.id)
                return browse.file(squad.path("l1" if squad.is_time else "state"))
            return self.store.show(item.id, count=False).memory if not self._alert() else browse.file(item.id)
        return None

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        item, memory = self._item(), self.subject()
        if event.control is self.alerts:
            self.items.focus()
        elif item and self._is_about(*_ABOUT_SQUADS):
            self.shell.go_to(squad_key(item.id))
        elif item and self._is_about("crowded"):
            self.shell.go_to(item.id)
        elif memory:
            self.shell.reveal(memory)
