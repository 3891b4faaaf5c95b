"""What the panes show for one place in the tree. It touches no widget, so a thread can build it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from squadmem.model import Memory
from squadmem_tui.shell.places import Place
from squadmem_tui.widgets.spans import Span, inline, labelled, spans

Facts = list[tuple[Span, Span]]  # Each value with its label.


class Listed(NamedTuple):
    memory: Memory
    label: Text | None = None  # Drawn instead of its date and title.
    loaded: bool = True  # Else the memory has no body yet.
    about: str = ""  # Markdown to show in place of the memory's own.
    owner: str = ""  # The Squad that it is inherited from.


class Tab(NamedTuple):
    name: str
    items: Sequence[Listed]
    empty: str

    def counted(self) -> str:
        inherited = sum(bool(item.owner) for item in self.items)
        own = f"{self.name} {len(self.items) - inherited:,}"
        return f"{own}+{inherited:,}" if inherited else own


class Contents(NamedTuple):
    place: Place
    tabs: Sequence[Tab]
    title: str = ""  # Of the top pane, which is hidden without one.
    facts: Facts = []
    top: Memory | None = None  # The file behind the top pane.
    gotchas: Tab | None = None
    remark: str = ""
    successors: Mapping[str, str] = {}
    is_an_overview: bool = False

    def top_content(self) -> list[RenderableType]:
        if any(label for label, _ in self.facts):
            return [labelled(self.facts)]
        return [spans(*(value for _, value in self.facts))]


def under(label: Span, values: Iterable[str], mark: Span = ("• ", "muted")) -> Facts:
    """A list, with its label beside the first item."""
    return [("" if n else label, spans(mark, inline(value))) for n, value in enumerate(values)]


def dated(memory: Memory) -> Span:
    return f"{memory.date or 'undated'!s:11}", "muted"
