"""Scrolling text. It renders the first screenful at once, and the rest only as it is scrolled to."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from rich.console import RenderableType
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from squadmem_tui import theme
from squadmem_tui.widgets.diff import diff_lines
from squadmem_tui.widgets.lines import Lines
from squadmem_tui.widgets.spans import inline

Content = Callable[[], Iterable[RenderableType]]
_AHEAD = 60
_FURTHEST_SOUGHT = 100


class Page(Lines):
    BINDINGS = [
        Binding("down,j", "lines(1)", "Scroll down", show=False),
        Binding("up,k", "lines(-1)", "Scroll up", show=False),
        Binding("pagedown,space", "page_down", show=False),
        Binding("pageup", "page_up", show=False),
        Binding("home", "lines(-9999999)", show=False),
        Binding("end", "lines(9999999)", show=False),
    ]

    @dataclass
    class LinkClicked(Message):
        target: str

    def __init__(self, *, id: str, classes: str = "pane", widest: int = 120) -> None:
        """Lines of text that are wider are hard to read."""
        super().__init__(id=id, classes=classes)
        self._widest = widest
        self.source = ""  # The Markdown or diff on show.
        self._content: Content = tuple
        self._subject: Hashable = None
        self._rest: Iterator[RenderableType] = iter(())
        self._strips: list[Strip] = []
        self._drawn_for: object = None

    def show(self, content: Content, subject: Hashable = None, source: str = "") -> None:
        """The scroll position stays while the subject does."""
        if subject != self._subject:
            self.scroll_target_y = self.scroll_y = 0
        elif source and source == self.source:
            return
        self._content, self._subject, self.source, self._drawn_for = content, subject, source, None
        self._draw()

    def show_markdown(self, source: str, subject: Hashable = None) -> None:
        from squadmem_tui.widgets.markdown import chunks

        self.show(lambda: chunks(source), subject, source)

    def show_diff(self, diff: str, subject: Hashable = None, titles: Mapping[str, str] = {}) -> None:
        self.show(lambda: diff_lines(diff, titles), subject, diff)

    def bring_into_view(self, is_wanted: Callable[[Strip], bool]) -> None:
        """The first such line, if it is among the first hundred or so. The page stays if one is in view."""
        top, height = self.scroll_offset.y, self.scrollable_content_region.height
        if not any(map(is_wanted, self._strips[top : top + height])):
            self._draw(until=_FURTHEST_SOUGHT)
            line = next((n for n, strip in enumerate(self._strips) if is_wanted(strip)), None)
            if line is not None:
                self.scroll_target_y = self.scroll_y = max(0, line - height // 3)

    def say(self, message: str, role: str = "muted") -> None:
        self.show(lambda: [inline(message, role)], message)

    def _draw(self, width: int | None = None, until: int = 0) -> None:
        # One column is always left for the scrollbar, so that its coming and going rewraps nothing.
        width, console = min(self._widest, (width or self.content_region.width) - 1), theme.console(self.app)
        if width < 2:
            return
        if self._drawn_for != (width, console):
            self._drawn_for, self._strips, self._rest = (width, console), [], iter(self._content())
        until = max(until, self.scroll_offset.y) + self.size.height + _AHEAD
        while len(self._strips) < until and (block := next(self._rest, None)) is not None:
            lines = console.render_lines(block, console.options.update(width=width, height=None), pad=False)
            self._strips += [Strip(map(_inert, line)) for line in lines or [[]]]
            if not self._strips[0].cell_length:  # Rich starts a list or a quote with a blank line.
                del self._strips[0]
        self.set_length(len(self._strips))
        self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._draw(width)
        return min(len(self._strips), viewport.height * 3 // 5)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        self._draw()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if new_value > old_value:
            self._draw()

    def action_lines(self, count: int) -> None:
        self._draw(until=self.scroll_offset.y + min(count, 3000))
        self.scroll_to(y=self.scroll_offset.y + count, animate=False, immediate=True)

    def on_click(self, event: events.Click) -> None:
        if target := event.style.meta.get("target"):
            self.post_message(self.LinkClicked(target))

    def render_line(self, y: int) -> Strip:
        line, width, style = y + self.scroll_offset.y, self.size.width, self.ground
        if line >= len(self._strips):
            return Strip.blank(width, style)
        return self._strips[line].apply_style(style).adjust_cell_length(width, style)


def _inert(segment: Segment) -> Segment:
    """A link is ours to follow on a click. The terminal never sees its address."""
    style = segment.style
    if style and style.link:
        return Segment(segment.text, style.update_link(None) + Style.from_meta({"target": style.link}))
    return segment
