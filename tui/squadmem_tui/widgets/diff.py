"""Drawing a unified diff."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from squadmem_tui.widgets.spans import spans

_ROLES = {"+": "good", "-": "error"}


class _Clipped(NamedTuple):
    """Text that takes one row however long it is."""

    text: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.truncate(options.max_width, overflow="ellipsis")
        yield self.text


def diff_lines(diff: str) -> Iterator[RenderableType]:
    """Each file under its name, and without its blank lines."""
    _, *parts = re.split(r"^--- (.*)\n\+\+\+ (.*)$", diff, flags=re.MULTILINE)
    for at in range(0, len(parts), 3):
        old, new, body = parts[at : at + 3]
        if at:
            yield Text()
        yield _name(old.removeprefix("a/"), new.removeprefix("b/"))
        yield from _hunks(body.strip("\n").split("\n"))


def _name(old: str, new: str) -> Text:
    if old == "/dev/null":
        return spans((new, "heading"), (" (new)", "muted"))
    if new == "/dev/null":
        return spans((old, "heading"), (" (removed)", "muted"))
    return spans((new, "heading"))


def _hunks(lines: list[str]) -> Iterator[RenderableType]:
    for n, line in enumerate(lines):
        if line.startswith("@@") and n:
            yield spans((" ⋮", "muted"))
        elif line.startswith(" ") and line.strip():
            yield _Clipped(spans((line[:5000], "muted")))
        elif line[:1] in _ROLES and line[1:].strip():
            yield spans((line[:5000], _ROLES[line[0]]))
