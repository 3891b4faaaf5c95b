"""A form's fields. Each has its value as text, which is how drafts keep it."""

import re
from collections.abc import Iterable, Sequence

from rich.text import Text
from textual import events
from textual.content import Content
from textual.geometry import Offset
from textual.strip import Strip
from textual.widgets import Checkbox, Select, TextArea

from squadmem.text import one_line, printable, slug
from squadmem_tui import theme
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title

_BULLET = r"^[-*•] +"
_TYPED_TICK = r"(?:\[[xX]\]|[✓✔✅]) "
_MOST_FOLDED = 1000  # Characters that a folded field looks at.


class TextField(TextArea):
    """A text area even for one line, since an input would drop all but the first line of a paste.

    Folded, it has no box, and shows its label beside the start of its text.
    """

    def __init__(self, key: str, label: str, hint: str = "", one_line: bool = False) -> None:
        super().__init__(
            placeholder=Content(printable(hint)),
            highlight_cursor_line=False,
            id=key.replace(".", "-"),
            classes="field -one-line" if one_line else "field",
        )
        self.key, self.label, self.hint, self.one_line = key, label, hint, one_line
        self.cursor_blink = False
        self._folded: list[Text] = []
        self._drawn_folded = False
        set_title(self, label)

    def fill(self, text: str) -> None:
        if text != self.text:
            self.load_text(text)
            self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if self.one_line and event.key == "enter":
            event.prevent_default()
            self.screen.focus_next()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._drawn_folded:  # The click opens it. The text under the pointer is about to move.
            event.prevent_default()

    def on_resize(self) -> None:
        if not self._folded:
            self.call_later(self.scroll_cursor_visible)

    def summary(self) -> list[Text]:
        """Its paragraphs or items, each on one line."""
        return [spans(one_line(line)) for line in self.text[:_MOST_FOLDED].split("\n") if line.strip()]

    def fold(self, rows: list[Text]) -> None:
        """With no rows, it is open."""
        if rows != self._folded:
            self._folded = rows
            self.set_class(bool(rows), "-folded")
            self.styles.height = len(rows) or None
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width, self._drawn_folded = self.size.width, bool(self._folded)
        if self._folded:
            row = self._folded[y] if y < len(self._folded) else Text()
            return self._strip(row).adjust_cell_length(width, self.rich_style)
        if self.wrap_width < 1:  # Textual cannot wrap a hint to no width.
            return Strip.blank(width, self.rich_style)
        return self._open_line(y)

    def _open_line(self, y: int) -> Strip:
        return super().render_line(y)

    def _strip(self, text: Text) -> Strip:
        return Strip(text.render(theme.console(self.app))).apply_style(self.rich_style)


class ListField(TextField):
    """An item a line, each with a bullet. Items can be ticked off."""

    def __init__(self, key: str, label: str, hint: str = "") -> None:
        super().__init__(key, label, hint)
        self.ticked: set[str] = set()
        self._items: tuple[str, ...] = ()  # Before the last key.

    def is_ticked(self, item: str) -> bool:
        return item in self.ticked or bool(re.match(_TYPED_TICK, item))

    def on_text_area_changed(self) -> None:
        """A tick stays on an item that is being reworded."""
        before, self._items = self._items, items_of(self.text)
        typed_in = self.item_at(self.cursor_location[0])
        if self.has_focus and len(before) == len(self._items):
            for old, new in zip(before, self._items, strict=True):
                if old in self.ticked and new == typed_in and old not in self._items:
                    self.ticked = self.ticked - {old} | {new}

    @property
    def gutter_width(self) -> int:
        return 2

    def _start_of_item(self, row: int) -> int:
        while row and not self.document[row][:1].strip():
            row -= 1
        return row

    def item_at(self, row: int) -> str:
        rest = "\n".join(self.document.lines[self._start_of_item(row) :])
        return next(iter(items_of(rest)), "") if self.document[row].strip() else ""

    def _bullet(self, item: str) -> Text:
        return spans(("✓ ", "good") if self.is_ticked(item) else ("• ", "muted"))

    def summary(self) -> list[Text]:
        return [
            spans(self._bullet(item), (one_line(item[:_MOST_FOLDED]), "done" if self.is_ticked(item) else ""))
            for item in items_of(self.text)
        ]

    def _open_line(self, y: int) -> Strip:
        line, at, gutter = super()._open_line(y), y + self.scroll_offset.y, Text("  ")
        if at < self.wrapped_document.height:
            row, column = self.wrapped_document.offset_to_location(Offset(0, at))
            item, is_new = self.item_at(row), not self.document[row] and row == self.cursor_location[0]
            has_its_own = re.match(_BULLET, self.document[row]) and not self.is_ticked(item)
            if not column and not has_its_own and (is_new or (item and row == self._start_of_item(row))):
                gutter = self._bullet(item)
            if self.is_ticked(item):
                words = len(line.text.rstrip())
                done = line.crop(0, words).apply_style(theme.console(self.app).get_style("done"))
                line = Strip.join([done, line.crop(words)])
        return Strip.join([self._strip(gutter), line]).adjust_cell_length(self.size.width, self.rich_style)


class YesNoField(Checkbox):
    def __init__(self, key: str, label: str) -> None:
        super().__init__(label, id=key, classes="field")
        self.key = key

    def render(self) -> Content:
        self.BUTTON_INNER = "X" if self.value else " "  # Textual tells the two apart by colour alone.
        return super().render()

    @property
    def text(self) -> str:
        return "yes" if self.value else ""

    def fill(self, text: str) -> None:
        self.value = slug(text) in ("y", "ye", "yes", "s", "sim")  # A draft may have it as it was typed.


class ChoiceField(Select[str]):
    """Its text is empty while it has the choice that it started with."""

    def __init__(self, key: str, label: str, choices: Sequence[str], first: str) -> None:
        options = [(choice, choice) for choice in choices]
        super().__init__(options, allow_blank=False, value=first, id=key, classes="field", compact=True)
        self.key, self._choices, self._first = key, choices, first
        set_title(self, label)

    @property
    def text(self) -> str:
        return "" if self.value == self._first else str(self.value)

    def fill(self, text: str) -> None:
        self.value = text.strip() if text.strip() in self._choices else self._first


Field = TextField | YesNoField | ChoiceField


def without_its_tick(item: str) -> str:
    return re.sub("^" + _TYPED_TICK, "", item)


def lines_of(items: Iterable[str]) -> str:
    """A list as a field shows it: one item a line, and its further lines indented."""
    return "\n".join(item.replace("\n", "\n  ") for item in items)


def items_of(text: str) -> tuple[str, ...]:
    items = (item for item in re.split(r"\n(?=\S)", text.strip()) if item.strip())
    return tuple(re.sub(_BULLET, "", item).replace("\n  ", "\n").strip() for item in items)
