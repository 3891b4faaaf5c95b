"""Colours by role, so that every theme works."""

from dataclasses import replace
from functools import cache
from typing import Any

from rich.console import Console
from rich.style import Style
from rich.theme import Theme as RichTheme
from textual.app import App
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

STAGE_MARKS = ("●", "◐", "○", "▪")
STAGE_ROLES = ("good", "primary", "warning", "muted")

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
# For NO_COLOR: the terminal's own ink on its own paper.
PLAIN = replace(
    BUILTIN_THEMES["ansi-dark"],
    name="plain",
    variables=BUILTIN_THEMES["ansi-dark"].variables | {"input-cursor-text-style": "reverse"},
)
_PLAIN_ROLES = {
    "muted": "dim", "faint": "dim", "title": "bold", "heading": "bold", "key": "bold", "warning": "bold",
    "link": "underline", "match": "bold underline", "done": "strike", "changed": "reverse",
    "cursor": "reverse",
    **dict.fromkeys(("primary", "secondary", "code", "error", "good", "resting"), "none"),
}  # fmt: skip
_MARKDOWN = {
    "h1": "heading", "h2": "heading", "h3": "title", "h4": "title", "h5": "title", "h6": "title",
    "code": "code", "item.bullet": "primary", "item.number": "primary", "block_quote": "muted", "hr": "faint",
    "link": "link", "link_url": "link", "table.border": "faint", "table.header": "title",
}  # fmt: skip


def console(app: App[Any]) -> Console:
    """A console in which each role is a style of the current theme."""
    theme = app.current_theme
    if theme.ansi:
        return _plain_console()
    colours = (theme.primary, theme.secondary, theme.accent, theme.warning, theme.error, theme.success)
    ground = (app.theme_variables[name] for name in ("foreground", "background"))
    return _console(theme.dark, *ground, *(colour or theme.primary for colour in colours))


@cache
def _plain_console() -> Console:
    return _console_of({role: Style.parse(look) for role, look in _PLAIN_ROLES.items()})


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
        "done": Style(color=paper.blend(ink, 0.62).rich_color, strike=True),
        "changed": Style(bgcolor=paper.blend(ink, 0.2).rich_color, bold=True),
        "cursor": Style(bgcolor=paper.blend(primary, 0.24).rich_color, bold=True),
        "resting": Style(bgcolor=paper.blend(ink, 0.08).rich_color),
    }
    return _console_of(roles)


def _console_of(roles: dict[str, Style]) -> Console:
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
