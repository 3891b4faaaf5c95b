"""One text in full: a memory, a brief or a plan's cold start."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding

from squadmem.errors import SquadmemError, explain
from squadmem.model import Memory
from squadmem.text import plural
from squadmem.workspace.reader import Reader
from squadmem_tui import paint
from squadmem_tui.screens.place import PlaceScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.titles import set_title


class ReadingScreen(PlaceScreen):
    BINDINGS = [
        Binding("y", "copy", "Copy", tooltip="Copy this text"),
        *featured("e", "g"),
        Binding("v", "original", "Original", tooltip="Switch between a shortened note and its full text"),
    ]

    def __init__(self, heading: str, source: Memory | Callable[[], str], whole: bool = False) -> None:
        """`source` is a memory, or what makes the text. `whole` starts at a shortened note's original."""
        super().__init__()
        self.heading, self.source = heading, source
        self.page = Page(id="text")
        self._original: Memory | None = None
        self._whole = whole

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), self.page, KeyBar())

    def on_mount(self) -> None:
        self.files_changed()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "original": bool(self._original),
            "edit": bool(self.subject()),
            "links": bool(self.subject()),
        }.get(action, True)

    def subject(self) -> Memory | None:
        return self.source if isinstance(self.source, Memory) else None

    def header_remark(self) -> list[paint.Span]:
        return [(plural(len(self.page.source), "character"), "muted")]

    def files_changed(self) -> None:
        def load() -> str:
            if not isinstance(self.source, Memory):
                return self.source()
            reader = Reader(self.memory.workspace)
            try:
                self.source = reader.memory(self.source.id)
            except SquadmemError:
                return self.source.markdown(1)  # It is gone or renamed; what is being read stays.
            self._original = reader.original(self.source)
            return ((self._whole and self._original) or self.source).markdown(1)

        def loaded(text: str) -> None:
            self.page.show_markdown(text, self._whole)
            memory = (self._whole and self._original) or self.subject()
            shortened = "shortened · v shows the original" if self._original and not self._whole else ""
            set_title(self.page, f"{memory.path}:{memory.line}" if memory else self.heading, shortened)
            self.show_header()
            self.refresh_bindings()

        self.jobs.run("text", load, loaded, lambda error: self.page.say(explain(error), "warning"))

    def action_copy(self) -> None:
        self.copy(self.page.source)

    def action_original(self) -> None:
        self._whole = not self._whole
        self.files_changed()
