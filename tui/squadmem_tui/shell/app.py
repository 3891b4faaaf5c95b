"""The app as its screens see it: the open store, keeping up with its files, writing, and notices.

It knows no screen. `squadmem_tui.app` adds the ways to them, which keeps the screens from importing
each other.
"""

import gc
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.message import Message
from textual.notifications import SeverityLevel

from squadmem.errors import SecretError, explain, is_expected
from squadmem.model import Memory, Who
from squadmem.store import Clock
from squadmem.store.browse import kind_of
from squadmem.store.live import LiveStore
from squadmem.text import one_line, plural, printable
from squadmem_tui.shell.jobs import Jobs, ignore
from squadmem_tui.shell.preferences import Preferences
from squadmem_tui.shell.typeahead import TypeAhead

if TYPE_CHECKING:
    from squadmem.store.changes import Applied, ChangeSet, Operation
    from squadmem.store.review import Item

YOU = Who("you (TUI)")
_MOST_SHOWN = 60  # Files in a confirmation's diff.


class Progress(NamedTuple):
    doing: str
    done: int
    total: int


class FilesChanged(Message):
    pass


class Progressed(Message):
    pass


class Listener:
    """A screen that keeps up with the files."""

    def files_changed(self) -> None:
        """Some file changed, by our hand or another's."""

    def index_changed(self) -> None:
        """The index has caught up with the files."""

    def review_changed(self) -> None:
        """The shell knows anew what waits for review."""

    def show_header(self) -> None:
        """Long work has moved on."""


class Shell(App[None]):
    store: LiveStore
    preferences: Preferences

    def __init__(self, clock: Clock) -> None:
        if not os.environ.get("NO_COLOR"):  # An empty one does not count, though Textual would count it.
            os.environ.pop("NO_COLOR", None)
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self._clock = clock
        self.jobs = Jobs(self, self.report)
        self.version = 0  # Rises with every change to the files.
        self.progress: Progress | None = None
        self.waiting: list[Item] | None = None  # For review, once the index has been read.
        self._typeahead = TypeAhead(self)
        self._settings_problem = ""

    # The ways to other screens.

    def open(self, root: Path, squad: str | None = None) -> None:
        """Start on a workspace."""
        self.store = LiveStore(root, YOU, self._clock)
        self.store.progress = lambda done, total: self._progressed("Applying", done, total)
        self.preferences = Preferences(self.store)
        if self.preferences.theme in self.available_themes and not self.no_color:
            self.theme = self.preferences.theme

    def go_to(self, place: str) -> None:
        """Select a place in the tree."""
        raise NotImplementedError

    def read_ahead(self, place: str) -> None:
        """Load a place that may be gone to next."""
        raise NotImplementedError

    def reveal(self, memory: Memory) -> None:
        """Go to a memory in its pane."""
        raise NotImplementedError

    def read(self, heading: str, source: Memory | Callable[[], str], whole: bool = False) -> None:
        """Fill the screen with a memory, or with the text that `source` makes."""
        raise NotImplementedError

    def open_form(self, form: Literal["edit", "move", "retire"], name: str) -> None:
        """Open the form that corrects a memory or a Squad."""
        raise NotImplementedError

    def visit(self, memory: Memory) -> None:
        """Reveal a memory that the user picked, which counts as an access."""
        self.store.count_access([memory])
        self.reveal(memory)

    # Keeping up with the files.

    def settle(self) -> None:
        """Start what can wait until the first frame is on screen."""
        gc.freeze()
        gc.set_threshold(50_000)  # Fewer pauses: a screenful of text is many small objects.
        gc.enable()
        self.jobs.run(
            "watch",
            lambda: self.store.watch(lambda: self.post_message(FilesChanged())),
            lambda _: self.on_files_changed(),
        )

    def _listeners(self) -> list[Listener]:
        # A screen that is closing has lost its widgets.
        running = (screen for screen in self.screen_stack if screen.is_mounted and screen.query("#header"))
        return [screen for screen in running if isinstance(screen, Listener)]

    def on_files_changed(self) -> None:
        self.version += 1
        told, self._settings_problem = self._settings_problem, self.store.settings_problem()
        if self._settings_problem not in ("", told):
            self.notify(f"{self._settings_problem} Until then the last good settings hold.", severity="error")
        for screen in self._listeners():
            screen.files_changed()
        self.jobs.run("index", self._refresh_index, self._indexed)

    def _refresh_index(self) -> None:
        try:
            self.store.refresh_index(lambda done, total: self._progressed("Indexing", done, total))
        finally:
            self.progress = None

    def _indexed(self, _: None) -> None:
        for screen in self._listeners():
            screen.index_changed()
        self.on_progressed()
        self.refresh_review()
        self.jobs.run("decay", lambda: self.store.decay.prepare(self.store.stop_if_closed), failed=ignore)

    def refresh_review(self) -> None:
        def found(waiting: "list[Item]") -> None:
            self.waiting = waiting
            for screen in self._listeners():
                screen.review_changed()
                screen.show_header()

        def find() -> "list[Item]":
            return self.store.review.waiting(progress=lambda *_: self.store.stop_if_closed())

        self.jobs.run("review", find, found)

    def _progressed(self, doing: str, done: int, total: int) -> None:
        """Called from the thread that does the work."""
        if total > 200 and (done % 256 == 0 or done == total):
            self.progress = Progress(doing, done, total) if done < total else None
            self.post_message(Progressed())

    def on_progressed(self) -> None:
        for screen in self._listeners():
            screen.show_header()

    def on_unmount(self) -> None:
        if hasattr(self, "store"):
            self.preferences.save()
            self.store.close()

    # Writing.

    def apply(self, operation: "Operation") -> None:
        self.jobs.run(f"apply {id(operation)}", lambda: self.store.apply(operation), self.announce)

    def confirm(self, operation: "Operation", verb: str) -> None:
        """Show an operation's diff, and apply it if the user agrees."""

        def preview() -> "tuple[ChangeSet, str]":
            change = self.store.preview(operation)
            return change, change._replace(edits=change.edits[:_MOST_SHOWN]).diff()

        def show(previewed: "tuple[ChangeSet, str]") -> None:
            change, diff = previewed
            notices = list(change.notices)
            if len(change.edits) > _MOST_SHOWN:
                notices.append(f"{len(change.edits):,} files change; the first {_MOST_SHOWN} are shown.")
            if change.edits:
                self.ask(change.title, verb, lambda: self.apply(operation), " ".join(notices), diff)
            else:
                self.notify(" ".join(["Nothing to change.", *notices]))

        self.jobs.run("confirm", preview, show)

    def announce(self, applied: "Applied") -> None:
        """Say what was written and how to undo it, and show it at once."""
        from squadmem.store.changes import UNDO

        change = applied.change
        self.clear_notifications()
        if change.edits:
            way_back = " Press U to redo." if change.title.startswith(UNDO) else " Press u to undo."
            self.notify(f"{change.title}\nChanged {_files_of(change)}.{way_back if applied.number else ''}")
        else:
            self.notify("Nothing to change.")
        for notice in change.notices:
            self.notify(notice, severity="warning")
        self.on_files_changed()

    def refused(self, error: Exception, override: Callable[[], object]) -> None:
        """Say why a write failed. A credential can be let through, on purpose."""
        if isinstance(error, SecretError):
            options = [("n", "Go back and remove it"), ("y", "It is safe to share: go on")]
            self.choose(
                "This looks like a credential", options, lambda key: key == "y" and override(), str(error)
            )
        else:
            self.report(error)

    # Questions and notices.

    def choose(
        self,
        question: str,
        options: list[tuple[str, str]],
        chosen: Callable[[str], object],
        text: str = "",
        diff: str = "",
    ) -> None:
        """`chosen` gets the value of the option, unless the user cancels."""
        from squadmem_tui.widgets.choice import ChoiceScreen

        def answered(value: str | None) -> None:
            try:
                if value:
                    chosen(value)
            except Exception as error:  # As for an action, which this is the rest of.
                self.report(error)

        self.push_screen(ChoiceScreen(question, options, text, diff), answered)

    def ask(
        self, question: str, verb: str, agreed: Callable[[], object], text: str = "", diff: str = ""
    ) -> None:
        self.choose(question, [("y", verb), ("n", "Cancel")], lambda key: key == "y" and agreed(), text, diff)

    def report(self, error: Exception) -> None:
        """A failure in one action or job is a notice, not the end of the app and of what was being typed."""
        if is_expected(error):
            self.notify(explain(error), severity="error")
        else:
            self.report_fault(error)

    def report_fault(self, error: Exception) -> None:
        self.notify(explain(error), title="A fault in squadmem", severity="error")

    async def run_action(
        self,
        action: Any,
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except Exception as error:
            self.report(error)
            return True

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Notices quote users' text, so they are never markup."""
        timeout = timeout or (10 if severity != "information" else 3 + len(message) / 50)
        message, title = printable(message[:2000]), printable(title)
        super().notify(message, title=title, severity=severity, timeout=timeout, markup=False)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(printable(text))
        self.notify(f"Sent {plural(len(text), 'character')} to the terminal's clipboard.")

    # Keys.

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste):
            from textual.widgets import Input

            if isinstance(self.focused, Input):
                event.text = one_line(event.text)  # It would keep only the first line.
        if self._typeahead.admits(event):
            await super().on_event(event)

    def action_help_quit(self) -> None:
        self.notify("Press ctrl+q to quit. A form's draft is kept.")

    def get_key_display(self, binding: Binding) -> str:
        names = {"escape": "esc", "enter": "enter", "backspace": "bksp", "tab": "tab"}
        return binding.key_display or names.get(binding.key) or super().get_key_display(binding)


def _files_of(change: "ChangeSet") -> str:
    """By name if they are few and their names tell them apart, else by number."""
    paths = [edit.path for edit in change.edits if edit.path.endswith(".md")]
    names = ["the Time's STATE" if kind_of(path) == "l1" else path.rpartition("/")[2] for path in paths]
    return ", ".join(names) if 0 < len(names) == len(set(names)) < 7 else plural(len(change.edits), "file")
