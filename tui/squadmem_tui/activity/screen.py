"""Activity: what changed in memory, by whom, with each diff."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from squadmem.errors import SquadmemError
from squadmem.store.git import Event
from squadmem_tui.shell.actions import ActionScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import RIGHT, spans
from squadmem_tui.widgets.titles import set_title


class ActivityScreen(ActionScreen):
    BINDINGS = [
        Binding("u", "undo", "Undo this", tooltip="Take back the selected change"),
        *featured("S"),
    ]
    heading = "Activity"

    def __init__(self) -> None:
        super().__init__()
        self.events = Rows[Event](
            self._draw,
            lambda event: event.key,
            id="events",
            empty="Nothing has changed yet. Close a session, and it shows here.",
        )
        self.diff = Page(id="diff")

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), Container(self.events, self.diff, id="panes"), KeyBar())

    def on_mount(self) -> None:
        set_title(self.events, "Changes")
        set_title(self.diff, "Diff")
        self.files_changed()

    def _draw(self, event: Event) -> Text:
        return spans(
            (f"{event.when:%m-%d %H:%M}  ", "muted"),
            event.title,
            RIGHT,
            (event.actor[:24], "secondary"),
        )

    def files_changed(self) -> None:
        def show(events: list[Event]) -> None:
            self.events.show(events, keep=self.events.cursor > 0)

        self.jobs.run("events", self.store.git.activity, show)

    def on_rows_moved(self) -> None:
        if event := self.events.current:
            self.jobs.run(
                "diff",
                lambda: self.store.git.diff(event),
                lambda text: self.diff.show_diff(text, event.key),
            )
            set_title(
                self.diff,
                f"Change {event.number}" if event.number else "Diff",
                "u undoes it" if event.number else "",
            )
        else:
            self.diff.say("The selected change's diff shows here.")

    def on_rows_chosen(self) -> None:
        self.diff.focus()

    def action_undo(self) -> None:
        if not self.events.current or not self.events.current.number:
            raise SquadmemError("Only squadmem's own changes can be undone here. For the others, use git.")
        self.undo(self.events.current.number)
