"""The panes beside the tree: a place's STATE, its two lists, and the selected entry in full."""

from collections.abc import Mapping

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from squadmem.model import Memory
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem_tui import paint
from squadmem_tui.views import Item, View
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_tabs, set_title


class Panes(Vertical):
    def __init__(self, workspace: Workspace, view: View) -> None:
        super().__init__(id="place")
        self.workspace, self.view = workspace, view
        self.top, self.entry = Page(id="state"), Page(id="entry")
        self.ledger, self.gotchas = (
            Rows[Item](self._draw, lambda item: item.memory.id, id=name) for name in ("ledger", "gotchas")
        )
        self.lists = Container(self.ledger, self.gotchas, id="lists")
        self.listed, self.tab = self.ledger, 0  # Whose entry is on show, and the ledger pane's tab.
        self.superseded: Mapping[str, str] = {}  # From the index, so across Times too.
        self.settled = False  # Markdown is slow to import, and the first frame does without it.

    def compose(self) -> ComposeResult:
        yield from (self.top, Container(self.lists, self.entry, id="below"))

    def show(self, view: View) -> None:
        same, self.view = view.place.key == self.view.place.key, view
        self.set_class(not view.title, "-no-state").set_class(not view.gotchas, "-no-gotchas")
        self.top.show(view.top_content, view.place.key)
        self._fit_top()
        set_title(self.top, f"2 {view.title}")
        self.gotchas.empty = view.gotchas.empty if view.gotchas else ""
        self.gotchas.show(view.gotchas.items if view.gotchas else (), same)
        self.show_tab(self.tab if self.tab < len(view.tabs) else 0, same)
        self._list(self.listed if view.gotchas else self.ledger)

    def _fit_top(self) -> None:
        """The pane grows to its text but keeps spare lines, so the lists hold still from Squad to Squad."""
        needed, shown = self.top.virtual_size.height, self.top.size.height
        if not shown:
            self.top.styles.height = "auto"
        elif self.top.styles.is_auto_height or not needed <= shown <= needed + 4:
            self.top.styles.height = max(needed, shown if shown <= needed + 4 else 0) + 2

    def on_resize(self) -> None:
        self.top.styles.height = "auto"
        self._show_titles()

    def show_tab(self, tab: int, keep: bool = False) -> None:
        self.tab, self.ledger.empty = tab, self.view.tabs[tab].empty
        self.ledger.show(self.view.tabs[tab].items, keep)
        self._show_titles()

    def _show_titles(self) -> None:
        tabs = [
            (f"{tab.name} {len(tab.items):,}" if n == self.tab else tab.name, f"tab({n})")
            for n, tab in enumerate(self.view.tabs)
        ]
        gotchas = [(f"4 Gotchas {len(self.view.gotchas.items):,}", "pane(4)")] if self.view.gotchas else []
        # Where the two lists take turns, each one's title leads to the other.
        narrow = self.screen.has_class("-narrow")
        set_tabs(self.ledger, "3 ", tabs + gotchas * narrow, self.tab)
        set_tabs(self.gotchas, "3 " * narrow, tabs * narrow + gotchas, len(tabs) * narrow)

    def successor(self, memory: Memory) -> str | None:
        return self.view.successors.get(memory.id) or self.superseded.get(memory.id)

    def _draw(self, item: Item) -> Text:
        memory, replaced = item.memory, self.successor(item.memory)
        date = f"{memory.date or 'undated'!s:11}" if memory.kind != "gotcha" else ""
        title = paint.inline(memory.title[:300], "muted" if replaced else "")
        return item.label or paint.spans(
            (date, "muted"), ("↳ superseded: " if replaced else "", "warning"), title
        )

    def _list(self, rows: Rows[Item]) -> None:
        self.listed = rows
        self.lists.set_class(rows is self.gotchas, "-gotchas")
        self.show_entry()

    def enter(self, rows: Rows[Item]) -> None:
        self._list(rows)
        self.screen.set_focus(rows)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for rows in (self.ledger, self.gotchas):
            if event.widget is rows and rows is not self.listed:
                self._list(rows)

    @property
    def selected(self) -> Memory | None:
        item = self.listed.current
        if item and not item.loaded:
            return next(iter(Reader(self.workspace).memories([item.memory.path])), item.memory)
        return item.memory if item else None

    @on(Rows.Moved)
    def show_entry(self) -> None:
        if not self.settled:
            return
        if memory := self.selected:
            newer = self.successor(memory)
            mark = f"> Superseded by `{newer.partition('#')[2]}`. Press `g` to go there.\n\n" if newer else ""
            if memory.path.startswith("knowledge/") and Reader(self.workspace).original(memory):
                mark = "> Shortened by decay. Press `v` for its full text.\n\n"
            self.entry.show_markdown(mark + memory.markdown(), memory.id)
            set_title(
                self.entry, f"5 {memory.kind.capitalize()}", f"{memory.path.rpartition('/')[2]}:{memory.line}"
            )
        else:
            set_title(self.entry, "5 Entry", "")
            self.entry.say("The entry that you select shows here.")

    def reveal(self, memory: Memory) -> bool:
        """Put the focus on a memory, if one of the panes has it."""
        for n, tab in enumerate(self.view.tabs):
            if any(item.memory.id == memory.id for item in tab.items):
                self.show_tab(n, n == self.tab)
        for rows in (self.ledger, self.gotchas):
            if rows.select(memory.id):
                self.enter(rows)
                return True
        if self.view.top and memory.path == self.view.top.path:
            self.top.focus()
            return True
        return False
