"""Colours by role, and the one way in which users' text gets to the screen: as inert, styled spans."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.style import Style
from rich.table import Table
from rich.text import Text
from rich.theme import Theme as RichTheme
from textual.app import App
from textual.color import Color
from textual.theme import Theme

from squadmem.text import printable, stretches

Span = str | tuple[str, str] | Text
RIGHT = Text("\t")  # What follows it in a row stands at the right edge.
STAGE_MARKS = ("●", "◐", "○", "▪")
STAGE_ROLES = ("good", "primary", "warning", "muted")
STAGE_NAMES = ("full", "summary", "one-liner", "archived")

THEMES = (
    Theme(
        "squadmem",
        primary="#7aa2f7",
        secondary="#bb9af7",
        accent="#5fd7c3",
        warning="#e0af68",
        error="#f7768e",
        success="#9ece6a",
        foreground="#d3d9ee",
        background="#14161f",
        surface="#1c1f2b",
        panel="#272b3b",
    ),
    Theme(
        "squadmem-light",
        primary="#2f5bb7",
        secondary="#7847bd",
        accent="#0b7a6d",
        warning="#95600a",
        error="#c02b48",
        success="#3f7318",
        foreground="#262a38",
        background="#fafaf7",
        surface="#efefea",
        panel="#e2e3df",
        dark=False,
    ),
)
_MARKDOWN = {
    "h1": "heading", "h2": "heading", "h3": "title", "h4": "title", "h5": "title", "h6": "title",
    "code": "code", "item.bullet": "primary", "item.number": "primary", "block_quote": "muted", "hr": "faint",
    "link": "link", "link_url": "link", "table.border": "faint", "table.header": "title",
}  # fmt: skip


def console(app: App[Any]) -> Console:
    """A console in which each role is a style of the current theme."""
    theme = app.current_theme
    colours = (theme.primary, theme.secondary, theme.accent, theme.warning, theme.error, theme.success)
    ground = (app.theme_variables[name] for name in ("foreground", "background"))
    return _console(theme.dark, *ground, *(colour or theme.primary for colour in colours))


@cache
def _console(dark: bool, *colours: str) -> Console:
    ink, paper, primary, secondary, accent, warning, error, good = map(Color.parse, colours)

    def on_paper(colour: Color, **look: Any) -> Style:
        """Some themes' colours are meant as fills, and are too close to the background for text."""
        weak = abs(colour.brightness - paper.brightness) < 0.35
        return Style(color=(colour.blend(ink, 0.45) if weak else colour).rich_color, **look)

    roles = {
        "muted": Style(color=paper.blend(ink, 0.62 if dark else 0.7).rich_color),
        "faint": Style(color=paper.blend(ink, 0.28).rich_color),
        "title": Style(bold=True),
        "heading": on_paper(primary, bold=True),
        "primary": on_paper(primary),
        "secondary": on_paper(secondary),
        "code": on_paper(accent),
        "key": on_paper(accent, bold=True),
        "link": on_paper(primary, underline=True),
        "match": on_paper(warning, bold=True, underline=True),
        "warning": on_paper(warning),
        "error": on_paper(error),
        "good": on_paper(good),
        "cursor": Style(bgcolor=paper.blend(primary, 0.24).rich_color, bold=True),
        "resting": Style(bgcolor=paper.blend(ink, 0.08).rich_color),
    }
    roles |= {f"markdown.{name}": roles[role] for name, role in _MARKDOWN.items()}
    return Console(
        theme=RichTheme(roles),
        color_system="truecolor",
        markup=False,
        emoji=False,
        highlight=False,
        legacy_windows=False,
        safe_box=False,
    )


def spans(*parts: Span) -> Text:
    text = Text()
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        else:
            content, role = (part, "") if isinstance(part, str) else part
            text.append(printable(content).replace("\t", "    "), role or None)
    return text


def inline(source: str, role: str = "") -> Text:
    """Text with its `code` and **bold** shown as such."""
    pieces = re.split(r"(`[^`\n]{1,200}`|\*\*[^*\n]{1,200}\*\*)", source[:5000])
    return spans(
        *(
            (p, role) if n % 2 == 0 else (p[1:-1], "code") if p[0] == "`" else (p[2:-2], "title")
            for n, p in enumerate(pieces)
        )
    )


def marked(source: str, marks: Iterable[tuple[int, int]], role: str = "") -> Text:
    return spans(*((piece, "match" if hit else role) for piece, hit in stretches(source, marks)))


def bar(done: int, total: int, width: int) -> Text:
    filled = width * done // total if total else 0
    return spans(("━" * filled, "good"), ("┄" * (width - filled), "faint"))


def labelled(rows: Iterable[tuple[Span, Span]]) -> Table:
    """Labels down the left, each with a value that wraps beside it."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="muted", no_wrap=True)
    table.add_column(overflow="fold")
    for label, value in rows:
        table.add_row(spans(label), spans(value))
    return table


class _Clipped(NamedTuple):
    """Text that takes one row however long it is."""

    text: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.truncate(options.max_width, overflow="ellipsis")
        yield self.text


def diff_lines(diff: str) -> Iterator[RenderableType]:
    """A unified diff with each file under its name, and without its blank lines."""
    lines, files = diff.removesuffix("\n").split("\n"), 0
    for n, line in enumerate(lines):
        if line.startswith("--- ") and lines[n + 1 : n + 2] and lines[n + 1].startswith("+++ "):
            old, new = line[4:].removeprefix("a/"), lines[n + 1][4:].removeprefix("b/")
            remark = " (new)" if old == "/dev/null" else " (removed)" if new == "/dev/null" else ""
            yield spans(
                "\n" * bool(files), (old if new == "/dev/null" else new, "heading"), (remark, "muted")
            )
            files += 1
        elif line.startswith("@@"):
            if not lines[n - 1].startswith("+++ "):
                yield spans((" ⋮", "muted"))
        elif (
            line[:1] in ("+", "-", " ")
            and line[1:].strip()
            and not (line.startswith("+++ ") and lines[n - 1].startswith("--- "))
        ):
            text = spans((line[:5000], {"+": "good", "-": "error"}.get(line[0], "muted")))
            yield text if line[0] != " " else _Clipped(text)
