"""The main screen: the tree, and beside it the selected place's STATE, ledgers and one entry in full."""

import contextlib
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Horizontal, Vertical
from textual.timer import Timer

from squadmem.errors import SquadmemError
from squadmem.model import Memory, Problem
from squadmem.search import catalogue, usage
from squadmem.sessions.overview import Glance, glances
from squadmem.workspace.reader import Reader
from squadmem.workspace.tree import Squad
from squadmem_tui import paint, views
from squadmem_tui.memory import ACTOR
from squadmem_tui.places import OVERVIEW, PLANS, Place, Tree, place_of, places
from squadmem_tui.screens.base import PlaceScreen, screen_class, set_tabs, set_title
from squadmem_tui.views import Item, View
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows

if TYPE_CHECKING:
    from squadmem.sync.exchange import Report


class BrowseScreen(PlaceScreen):
    AUTO_FOCUS = "#tree"
    BINDINGS = [
        Binding("c", "close", "Close session", tooltip="Record this Squad's session"),
        Binding("o", "brief", "Brief", tooltip="Read what an agent gets on opening this"),
        Binding("n", "new", "New", tooltip="Add a decision, gotcha, note, Squad or plan"),
        Binding("slash,ctrl+p", "palette", "Search", tooltip="Search memory, Squads and commands"),
        Binding("d", "go('decay')", "Decay", tooltip="Preview and apply decay"),
        Binding("u", "undo", "Undo", tooltip="Take back the last change"),
        Binding("h", "go('health')", "Health", tooltip="See how the memory is doing"),
        Binding("p", "go('plans')", "Plans", tooltip="Resume and checkpoint plans"),
        Binding("a", "go('activity')", "Activity", tooltip="See what changed, and who changed it"),
        Binding("1", "pane(1)", "Tree", show=False, tooltip="! problems, … left open, ? doubtful file"),
        Binding("2", "pane(2)", "STATE", show=False, tooltip="Go to the STATE pane"),
        Binding(
            "3", "pane(3)", "Decisions", show=False, tooltip="Go to the decisions; again for the journal"
        ),
        Binding("4", "pane(4)", "Gotchas", show=False, tooltip="Go to the gotchas"),
        Binding("5", "pane(5)", "Entry", show=False, tooltip="Go to the selected entry's text"),
        Binding(
            "right,l", "sideways(1)", "Unfold, next tab", show=False, tooltip="Unfold the tree, or switch tab"
        ),
        Binding(
            "left", "sideways(-1)", "Fold, previous tab", show=False, tooltip="Fold the tree, or switch tab"
        ),
        Binding("enter", "read", "Read in full", show=False, tooltip="Read this pane's text in full"),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the selected text"),
        Binding(
            "escape,backspace", "back", "Back", show=False, tooltip="Go back to where a link or search left"
        ),
    ]

    def __init__(self, squad: str | None) -> None:
        super().__init__()
        self._start = f"times/{squad}" if squad else None
        self.tree_rows = Rows[Place](
            lambda place: self.places.draw(place), lambda place: place.key, id="tree"
        )
        self.top, self.entry = Page(id="state"), Page(id="entry")
        self.ledger, self.gotchas = (
            Rows[Item](self._draw_item, lambda item: item.memory.id, id=name)
            for name in ("ledger", "gotchas")
        )
        self.listed, self.tab = self.ledger, 0  # Whose entry is on show, and the ledger pane's tab.
        self.successors: dict[str, str] = {}
        self._settled = False
        self._landing: Memory | None = None
        self._trail: list[tuple[str, Memory | None]] = []
        self._git = ""
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        yield Bar(id="header")
        with Horizontal():
            yield self.tree_rows
            with Vertical(id="place"):
                yield self.top
                with Container(id="below"):
                    with Container(id="lists"):
                        yield from (self.ledger, self.gotchas)
                    yield self.entry
        yield KeyBar()

    def on_mount(self) -> None:
        self.places = Tree(places(self.memory.workspace))
        known = {place.key: place for place in self.places.places}
        first = next(
            (place.key for place in self.places.places if place.squad and place.squad.paths("state")),
            OVERVIEW,
        )
        start = known.get(self._start or str(self.memory.remembered.get("place"))) or known[first]
        self.view = View(start)
        self._select(start.key)
        set_title(self.tree_rows, "1 Times")
        self.views = views.Views(self.memory)
        self._show(self.views.get(start))
        self.call_after_refresh(self._settle)

    def _settle(self) -> None:
        self._settled = True
        self._show_entry()
        self.squadmem.settle()
        self.set_interval(60, self._look_at_git)

    # Keeping up with the files.

    def files_changed(self) -> None:
        def load() -> tuple[list[Place], list[Glance]]:
            found = places(self.memory.workspace)
            return found, glances(
                Reader(self.memory.workspace),
                [place.squad for place in found if place.squad],
                self.memory.today,
            )

        def loaded(result: tuple[list[Place], list[Glance]]) -> None:
            self.places.replace(result[0])
            self.places.glances = {f"times/{glance.squad.name}": glance for glance in result[1]}
            if self._start and self._start in self.places.glances:
                self._select(self._start)
            self._start = None
            self.tree_rows.show(self.places.visible())
            self._load()

        self.jobs.run("tree", load, loaded)
        self._look_at_git()

    def index_changed(self) -> None:
        def loaded(result: tuple[list[Problem], dict[str, str]]) -> None:
            problems, self.successors = result
            self.places.doubtful = {
                place_of(path, self.places.places) for path in {problem.path for problem in problems}
            }
            self.tree_rows.refresh()
            self.ledger.refresh()

        self.jobs.run(
            "doubts",
            lambda: (catalogue.problems(self.memory.index), catalogue.superseded(self.memory.index)),
            loaded,
        )
        if not self.view.title:
            self._load()
        self._look_ahead()

    def _look_at_git(self) -> None:
        def load() -> str:
            from squadmem.sync.repo import find_repo

            with contextlib.suppress(SquadmemError):
                if repo := find_repo(self.memory.workspace):
                    status = repo.status()
                    counts = (
                        (status.ahead, "ahead"),
                        (status.behind, "behind"),
                        (len(status.uncommitted), "uncommitted"),
                    )
                    return ", ".join(f"{count:,} {what}" for count, what in counts if count) or "git clean"
            return ""

        def loaded(said: str) -> None:
            self._git = said
            self.show_header()

        self.jobs.run("git", load, loaded)

    def header_remark(self) -> list[paint.Span]:
        git = "syncing…" if self.jobs.busy("sync") else self._git
        remark = "" if git and self.size.width < 100 else self.view.remark
        return [
            (remark, "muted"),
            ("  ·  " * bool(git and remark), "faint"),
            (git, "muted" if git == "git clean" else "warning"),
        ]

    # Showing a place.

    def _select(self, key: str) -> bool:
        self.places.reveal(key)
        self.tree_rows.show(self.places.visible())
        return self.tree_rows.select(key)

    def _load(self) -> None:
        if place := self.tree_rows.current:
            if view := self.views.ready(place):
                self._show(view)
            else:
                self.jobs.run("view", lambda: self.views.get(place), self._show)

    def _look_ahead(self) -> None:
        """Read the neighbouring Squads, so that an arrow key finds them ready."""
        at = self.tree_rows.cursor
        near = [place for place in self.tree_rows.items[max(0, at - 2) : at + 3] if place.squad]
        if self.memory.indexed:
            self.jobs.run("ahead", lambda: [self.views.get(place) for place in near], bool, bool)

    @on(Rows.Moved, "#tree")
    def _tree_moved(self) -> None:
        if self.tree_rows.current and (
            self.tree_rows.current.key != self.view.place.key or self.jobs.busy("view")
        ):
            self._load()

    def _show(self, view: View) -> None:
        if (
            self.tree_rows.current
            and self.tree_rows.current.key != view.place.key
            and self.views.ready(self.tree_rows.current)
        ):
            return  # A newer view is on show already.
        same, self.view = view.place.key == self.view.place.key, view
        self.heading = (
            view.place.key.removeprefix("times/").replace("/", " / ")
            if view.place.key.startswith("times/")
            else view.place.label
        )
        self.memory.remembered["place"] = view.place.key
        self.query_one("#place").set_class(not view.title, "-no-state").set_class(
            not view.gotchas, "-no-gotchas"
        )
        self.top.show(view.top_content, view.place.key)
        self._fit_top()
        set_title(self.top, f"2 {view.title}")
        self.gotchas.empty = view.gotchas.empty if view.gotchas else ""
        self.gotchas.show(view.gotchas.items if view.gotchas else (), same)
        if not view.gotchas:
            self._list(self.ledger)
        self._show_tab(self.tab if self.tab < len(view.tabs) else 0, same)
        self._show_entry()
        self.show_header()
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(0.12, self._look_ahead)
        if self._landing and place_of(self._landing.path, self.places.places) == view.place.key:
            self._finish_landing(self._landing)

    def _fit_top(self) -> None:
        """The pane grows to its text, but keeps a few spare lines, so the lists hold still from Squad to Squad."""
        needed, shown = self.top.virtual_size.height, self.top.size.height
        if not shown:
            self.top.styles.height = "auto"
        elif self.top.styles.is_auto_height or not needed <= shown <= needed + 4:
            self.top.styles.height = max(needed, shown if shown <= needed + 4 else 0) + 2

    def _show_tab(self, tab: int, keep: bool) -> None:
        self.tab, tabs = tab, self.view.tabs
        self.ledger.empty = tabs[tab].empty
        self.ledger.show(tabs[tab].items, keep)
        self._show_titles()

    def _show_titles(self) -> None:
        tabs, gotchas = self.view.tabs, self.view.gotchas
        names = [
            f"{tab.name} {len(tab.items):,}" if n == self.tab else tab.name for n, tab in enumerate(tabs)
        ]
        actions = [f"tab({n})" for n in range(len(tabs))]
        # Where the two lists take turns, each one's title leads to the other.
        hidden = [f"4 Gotchas {len(gotchas.items):,}"] if gotchas and self.size.width < 100 else []
        set_tabs(self.ledger, "3 ", names + hidden, self.tab, actions + ["pane(4)"] * len(hidden))
        if gotchas:
            others = ["3 Decisions"] * len(hidden)
            set_tabs(
                self.gotchas,
                "",
                [*others, f"4 Gotchas {len(gotchas.items):,}"],
                len(others),
                [*["pane(3)"] * len(others), "pane(4)"],
            )

    def on_resize(self) -> None:
        if self.view.tabs:
            self.top.styles.height = "auto"
            self._show_titles()
            self.show_header()

    def _successor(self, memory: Memory) -> str | None:
        return self.view.successors.get(memory.id) or self.successors.get(memory.id)

    def _draw_item(self, item: Item) -> Text:
        memory, replaced = item.memory, self._successor(item.memory)
        if item.label:
            return item.label
        date = f"{memory.date or 'undated'!s:11}" if memory.kind != "gotcha" else ""
        return paint.spans(
            (date, "muted"),
            ("↳ superseded: " if replaced else "", "warning"),
            paint.inline(memory.title[:300], "muted" if replaced else ""),
        )

    def _list(self, rows: Rows[Item]) -> None:
        self.listed = rows
        self.query_one("#lists").set_class(rows is self.gotchas, "-gotchas")
        self._show_entry()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        for rows in (self.ledger, self.gotchas):
            if event.widget is rows and rows is not self.listed:
                self._list(rows)

    @on(Rows.Moved, "#ledger, #gotchas")
    def _list_moved(self, event: Rows.Moved) -> None:
        if event.control is self.listed:
            self._show_entry()

    def _selected(self) -> Memory | None:
        item = self.listed.current
        if item and not item.loaded:
            return next(iter(Reader(self.memory.workspace).memories([item.memory.path])), item.memory)
        return item.memory if item else None

    def _show_entry(self) -> None:
        if not self._settled:  # Markdown is slow to import, and the first frame does without it.
            return
        memory = self._selected()
        if not memory:
            set_title(self.entry, "5 Entry", "")
            self.entry.say("The entry that you select shows here.")
            return
        newer = self._successor(memory)
        mark = f"> Superseded by `{newer.partition('#')[2]}`. Press `g` to go there.\n\n" if newer else ""
        self.entry.show_markdown(mark + memory.markdown(), memory.id)
        set_title(
            self.entry, f"5 {memory.kind.capitalize()}", f"{memory.path.rpartition('/')[2]}:{memory.line}"
        )

    # Going places.

    def go_to(self, key: str, memory: Memory | None = None, remember: bool = True) -> None:
        self.home()
        self.minimize()
        if remember:
            self._trail = [
                *self._trail[-50:],
                (self.view.place.key, None if self.tree_rows.has_focus else self.subject()),
            ]
            self.memory.visit(key)
        self._landing = memory
        if not self._select(key):
            self._start = key  # It is new, and shows when the tree is next read.
        if not memory:
            self.tree_rows.focus()
        self._load()

    def land(self, memory: Memory) -> None:
        """Go to a memory in its pane, and count that as an access."""
        usage.count(self.memory.workspace, [memory], self.memory.today)
        self.go_to(place_of(memory.path, self.places.places), memory)

    def _finish_landing(self, memory: Memory) -> None:
        self._landing = None
        tab = next(
            (
                n
                for n, tab in enumerate(self.view.tabs)
                if any(item.memory.id == memory.id for item in tab.items)
            ),
            None,
        )
        if tab is not None:
            self._show_tab(tab, tab == self.tab)
            self.ledger.select(memory.id)
            self._focus(self.ledger)
        elif self.gotchas.select(memory.id):
            self._focus(self.gotchas)
        elif self.view.top and memory.path == self.view.top.path:
            self.top.focus()
        else:
            self.app.push_screen(screen_class("reading")(memory.title, memory))

    def _focus(self, rows: Rows[Item]) -> None:
        self._list(rows)
        self.set_focus(rows)

    def action_back(self) -> None:
        if self.maximized:
            self.minimize()
        elif self._trail:
            self.go_to(*self._trail.pop(), remember=False)
        else:
            self.tree_rows.focus()

    def action_pane(self, number: int) -> None:
        pane = (self.tree_rows, self.top, self.ledger, self.gotchas, self.entry)[number - 1]
        if (number == 2 and not self.view.title) or (number == 4 and not self.view.gotchas):
            raise SquadmemError("Only a Squad has that pane. Select one in the tree.")
        self.minimize()
        if number == 3 and pane.has_focus:
            self.action_sideways(1)
        if number in (3, 4):
            self._focus((self.ledger, self.gotchas)[number - 3])
        pane.focus()

    def action_tab(self, tab: int) -> None:
        self._show_tab(tab, False)
        self._focus(self.ledger)

    def action_sideways(self, step: int) -> None:
        place = self.tree_rows.current
        if self.ledger.has_focus:
            self.action_tab((self.tab + step) % len(self.view.tabs))
        elif self.tree_rows.has_focus and place:
            if place.key in self.places.parents and (place.key in self.places.folded) == (step > 0):
                self._toggle(place)
            elif step < 0:
                self.tree_rows.select(place.key.rpartition("/")[0])
            else:
                self._focus(self.ledger)

    def _toggle(self, place: Place) -> None:
        self.places.folded ^= {place.key}
        self.tree_rows.show(self.places.visible())

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        place, memory = self.tree_rows.current, self._selected()
        if event.control is not self.tree_rows:
            if memory and memory.kind == "state" and not self.view.place.squad:
                self.go_to(f"times/{memory.squad}")
            else:
                self.action_read()
        elif place and place.key == PLANS:
            self.action_go("plans")
        elif place and place.key in self.places.parents:
            self._toggle(place)
        else:
            self._focus(self.ledger)

    # Acting on what is selected.

    def subject(self) -> Memory | None:
        return (
            self.view.top
            if self.top.has_focus or (self.tree_rows.has_focus and self.view.top)
            else self._selected()
        )

    @property
    def squad(self) -> Squad | None:
        return self.tree_rows.current.squad if self.tree_rows.current else None

    def action_read(self) -> None:
        if memory := self.subject():
            self.app.push_screen(screen_class("reading")(self.heading, memory))

    def action_copy(self) -> None:
        if memory := self.subject():
            self.copy(memory.markdown())

    def action_close(self) -> None:
        if not self.squad:
            raise SquadmemError(
                "A session belongs to a Squad. Select one in the tree, or press n to make one."
            )
        self.memory.visit(f"times/{self.squad.name}")
        self.app.push_screen(screen_class("close")(self.squad.name))

    def action_brief(self) -> None:
        from squadmem.sessions.opening import open_brief

        name = self.squad.name if self.squad else "stamper"

        def text() -> str:
            brief = open_brief(self.memory.workspace, name, self.memory.today, actor=ACTOR)
            for notice in brief.notices:
                self.app.notify(notice, severity="warning")
            return brief.text

        self.app.push_screen(screen_class("reading")(f"Brief of {name}", text))

    def action_new(self) -> None:
        from squadmem_tui.screens.new import choose_new

        choose_new(self, self.tree_rows.current or self.view.place)

    def sync(self, allow_secrets: bool = False) -> None:
        from squadmem.errors import SecretError, explain
        from squadmem.sync.exchange import sync

        def done(report: "Report") -> None:
            self.app.notify(" ".join([f"Synced. {report}", *report.notices]))
            self.squadmem.on_files_changed()

        def failed(error: Exception) -> None:
            self._look_at_git()
            if isinstance(error, SecretError):
                dialog = screen_class("choice")(
                    "This looks like a credential",
                    [("n", "Do not sync"), ("y", "Sync it anyway")],
                    str(error),
                )
                self.app.push_screen(dialog, lambda key: self.sync(True) if key == "y" else None)
            else:
                self.app.notify(explain(error), severity="error")

        self.jobs.run(
            "sync", lambda: sync(self.memory.workspace, self.memory.today, ACTOR, allow_secrets), done, failed
        )
        self.show_header()
