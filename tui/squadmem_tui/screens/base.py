"""What the screens share. Each action is declared once, as a binding: the keys, the key bar, the help
and the palette all read it from there."""

import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

from textual.binding import Binding
from textual.screen import Screen

from squadmem.changes.apply import Applied, commit
from squadmem.changes.changeset import ChangeSet
from squadmem.errors import SecretError, explain
from squadmem.text import plural
from squadmem.workspace.layout import kind_of
from squadmem_tui import paint
from squadmem_tui.jobs import Jobs
from squadmem_tui.memory import ACTOR, OpenMemory
from squadmem_tui.widgets.bars import Bar

if TYPE_CHECKING:
    from squadmem_tui.app import SquadmemApp

_MOST_SHOWN = 60  # Files in a confirmation's diff.


def screen_class(module: str) -> Any:
    """A screen by its module's name. It is imported when first opened, which keeps the launch quick."""
    return getattr(importlib.import_module(f"squadmem_tui.screens.{module}"), f"{module.capitalize()}Screen")


class BaseScreen(Screen[Any]):
    BINDINGS = [
        Binding("escape", "back", "Back", tooltip="Go back"),
        Binding("question_mark,f1", "help", "Help", tooltip="Show this screen's keys"),
    ]
    ALLOW_IN_MAXIMIZED_VIEW = "Bar"
    heading = ""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(self)

    @property
    def squadmem(self) -> "SquadmemApp":
        return cast("SquadmemApp", self.app)

    @property
    def memory(self) -> OpenMemory:
        return self.squadmem.memory

    def files_changed(self) -> None:
        """Some file changed, by our hand or another's."""

    def index_changed(self) -> None:
        """The index has caught up with the files."""

    def header_remark(self) -> list[paint.Span]:
        return []

    def show_header(self) -> None:
        remark = self.header_remark()
        if progress := self.memory.progress:
            remark = [
                (f"{progress[0]} ", "muted"),
                paint.bar(*progress[1:], 16),
                (f" {100 * progress[1] // progress[2]}%", "muted"),
            ]
        name = self.memory.workspace.root.name
        self.query_one("#header", Bar).show(
            ("squadmem", "heading"), (f" · {name}   ", "muted"), (self.heading, "title"), paint.RIGHT, *remark
        )

    def on_mount(self) -> None:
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

    def action_help(self) -> None:
        self.app.push_screen(screen_class("help")(self))

    def announce(self, applied: Applied) -> None:
        """Say what was written and how to undo it, and show it at once."""
        change = applied.change
        paths = [edit.path for edit in change.edits if edit.path.endswith(".md")]
        names = ["the Time's STATE" if kind_of(path) == "l1" else path.rpartition("/")[2] for path in paths]
        wrote = (
            ", ".join(names) if 0 < len(names) == len(set(names)) < 7 else plural(len(change.edits), "file")
        )
        self.app.clear_notifications()
        said = (
            f"Changed {wrote}.{' Press u to undo.' * bool(applied.number)}"
            if change.edits
            else "Nothing to change."
        )
        self.app.notify(f"{change.title}\n{said}" if change.edits else said)
        for notice in change.notices:
            self.app.notify(notice, severity="warning")
        self.squadmem.on_files_changed()

    def refused(self, error: Exception, override: Callable[[], None]) -> None:
        """Say why a write failed. A credential can be let through, on purpose."""
        if isinstance(error, SecretError):
            options = [("n", "Go back and remove it"), ("y", "It is safe to share: go on")]
            dialog = screen_class("choice")("This looks like a credential", options, str(error))
            self.app.push_screen(dialog, lambda key: override() if key == "y" else None)
        else:
            self.app.notify(explain(error), severity="error")

    def write(self, plan: Callable[[], ChangeSet]) -> None:
        self.squadmem.browser.jobs.run(
            f"write {id(plan)}",
            lambda: commit(self.memory.workspace, plan, ACTOR),
            self.squadmem.browser.announce,
        )

    def confirm(self, plan: Callable[[], ChangeSet], verb: str) -> None:
        """Show a plan's diff, and apply it if the user agrees."""

        def ask(planned: tuple[ChangeSet, str]) -> None:
            change, diff = planned
            if not change.edits:
                self.app.notify(" ".join(["Nothing to change.", *change.notices]))
                return
            notices = list(change.notices)
            if len(change.edits) > _MOST_SHOWN:
                notices.append(f"{len(change.edits):,} files change; the first {_MOST_SHOWN} are shown.")
            dialog = screen_class("choice")(
                change.title, [("y", verb), ("n", "Cancel")], " ".join(notices), diff
            )
            self.app.push_screen(dialog, lambda key: self.write(plan) if key == "y" else None)

        self.jobs.run(
            "confirm",
            lambda: (change := plan(), change._replace(edits=change.edits[:_MOST_SHOWN]).diff()),
            ask,
        )
