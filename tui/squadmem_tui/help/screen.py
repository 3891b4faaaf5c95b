"""The keys of the screen underneath, read from its bindings."""

from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen, Screen

from squadmem_tui.shell.commands import Command, commands
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title


class HelpScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,f1,q", "dismiss", "Close")]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        self.commands = commands(about)
        self.rows = Rows[Command](
            lambda c: spans(
                (f"{c.keys:9}", "key"), f"{c.binding.description:21}", (c.binding.tooltip, "muted")
            ),
            lambda command: command.keys,
            id="keys",
            one_click=True,
            classes="dialog",
        )

    def compose(self) -> ComposeResult:
        yield self.rows

    def on_mount(self) -> None:
        self.rows.show(self.commands)
        set_title(self.rows, "Keys", "tab moves between panes · enter runs · f filters · esc closes")

    def on_rows_chosen(self) -> None:
        if self.rows.current and self.is_active:
            self.dismiss()
            self.rows.current.run()
