"""The line above every screen, and the line of keys below it.

Textual's Header has no place for a status, and its Footer mounts its keys anew whenever the focus
moves, which makes that key take three times as long.
"""

from collections.abc import Callable, Sequence
from typing import Any

from rich.text import Text
from textual import events
from textual.binding import ActiveBinding, Binding
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from squadmem_tui import theme
from squadmem_tui.widgets.spans import Span, spans

HELP = "app.keys"


def in_order(screen: Screen[Any]) -> list[ActiveBinding]:
    """The bindings in force, as the screen declares them: its own, then those it inherits, and help last."""
    declared = [
        binding.action
        for cls in type(screen).__mro__
        for binding in vars(cls).get("BINDINGS", ())
        if isinstance(binding, Binding)
    ]
    return sorted(
        screen.active_bindings.values(),
        key=lambda found: (
            {"back": 1, HELP: 2}.get(found.binding.action, 0),
            [*declared, found.binding.action].index(found.binding.action),
        ),
    )


class Bar(Widget):
    """One line of text. What follows `RIGHT` stands at the right edge."""

    text = Text()

    def show(self, *parts: Span) -> None:
        if (text := spans(*parts)) != self.text:
            self.text = text
            self.refresh()

    def render_line(self, y: int) -> Strip:
        left, *right = self.text.split("\t") or [Text()]
        edge = spans("  ", *right) if right else Text()
        edge.truncate(self.size.width * 2 // 3, overflow="ellipsis")
        left.truncate(max(1, self.size.width - edge.cell_len), overflow="ellipsis", pad=True)
        return Strip(spans(left, edge).render(theme.console(self.app))).apply_style(self.rich_style)


class KeyBar(Bar):
    """The screen's main keys, which can be clicked. Where it is narrow the last give way, but never help."""

    def __init__(self, keys: Callable[[], Sequence[str]] | None = None) -> None:
        """`keys` gives those to show now, where they are not the bindings that are marked to show."""
        super().__init__()
        self._keys = keys
        self._places: list[tuple[int, Binding]] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.on_resize())

    def _to_show(self) -> list[Binding]:
        if self._keys:
            active = self.screen.active_bindings
            return [active[key].binding for key in self._keys() if key in active]
        firsts: dict[str, Binding] = {}
        for found in in_order(self.screen):
            if found.binding.show:
                firsts.setdefault(found.binding.action, found.binding)
        return list(firsts.values())

    def on_resize(self) -> None:
        labels = [
            (b, spans((self.app.get_key_display(b), "key"), f" {b.description}  ")) for b in self._to_show()
        ]
        while len(labels) > 3 and sum(label.cell_len for _, label in labels) > self.size.width + 2:
            labels.pop(
                max(n for n, (binding, _) in enumerate(labels) if binding.action not in ("back", HELP))
            )
        text, self._places = Text(), []
        for binding, label in labels:
            self._places.append((len(text.append_text(label)), binding))
        text.rstrip()
        if text != self.text:
            self.show(text)

    async def on_click(self, event: events.Click) -> None:
        if binding := next((binding for end, binding in self._places if event.x - 1 < end), None):
            await self.app.run_action(binding.action, self.screen.active_bindings[binding.key].node)
