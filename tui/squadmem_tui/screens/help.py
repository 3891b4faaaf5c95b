"""The keys of the screen underneath, read from its bindings."""

from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import ModalScreen, Screen
from textual.widgets import TextArea

from squadmem_tui import paint
from squadmem_tui.widgets.bars import in_order
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_title


class Command(NamedTuple):
    keys: str
    binding: Binding
    node: DOMNode

    def run(self) -> None:
        self.node.app.call_later(self.node.app.run_action, self.binding.action, self.node)


def commands(screen: Screen[Any]) -> list[Command]:
    """Every action that the screen offers now: its own first, then the focused pane's."""
    found: dict[tuple[DOMNode, str], Command] = {}
    for node, binding, _, _ in in_order(screen):
        ours = (
            binding.tooltip
            if node is screen
            else binding.description and binding.action.startswith(("move", "lines", "choose", "filter"))
        )
        if ours and not isinstance(node, TextArea) and node is not screen.app:
            keys = screen.app.get_key_display(binding)
            earlier = found.get((node, binding.action))
            found[node, binding.action] = Command(
                f"{earlier.keys} {keys}" if earlier and keys not in earlier.keys.split() else keys,
                binding,
                node,
            )
    return sorted(found.values(), key=lambda command: (command.node is not screen, not command.binding.show))


class HelpScreen(ModalScreen[None]):
    BINDINGS = [Binding("escape,question_mark,f1,q", "dismiss", "Close")]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__()
        self.commands = commands(about)
        self.rows = Rows[Command](
            lambda c: paint.spans(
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
