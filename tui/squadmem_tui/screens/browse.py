"""The main screen: the tree, going from place to place, and acting on the one selected."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.timer import Timer

from squadmem import usage
from squadmem.errors import SquadmemError
from squadmem.model import Memory, Problem
from squadmem.overview import Glance, glances
from squadmem.search import catalogue
from squadmem.workspace.reader import Reader
from squadmem.workspace.tree import Squad
from squadmem_tui import drafts, paint
from squadmem_tui.gitstate import GitState
from squadmem_tui.memory import ACTOR
from squadmem_tui.panes import Panes
from squadmem_tui.places import OVERVIEW, PLANS, Place, Tree, place_of, places
from squadmem_tui.screens.base import screen_class
from squadmem_tui.screens.place import PlaceScreen, featured
from squadmem_tui.views import View, Views
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_title


class BrowseScreen(PlaceScreen):
    AUTO_FOCUS = "#tree"
    BINDINGS = [
        Binding("c", "close", "Close session", tooltip="Record this Squad's session"),
        Binding("o", "brief", "Brief", tooltip="Read what an agent gets on opening this"),
        Binding("n", "new", "New", tooltip="Add a decision, gotcha, note, Squad or plan"),
        *featured("slash", "d", "u", "h", "p", "a"),
        Binding("1", "pane(1)", "Tree", False, tooltip="! problems, … left open, ? doubtful file"),
        Binding("2", "pane(2)", "STATE", False, tooltip="Go to the STATE pane"),
        Binding("3", "pane(3)", "Decisions", False, tooltip="Go to the decisions; again for the journal"),
        Binding("4", "pane(4)", "Gotchas", False, tooltip="Go to the gotchas"),
        Binding("5", "pane(5)", "Entry", False, tooltip="Go to the selected entry's text"),
        Binding("right,l", "sideways(1)", "Unfold, next tab", False, tooltip="In the tree, or in pane 3"),
        Binding("left", "sideways(-1)", "Fold, previous tab", False, tooltip="In the tree, or in pane 3"),
        Binding("enter", "read", "Read in full", False, tooltip="Read this pane's text in full"),
        Binding("v", "original", "Original", False, tooltip="Read a shortened note's full text"),
        Binding("y", "copy", "Copy", False, tooltip="Copy the selected text"),
        Binding("escape,backspace", "back", "Back", False, tooltip="Return from a link or a search"),
    ]

    def __init__(self, squad: str | None) -> None:
        super().__init__()
        self.places, self.views, self.git = (
            Tree(places(self.memory.workspace)),
            Views(self.memory),
            GitState(self),
        )
        self.tree_rows = Rows[Place](self.places.draw, lambda place: place.key, id="tree")
        known = {place.key: place for place in self.places.places}
        first = next((p.key for p in self.places.places if p.squad and p.squad.paths("state")), OVERVIEW)
        start = (
            known.get(f"times/{squad}" if squad else str(self.memory.remembered.get("place"))) or known[first]
        )
        self.panes = Panes(self.memory.workspace, self.views.get(start))
        self._awaited: str | None = None  # A new place, to select once the tree has it.
        self._landing: Memory | None = None
        self._trail: list[tuple[str, Memory | None]] = []
        self._pause: Timer | None = None

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), Horizontal(self.tree_rows, self.panes), KeyBar())

    def on_mount(self) -> None:
        set_title(self.tree_rows, "1 Times")
        self._select(self.panes.view.place.key)
        self._show(self.panes.view)
        self.call_after_refresh(self._settle)

    def _settle(self) -> None:
        self.panes.settled = True
        self.panes.show_entry()
        self.squadmem.settle()
        if left := drafts.everything(self.memory.workspace):
            self.app.notify(
                f"Left unsaved: {'; '.join(draft.heading for draft in left)}. "
                "Open the same form to go on, or press D to read it."
            )
        self.set_interval(60, self.git.look)  # A commit or a fetch changes no file that is watched.

    def header_remark(self) -> list[paint.Span]:
        git = self.git.said
        remark = "" if git and self.size.width < 100 else self.panes.view.remark
        return [
            (remark, "muted"),
            ("  ·  " * bool(git and remark), "faint"),
            (git, "warning" if git[:1].isdigit() else "muted"),
        ]

    def files_changed(self) -> None:
        def load() -> tuple[list[Place], list[Glance]]:
            found, reader = places(self.memory.workspace), Reader(self.memory.workspace)
            return found, glances(reader, [place.squad for place in found if place.squad], self.memory.today)

        def loaded(result: tuple[list[Place], list[Glance]]) -> None:
            self.places.replace(result[0])
            self.places.glances = {f"times/{glance.squad.name}": glance for glance in result[1]}
            self.tree_rows.show(self.places.visible())
            if self._awaited and self._select(self._awaited):
                self._awaited = None
            self._load()

        self.jobs.run("tree", load, loaded)
        self.git.look()

    def index_changed(self) -> None:
        def loaded(result: tuple[list[Problem], dict[str, str]]) -> None:
            problems, self.panes.superseded = result
            self.places.doubtful = {place_of(path, self.places.places) for path in {p.path for p in problems}}
            self.tree_rows.refresh()
            self.panes.ledger.refresh()

        index = self.memory.index
        self.jobs.run("doubts", lambda: (catalogue.problems(index), catalogue.superseded(index)), loaded)
        if not self.panes.view.title:  # These places are listed from the index.
            self._load()
        self._look_ahead()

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
        place = self.tree_rows.current
        if place and (place.key != self.panes.view.place.key or self.jobs.busy("view")):
            self._load()

    def _show(self, view: View) -> None:
        key, place = view.place.key, self.tree_rows.current
        if place and place.key != key and self.views.ready(place):
            return  # A newer view is on show already.
        self.heading = (
            key.removeprefix("times/").replace("/", " / ") if key.startswith("times/") else view.place.label
        )
        self.memory.remembered["place"] = key
        self.panes.show(view)
        self.show_header()
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(0.12, self._look_ahead)
        if (memory := self._landing) and place_of(memory.path, self.places.places) == key:
            self._landing = None
            if not self.panes.reveal(memory):
                self.app.push_screen(screen_class("reading")(memory.title, memory))

    # Going places.

    def go_to(self, key: str, memory: Memory | None = None, remember: bool = True) -> None:
        self.home()
        self.minimize()
        if remember:
            here = self.panes.view.place.key, None if self.focused is self.tree_rows else self.subject()
            self._trail = [*self._trail[-50:], here]
            self.memory.visit(key)
        self._landing, self._awaited = memory, None if self._select(key) else key
        if not memory:
            self.set_focus(self.tree_rows)
        self._load()

    def land(self, memory: Memory) -> None:
        """Go to a memory in its pane, and count that as an access."""
        usage.count(self.memory.workspace, [memory], self.memory.today)
        self.go_to(place_of(memory.path, self.places.places), memory)

    def action_back(self) -> None:
        if self.maximized:
            self.minimize()
        elif self._trail:
            self.go_to(*self._trail.pop(), remember=False)
        else:
            self.tree_rows.focus()

    def action_pane(self, number: int) -> None:
        panes = self.panes
        if (number == 2 and not panes.view.title) or (number == 4 and not panes.view.gotchas):
            raise SquadmemError("Only a Squad has that pane. Select one in the tree.")
        self.minimize()
        if number == 3 and self.focused is panes.ledger:
            self.action_sideways(1)
        elif number in (3, 4):
            panes.enter(panes.ledger if number == 3 else panes.gotchas)
        else:
            {1: self.tree_rows, 2: panes.top, 5: panes.entry}[number].focus()

    def action_tab(self, tab: int) -> None:
        self.panes.show_tab(tab)
        self.panes.enter(self.panes.ledger)

    def action_sideways(self, step: int) -> None:
        place = self.tree_rows.current
        if self.focused is self.panes.ledger:
            self.action_tab((self.panes.tab + step) % len(self.panes.view.tabs))
        elif self.focused is self.tree_rows and place:
            if place.key in self.places.parents and (place.key in self.places.folded) == (step > 0):
                self._toggle(place)
            elif step < 0:
                self.tree_rows.select(place.key.rpartition("/")[0])
            else:
                self.action_pane(3)

    def _toggle(self, place: Place) -> None:
        self.places.folded ^= {place.key}
        self.tree_rows.show(self.places.visible())

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        place, memory = self.tree_rows.current, self.panes.selected
        if event.control is not self.tree_rows:
            if memory and memory.kind == "state" and not self.squad:
                self.go_to(f"times/{memory.squad}")
            else:
                self.action_read()
        elif place and place.key == PLANS:
            self.action_go("plans")
        elif place and place.key in self.places.parents:
            self._toggle(place)
        else:
            self.action_pane(3)

    # Acting on what is selected.

    def subject(self) -> Memory | None:
        top = self.panes.view.top
        return top if top and self.focused in (self.panes.top, self.tree_rows) else self.panes.selected

    @property
    def squad(self) -> Squad | None:
        return self.tree_rows.current.squad if self.tree_rows.current else None

    def action_read(self) -> None:
        if memory := self.subject():
            self.app.push_screen(screen_class("reading")(self.heading, memory))

    def action_original(self) -> None:
        if memory := self.panes.selected:
            self.app.push_screen(screen_class("reading")(self.heading, memory, whole=True))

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
        from squadmem.brief.opening import open_brief

        name = self.squad.name if self.squad else "stamper"

        def text() -> str:
            brief = open_brief(self.memory.workspace, name, self.memory.today, actor=ACTOR)
            for notice in brief.notices:
                self.app.notify(notice, severity="warning")
            return brief.text

        self.app.push_screen(screen_class("reading")(f"Brief of {name}", text))

    def action_new(self) -> None:
        from squadmem_tui.screens.new import choose_new

        choose_new(self, self.tree_rows.current or self.panes.view.place)
