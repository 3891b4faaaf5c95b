"""Health: the figures, and the memories that are used most."""

import contextlib

from textual.app import ComposeResult
from textual.containers import Container

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.store.health import Finding, Health
from squadmem.text import plural
from squadmem_tui.shell.actions import ActionScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import labelled, spans
from squadmem_tui.widgets.titles import set_title


class HealthScreen(ActionScreen):
    AUTO_FOCUS = "#used"
    BINDINGS = [*featured("r", "d", "R")]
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

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), self.figures, Container(self.used, self.text, id="panes"), KeyBar())

    def on_mount(self) -> None:
        set_title(self.figures, "Memory")
        set_title(self.used, "Most used")
        self.index_changed()

    def index_changed(self) -> None:
        def show(report: Health) -> None:
            self.figures.show(lambda: [labelled(report.figures())])
            self.used.show(report.most_used)
            alerts = f"{plural(len(report.alerts), 'alert')} in review: press r" if report.alerts else ""
            set_title(self.figures, "Memory", alerts)

        if self.store.indexed:
            self.jobs.run("health", self.store.health.report, show)

    def on_rows_moved(self) -> None:
        memory = self.subject()
        set_title(self.text, memory.id if memory else "Text")
        if memory:
            self.text.show_markdown(memory.markdown(), memory.id)
        else:
            self.text.say("The selected memory shows here.")

    def subject(self) -> Memory | None:
        with contextlib.suppress(SquadmemError):  # It has gone since the report.
            return self.store.show(self.used.current.id, count=False).memory if self.used.current else None
        return None

    def on_rows_chosen(self) -> None:
        if memory := self.subject():
            self.shell.reveal(memory)
