"""A question with a few answers, over an explanation or a diff."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen

from squadmem_tui.widgets.diff import diff_lines
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title

Option = tuple[str, str]


class ChoiceScreen(ModalScreen[str | None]):
    """Gives the chosen option's value. A value of one character is also its key."""

    AUTO_FOCUS = "#options"
    BINDINGS = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("pagedown", "read(10)", show=False, priority=True),
        Binding("pageup", "read(-10)", show=False, priority=True),
    ]

    def __init__(self, question: str, options: Sequence[Option], text: str = "", diff: str = "") -> None:
        super().__init__()
        self.question, self.options, self.text, self.diff = question, options, text, diff
        self.page = Page(id="about", classes="")
        self.rows = Rows[Option](
            lambda option: spans((f"{option[0]}  " if len(option[0]) == 1 else "", "key"), option[1]),
            lambda option: option[0],
            id="options",
            one_click=True,
            classes="",
        )

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog -with-diff" if self.diff else "dialog") as dialog:
            hint = "enter chooses · esc cancels"
            set_title(dialog, self.question, f"pgup/pgdn scroll · {hint}" if self.diff else hint)
            if self.text or self.diff:
                yield self.page
            yield self.rows

    def on_mount(self) -> None:
        self.rows.styles.height = min(len(self.options), 14)
        self.rows.show(self.options)
        if self.text or self.diff:
            self.page.show(self._about)

    def _about(self) -> Iterator[RenderableType]:
        if self.text:
            yield spans(f"{self.text}\n" if self.diff else self.text)
        yield from diff_lines(self.diff)

    def action_read(self, lines: int) -> None:
        if self.page.is_attached:
            self.page.action_lines(lines)
        else:
            self.rows.action_move(lines)

    def _answer(self, value: str | None) -> None:
        if self.is_active:
            self.dismiss(value)

    def on_key(self, event: events.Key) -> None:
        if any(event.character == value for value, _ in self.options):
            event.stop()
            self._answer(event.character)

    def on_rows_chosen(self) -> None:
        self._answer(self.rows.current and self.rows.current[0])

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self._answer(None)
