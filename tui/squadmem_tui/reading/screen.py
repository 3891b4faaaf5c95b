"""One text in full: a memory, a brief or a plan's cold start."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.binding import Binding

from squadmem.errors import SquadmemError, explain
from squadmem.model import Memory
from squadmem.text import plural
from squadmem_tui.shell.actions import ActionScreen, featured
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_title


class ReadingScreen(ActionScreen):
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

    def _displayed(self) -> Memory | None:
        return self._original if self._whole and self._original else self.subject()

    def header_remark(self) -> list[Span]:
        return [(plural(len(self.page.source), "character"), "muted")]

    def files_changed(self) -> None:
        def load() -> str:
            if not isinstance(self.source, Memory):
                return self.source()
            if self.source.kind == "l1":  # As it should be, which its file may not be yet.
                return self.source.markdown(1)
            try:
                shown = self.store.show(self.source.id, count=False)
            except SquadmemError:
                return self.source.markdown(1)  # It is gone; what is being read stays.
            self.source, self._original = shown.memory, shown.original
            warning = shown.memory.retired and f"> It is {shown.memory.retired}.\n\n"
            if shown.superseded_by:
                warning = f"> Superseded by `{shown.superseded_by}`.\n\n"
            return warning + (self._displayed() or shown.memory).markdown(1)

        def loaded(text: str) -> None:
            self.page.show_markdown(text, self._whole)
            memory = self._displayed()
            shortened = "shortened · v shows the original" if self._original and not self._whole else ""
            set_title(self.page, f"{memory.path}:{memory.line}" if memory else self.heading, shortened)
            self.show_header()
            self.refresh_bindings()

        self.jobs.run("text", load, loaded, lambda error: self.page.say(explain(error), "warning"))

    def action_copy(self) -> None:
        self.shell.copy(self.page.source)

    def action_original(self) -> None:
        self._whole = not self._whole
        self.files_changed()
