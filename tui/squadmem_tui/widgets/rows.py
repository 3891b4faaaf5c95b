"""A list with a cursor, which filters as you type."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from squadmem.text import fold
from squadmem_tui import theme
from squadmem_tui.widgets.lines import Lines
from squadmem_tui.widgets.spans import inline, spans

T = TypeVar("T")


class Rows(Lines, Generic[T]):
    BINDINGS = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home", "move(-9999999)", show=False),
        Binding("end", "move(9999999)", show=False),
        Binding("enter", "choose", "Open", show=False),
        Binding("f", "filter", "Filter", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The cursor is on another row, or the row changed under it."""

        control: "Rows[Any]" = None  # type: ignore[assignment]

    @dataclass
    class Chosen(Message):
        control: "Rows[Any]" = None  # type: ignore[assignment]

    def __init__(
        self,
        draw: Callable[[T], Text | list[Text]],
        key: Callable[[T], Hashable],
        *,
        id: str,
        empty: str = "",
        tall: int = 1,
        one_click: bool = False,
        classes: str = "pane",
    ) -> None:
        """`key` tells which row is which when the items are replaced. Each row is `tall` lines."""
        super().__init__(id=id, classes=classes)
        self.draw, self.key, self.empty, self.tall, self.one_click = draw, key, empty, tall, one_click
        self.items: Sequence[T] = ()
        self.cursor = 0
        self.filter: str | None = None
        self.heads: Text | None = None  # Of its columns, which stay above the rows. Set them before `show`.
        self._typing = False
        self._all: Sequence[T] = ()
        self._words: list[str] | None = None

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    @property
    def _above(self) -> int:
        return 0 if self.heads is None else 1

    @property
    def _room(self) -> int:
        """The lines that rows can be shown on."""
        return max(0, self.size.height - self._above)

    def show(self, items: Sequence[T], keep: bool = True) -> None:
        """Replace the rows. With `keep`, the cursor stays on its row and that row stays where it is."""
        self._all, self._words = items, None
        if not keep:
            self._set_filter(None)
        self._apply(keep)

    def _apply(self, keep: bool) -> None:
        was, line = self.current, self.cursor * self.tall - self.scroll_offset.y
        self.items = self._filtered(self.filter) if self.filter else self._all
        found = self._find(self.key(was)) if keep and was is not None else None
        if found is not None:
            self.cursor = found
        else:
            self.cursor = max(0, min(self.cursor, len(self.items) - 1)) if keep else 0
        self.set_length(len(self.items) * self.tall + self._above)
        self.refresh()
        # At the top of the list, rows that arrive above the cursor come into view.
        at_top = not self.scroll_offset.y and (self.cursor + 1) * self.tall <= self._room
        self._scroll(self.cursor * self.tall - line if keep and not at_top else 0)
        self.post_message(self.Moved(self))

    def _filtered(self, text: str) -> list[T]:
        if self._words is None:
            self._words = [fold(" ".join(line.plain for line in self._lines(item))) for item in self._all]
        wanted, rows = fold(text).split(), zip(self._all, self._words, strict=True)
        return [item for item, words in rows if all(word in words for word in wanted)]

    def _scroll(self, y: int) -> None:
        self.scroll_target_y = self.scroll_y = max(0, min(y, self.virtual_size.height - self.size.height))

    def _find(self, key: Hashable) -> int | None:
        return next((n for n, item in enumerate(self.items) if self.key(item) == key), None)

    def select(self, key: Hashable) -> bool:
        if self._find(key) is None and self.filter:
            self._set_filter(None)
            self._apply(True)
        found = self._find(key)
        if found is not None:
            self.action_move(found - self.cursor)
        return found is not None

    def action_move(self, rows: int) -> None:
        before, self.cursor = self.cursor, max(0, min(self.cursor + rows, len(self.items) - 1))
        self.on_resize()
        if self.cursor != before:
            for row in (before, self.cursor):
                self.refresh_lines(row * self.tall + self._above, self.tall)
            self.post_message(self.Moved(self))

    def on_resize(self) -> None:
        if self._room:
            top = self.cursor * self.tall
            self._scroll(min(top, max(self.scroll_offset.y, top + self.tall - self._room)))

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self._room // self.tall))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen(self))

    def action_filter(self) -> None:
        self._set_filter(self.filter or "", typing=True)

    def _set_filter(self, text: str | None, typing: bool = False) -> None:
        if (text, typing) != (self.filter, self._typing):
            self.filter, self._typing = text, typing
            cursor = "▏" if typing else ""
            self.border_subtitle = Content("" if text is None else f"filter: {text}{cursor} · esc clears")

    def on_key(self, event: events.Key) -> None:
        if self.filter is not None and event.key == "escape":
            self._set_filter(None)
        elif self._typing and event.key == "enter":
            self._set_filter(self.filter or None)
        elif self._typing and (event.is_printable or event.key == "backspace"):
            text = self.filter or ""
            self._set_filter(text + (event.character or "") if event.is_printable else text[:-1], typing=True)
        else:
            return
        event.stop()
        self._apply(True)
        self.on_resize()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self._set_filter(self.filter or None)
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y < self._above:
            return
        if (row := (offset.y - self._above + self.scroll_offset.y) // self.tall) < len(self.items):
            self.action_move(row - self.cursor)
            if self.one_click or event.chain == 2:
                self.action_choose()

    def _lines(self, item: T) -> list[Text]:
        drawn = self.draw(item)
        return [drawn] if isinstance(drawn, Text) else drawn

    def render_line(self, y: int) -> Strip:
        console, width, style = theme.console(self.app), self.scrollable_content_region.width, self.ground
        row, part = divmod(y - self._above + self.scroll_offset.y, self.tall)
        if not self.items:
            said = inline("Nothing matches the filter." if self._all else self.empty, "muted")
            line = spans(" ", *said.wrap(console, max(1, width - 2))[y : y + 1])
        elif self.heads and not y:
            line = spans(" ", _spread(self.heads, width - 2))
        elif row < len(self.items):
            text = _spread(self._lines(self.items[row])[part], width - 2)
            active = self.has_focus or not self.can_focus
            line = spans(("▌" if row == self.cursor else " ", "primary" if active else "faint"), text)
            if row == self.cursor:
                style += console.get_style("cursor" if active else "resting")
        else:
            return Strip.blank(width, style)
        line.plain = line.plain.replace("\n", " ")
        return Strip(line.render(console)).apply_style(style).adjust_cell_length(width, style)


def _spread(text: Text, width: int) -> Text:
    """What follows `RIGHT` goes to the right edge, and what is before it gives way."""
    left, *right = text.split("\t") or [Text()]
    edge = spans(" ", *right) if right else Text()
    left.truncate(max(1, width - edge.cell_len), overflow="ellipsis", pad=True)
    return spans(left, edge)
