"""A screen's actions as the help and the palette list them, read from its bindings."""

from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from squadmem_tui.widgets.bars import in_order
from squadmem_tui.widgets.lines import Lines


class Command(NamedTuple):
    keys: str
    binding: Binding
    node: DOMNode

    def run(self) -> None:
        self.node.app.call_later(self.node.app.run_action, self.binding.action, self.node)


def commands(screen: Screen[Any]) -> list[Command]:
    """Every action that the screen offers now: its own first, then the focused pane's."""
    found: dict[tuple[DOMNode, str], Command] = {}
    for node, binding, *_ in in_order(screen):
        described = binding.tooltip if node is screen else isinstance(node, Lines) and binding.description
        if described:
            earlier = found.get((node, binding.action))
            keys = [*(earlier.keys.split() if earlier else ()), screen.app.get_key_display(binding)]
            found[node, binding.action] = Command(" ".join(dict.fromkeys(keys)), binding, node)
    return sorted(found.values(), key=lambda command: (command.node is not screen, not command.binding.show))
