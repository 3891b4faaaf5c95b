"""What the full screens share. Each action is declared once, as a binding: the keys, the key bar, the
help and the palette all read it from there."""

from typing import Any, cast

from textual.binding import Binding
from textual.screen import Screen

from squadmem.store.live import LiveStore
from squadmem_tui.shell.app import Listener, Shell
from squadmem_tui.shell.jobs import Jobs
from squadmem_tui.widgets.bars import HELP, Bar
from squadmem_tui.widgets.spans import RIGHT, Span, bar

NARROW, WIDE = 100, 140  # Columns, below and from which screens are laid out in another way.


class BaseScreen(Screen[Any], Listener):
    BINDINGS = [
        Binding("escape", "back", "Back", tooltip="Go back"),
        Binding("question_mark,f1", HELP, "Help", tooltip="Show this screen's keys"),
    ]
    ALLOW_IN_MAXIMIZED_VIEW = "Bar"
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self, self.shell.report)

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def store(self) -> LiveStore:
        return self.shell.store

    def header_remark(self) -> list[Span]:
        return []

    def to_review(self) -> int:
        """The count in the header, on screens from which one key leads there."""
        return 0

    def show_header(self) -> None:
        remark = self.header_remark()
        if progress := self.shell.progress:
            doing, done, total = progress
            remark = [(f"{doing} ", "muted"), bar(done, total, 16), (f" {100 * done // total}%", "muted")]
        if waiting := self.to_review():
            remark = [*remark, (f"  ● {waiting:,} to review", "primary")]
        where = [("squadmem", "heading"), (f" · {self.store.root.name}   ", "muted"), (self.heading, "title")]
        for header in self.query("#header").results(Bar):  # A job may end while there is none, as at exit.
            header.show(*where, RIGHT, *remark)

    def on_mount(self) -> None:
        self.show_header()

    def on_resize(self) -> None:
        self.show_header()

    def on_screen_resume(self) -> None:
        self.show_header()

    def on_screen_suspend(self) -> None:
        """Old notices would cover what opens now."""
        if self in self.app.screen_stack[:-1]:
            self.app.clear_notifications()

    def action_back(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.is_active:
            self.dismiss()
