"""Health: the figures, the alerts, and each alert's items."""

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical

from squadmem.health import Alert, Finding, Health, health
from squadmem.model import Memory
from squadmem.workspace.layout import split_id
from squadmem.workspace.reader import Reader
from squadmem_tui import paint
from squadmem_tui.places import place_of
from squadmem_tui.screens.place import PlaceScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_title


def _draw_alert(alert: Alert) -> Text:
    return paint.spans(("! ", "warning"), alert.title, paint.RIGHT, (f"{len(alert.items):,}", "muted"))


class HealthScreen(PlaceScreen):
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
            lambda item: paint.spans(item.detail),
            tuple,
            id="used",
            empty="Search with `/`, and what you open is counted.",
        )
        self.alerts = Rows[Alert](
            _draw_alert, lambda alert: alert.key, id="alerts", empty="Reading the files…"
        )
        self.items = Rows[Finding](
            lambda item: [paint.spans(item.id), paint.spans((item.detail, "muted"))],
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
            self.figures.show(lambda: [paint.labelled(report.figures())])
            self.used.show(report.most_used)
            self.alerts.empty = "No alerts. What needs your attention will show here."
            self.alerts.show(report.alerts)
            set_title(self.alerts, f"Alerts {len(report.alerts)}")

        if self.memory.indexed:
            self.jobs.run("health", lambda: health(self.memory.index, self.memory.today), show)

    @on(Rows.Moved, "#alerts")
    def _show_items(self) -> None:
        alert = self.alerts.current
        self.items.show(alert.items if alert else (), keep=self.items.has_focus)
        set_title(self.items, "Its items", "enter goes there" if alert else "")

    def action_items(self) -> None:
        self.items.focus()

    def _item(self) -> Finding | None:
        return (self.used if self.used.has_focus else self.items).current

    @on(events.DescendantFocus)
    @on(Rows.Moved, "#items, #used")
    def _show_text(self) -> None:
        item, memory = self._item(), self.subject()
        set_title(self.text, item.id if item else "Item")
        if item:
            alert = None if self.used.has_focus else self.alerts.current
            self.text.show_markdown(
                f"> {item.detail}\n>\n> {alert.remedy if alert else 'Use slows its ageing.'}\n\n"
                f"{memory.markdown() if memory and memory.body else ''}",
                item,
            )
        else:
            self.text.say("The selected item shows here.")

    def subject(self) -> Memory | None:
        item = self._item()
        if item and (glance := self.squadmem.browser.places.glances.get(f"times/{item.id}")):
            item = item._replace(id=glance.squad.path("l1" if glance.squad.is_time else "state"))
        path = (split_id(item.id)[0] or item.id) if item else ""
        if not item or not path.lower().endswith((".md", ".toml")):
            return None
        found = (memory for memory in Reader(self.memory.workspace).memories([path]) if memory.id == item.id)
        return next(found, Memory(path, "note", None, path, 1, None, path, ""))

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        browser, item, memory = self.squadmem.browser, self._item(), self.subject()
        if event.control is self.alerts:
            self.items.focus()
        elif memory and item and memory.id == item.id:
            browser.go_to(place_of(memory.path, browser.places.places), memory if memory.body else None)
        elif item:
            browser.go_to(item.id if item.id.startswith("knowledge") else f"times/{item.id}")
