"""Panes' titles, which may hold users' text and so are never markup."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from squadmem.text import one_line, printable


def set_title(pane: Widget, title: str, subtitle: str | None = None) -> None:
    """Setting a title repaints the whole pane, so one that is right already is left alone."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        if text is not None and getattr(pane, name) != (content := Content(printable(one_line(text)))).markup:
            setattr(pane, name, content)


def set_tabs(pane: Widget, lead: str, tabs: Sequence[tuple[str, str]], active: int) -> None:
    """A title of tabs, each with the screen's action that a click runs. The active one is in brackets."""
    parts: list[Content | str] = [lead]
    for n, (name, action) in enumerate(tabs):
        label = printable(f"[{name}]" if n == active and len(tabs) > 1 else name)
        if n:
            parts.append(" · ")
        parts.append(Content.styled(label, "" if n == active else f"not bold @click=screen.{action}"))
    pane.border_title = Content.assemble(*parts)
