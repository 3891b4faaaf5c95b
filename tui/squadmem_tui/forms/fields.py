"""A form's fields. Each has its value as text, which is how drafts keep it."""

import re
from collections.abc import Iterable, Sequence

from textual import events
from textual.content import Content
from textual.widgets import Checkbox, Select, TextArea

from squadmem.text import slug
from squadmem_tui.widgets.titles import set_title


class TextField(TextArea):
    """A text area even for one line, since an input would drop all but the first line of a paste."""

    def __init__(self, key: str, label: str, hint: str = "", one_line: bool = False) -> None:
        super().__init__(
            placeholder=hint, highlight_cursor_line=False, id=key.replace(".", "-"), classes="field"
        )
        self.key, self.label, self.one_line = key, label, one_line
        self.cursor_blink = False
        set_title(self, label)

    def fill(self, text: str) -> None:
        if text != self.text:
            self.load_text(text)
            self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if self.one_line and event.key == "enter":
            event.prevent_default()
            self.screen.focus_next()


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


def lines_of(items: Iterable[str]) -> str:
    """A list as a field shows it: one item a line, and its further lines indented."""
    return "\n".join(item.replace("\n", "\n  ") for item in items)


def items_of(text: str) -> tuple[str, ...]:
    items = (item for item in re.split(r"\n(?=\S)", text.strip()) if item.strip())
    return tuple(re.sub(r"^[-*•] +", "", item).replace("\n  ", "\n").strip() for item in items)
