"""What lists and pages share: scrolling lines, with as little layout and styling work as possible."""

from rich.style import Style
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget


class Lines(ScrollView, can_focus=True, inherit_bindings=False):
    """Without the stock bindings, which would hide the screen's own left and right from its key bar."""

    ground = Style()  # The widget's own style, which is slow to work out for every line.

    def set_length(self, lines: int) -> None:
        """Setting `virtual_size` lays the screen out again, which only a pane of automatic height needs."""
        if lines != self.virtual_size.height:
            if self.styles.is_auto_height:
                self.virtual_size = Size(0, lines)
            else:
                self.set_reactive(Widget.virtual_size, Size(0, lines))
                self.vertical_scrollbar.window_virtual_size = lines
                self.scroll_y = self.validate_scroll_y(self.scroll_y)

    def render_lines(self, crop: Region) -> list[Strip]:
        self.ground = self.rich_style
        return super().render_lines(crop)
