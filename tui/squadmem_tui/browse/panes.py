"""The panes beside the tree: a place's STATE, its two lists, and the selected entry in full."""

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Container, Vertical

from squadmem.model import Memory
from squadmem.store import Store
from squadmem_tui.browse.contents import Contents, Listed, dated
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import inline, spans
from squadmem_tui.widgets.titles import set_tabs, set_title

_MOST_REASONS = 4
_OCCASIONS = {"prompt": "a prompt about", "command": "the command", "file": "the file", "error": "the error"}


class Panes(Vertical):
    def __init__(self, store: Store, contents: Contents) -> None:
        super().__init__(id="place")
        self.store, self.contents = store, contents
        self.top, self.entry = Page(id="state"), Page(id="entry")
        self.ledger, self.gotchas = (
            Rows[Listed](self._draw, lambda item: item.memory.id, id=name) for name in ("ledger", "gotchas")
        )
        self.lists = Container(self.ledger, self.gotchas, id="lists")
        self.listed, self.tab = self.ledger, 0  # Whose entry is on show, and the ledger pane's tab.
        self.settled = False  # Markdown is slow to import, and the first frame does without it.

    def compose(self) -> ComposeResult:
        yield from (self.top, Container(self.lists, self.entry, id="below"))

    def show(self, contents: Contents) -> None:
        same, self.contents = contents.place.key == self.contents.place.key, contents
        self.set_class(not contents.title, "-no-state").set_class(not contents.gotchas, "-no-gotchas")
        self.set_class(contents.is_an_overview, "-overview")
        self.top.show(contents.top_content, contents.place.key)
        self._fit_top()
        set_title(self.top, f"2 {contents.title}")
        self.gotchas.empty = contents.gotchas.empty if contents.gotchas else ""
        self.gotchas.show(contents.gotchas.items if contents.gotchas else (), same)
        self.show_tab(self.tab if self.tab < len(contents.tabs) else 0, same)
        self._list(self.listed if contents.gotchas else self.ledger)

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
        self.tab, self.ledger.empty = tab, self.contents.tabs[tab].empty
        self.ledger.show(self.contents.tabs[tab].items, keep)
        self._show_titles()

    def _show_titles(self) -> None:
        tabs = [
            (tab.counted() if n == self.tab else tab.name, f"tab({n})")
            for n, tab in enumerate(self.contents.tabs)
        ]
        gotchas = [(f"4 {tab.counted()}", "pane(4)")] if (tab := self.contents.gotchas) else []
        if self.screen.has_class(
            "-narrow"
        ):  # The two lists take turns, so each one's title leads to the other.
            set_tabs(self.ledger, "3 ", tabs + gotchas, self.tab)
            set_tabs(self.gotchas, "3 ", tabs + gotchas, len(tabs))
        else:
            set_tabs(self.ledger, "3 ", tabs, self.tab)
            set_tabs(self.gotchas, "", gotchas, 0)

    def _draw(self, item: Listed) -> Text:
        if item.label:
            return item.label
        memory = item.memory
        date = "" if memory.kind == "gotcha" else dated(memory)
        if item.owner:
            date = f"↑ {item.owner.rpartition('/')[2]}: ", "secondary"
        if why := "superseded" if memory.id in self.contents.successors else memory.retired:
            return spans(date, (f"↳ {why}: ", "warning"), inline(memory.title[:300], "muted"))
        return spans(date, ("pinned · " if memory.pinned else "", "secondary"), inline(memory.title[:300]))

    def _list(self, rows: Rows[Listed]) -> None:
        self.listed = rows
        self.lists.set_class(rows is self.gotchas, "-gotchas")
        self.show_entry()

    def enter(self, rows: Rows[Listed]) -> None:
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
            return self.store.browse.file(item.memory.path)
        return item.memory if item else None

    @on(Rows.Moved)
    def show_entry(self) -> None:
        if not self.settled:
            return
        item = self.listed.current
        if item and item.about:
            self.entry.show_markdown(item.about, item.memory.id)
            set_title(self.entry, f"5 {item.memory.title}", "enter goes there")
        elif memory := self.selected:
            self.entry.show_markdown(
                self._warning(memory) + memory.markdown() + self._offers(memory), memory.id
            )
            place = f"{memory.path.rpartition('/')[2]}:{memory.line}"
            owner = item and item.owner and f"inherited from {item.owner}"
            remarks = (owner, "pinned" if memory.pinned else "", memory.by and f"by {memory.by}", place)
            set_title(self.entry, f"5 {memory.kind.capitalize()}", " · ".join(filter(None, remarks)))
        else:
            set_title(self.entry, "5 Entry", "")
            self.entry.say("The entry that you select shows here.")

    def _offers(self, memory: Memory) -> str:
        if not (offers := self.store.recall.offers_of(memory)):
            return ""
        reasons = [
            f"{_OCCASIONS.get(one.occasion, '')} `{one.matched.replace('`', '')}` ({one.times})"
            for one in offers[:_MOST_REASONS]
        ]
        total = sum(one.times for one in offers)
        times = "once" if total == 1 else f"{total:,} times"
        ending = ", …" if offers[_MOST_REASONS:] else "."
        return f"\n\n> Offered to agents {times}: {', '.join(reasons)}{ending}"

    def _warning(self, memory: Memory) -> str:
        if newer := self.contents.successors.get(memory.id):
            return f"> Superseded by `{newer.rpartition('#')[2]}`. Press `g` to go there.\n\n"
        if memory.retired:
            return f"> It is {memory.retired}.\n\n"
        if memory.kind == "note" and self.store.browse.is_shortened(memory):
            return "> Shortened by decay. Press `v` for its full text.\n\n"
        return ""

    def reveal(self, memory: Memory) -> bool:
        """Put the focus on a memory, if one of the panes has it."""
        for n, tab in enumerate(self.contents.tabs):
            if any(item.memory.id == memory.id for item in tab.items):
                self.show_tab(n, n == self.tab)
        for rows in (self.ledger, self.gotchas):
            if rows.select(memory.id):
                self.enter(rows)
                return True
        if self.contents.top and memory.path == self.contents.top.path:
            self.top.focus()
            return True
        return False
