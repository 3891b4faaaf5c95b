"""The main screen: the tree, going from place to place, and acting on the one selected."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.timer import Timer

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.store.browse import Glance, Squad
from squadmem_tui.browse.contents import Contents
from squadmem_tui.browse.git_status import GitStatus
from squadmem_tui.browse.loader import Loader
from squadmem_tui.browse.panes import Panes
from squadmem_tui.browse.tree import PlaceTree
from squadmem_tui.shell import drafts
from squadmem_tui.shell.actions import ActionScreen
from squadmem_tui.shell.jobs import ignore
from squadmem_tui.shell.places import OVERVIEW, PLANS, Place, place_of, places, squad_key
from squadmem_tui.widgets.bars import Bar, KeyBar
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import Span
from squadmem_tui.widgets.titles import set_title

# The bottom line, for each thing that can be in focus. The last give way where it is narrow.
_ON_A_SQUAD = "c o n t slash r d H p a u"
_ON_A_PLACE = "n t slash r d H p a u"
_ON_STATE = "c e enter y o slash r"
_ON_A_LIST = "enter E x m i y f n slash r"
_ON_SQUADS = "enter t f n slash r"
_ON_A_TEXT = "enter y g e E z slash r"


class BrowseScreen(ActionScreen):
    AUTO_FOCUS = "#tree"
    BINDINGS = [
        Binding("c", "close", "Close session", tooltip="Record this Squad's session"),
        Binding("o", "brief", "Brief", tooltip="Read what an agent gets on opening this"),
        Binding("n", "new", "New", tooltip="Add a decision, gotcha, note, Squad or plan"),
        Binding("L", "link", "Link a repository", False, tooltip="Give its agents this Squad's memory"),
        Binding("1", "pane(1)", "Tree", False, tooltip="! problems, … left open, ? doubtful file"),
        Binding("2", "pane(2)", "STATE", False, tooltip="Go to the STATE pane"),
        Binding("3", "pane(3)", "Decisions", False, tooltip="Go to the decisions; again for the journal"),
        Binding("4", "pane(4)", "Gotchas", False, tooltip="Go to the gotchas"),
        Binding("5", "pane(5)", "Entry", False, tooltip="Go to the selected entry's text"),
        Binding(
            "l,right", "rightwards", "Unfold, go in", False, tooltip="In the lists: the next tab or pane"
        ),
        Binding(
            "h,left", "leftwards", "Fold, go back", False, tooltip="In the lists: the tab or pane before"
        ),
        Binding("enter", "read", "Read in full", False, tooltip="Read this pane's text in full"),
        Binding("v", "original", "Original", False, tooltip="Read a shortened note's full text"),
        Binding("y", "copy", "Copy", False, tooltip="Copy the selected text"),
        Binding("escape,backspace", "back", "Back", False, tooltip="Return from a link or a search"),
    ]

    def __init__(self, squad: str | None) -> None:
        super().__init__()
        self.places = PlaceTree(places(self.store.browse.tree()))
        self.loader, self.git = Loader(self.shell), GitStatus(self.shell, self.show_header)
        self.tree_rows = Rows[Place](self.places.draw, lambda place: place.key, id="tree")
        self.panes = Panes(self.store, self.loader.load(self._first_place(squad)))
        self._awaited: str | None = None  # A new place, to select once the tree has it.
        self._landing: Memory | None = None
        self._trail: list[tuple[str, Memory | None]] = []
        self._pause: Timer | None = None

    def _first_place(self, squad: str | None) -> Place:
        """The Squad that was asked for, else the last place, else the first Squad with a STATE."""
        known = {place.key: place for place in self.places.places}
        with_state = (place for place in known.values() if place.squad and place.squad.paths("state"))
        wanted = squad_key(squad) if squad else self.shell.preferences.place
        return known.get(wanted) or next(with_state, known[OVERVIEW])

    def compose(self) -> ComposeResult:
        yield from (Bar(id="header"), Horizontal(self.tree_rows, self.panes), KeyBar(self._keys))

    def on_mount(self) -> None:
        set_title(self.tree_rows, "1 Times")
        self._select(self.panes.contents.place.key)
        self._show(self.panes.contents)
        self.call_after_refresh(self._settle)

    def _settle(self) -> None:
        self.panes.settled = True
        self.panes.show_entry()
        self.shell.settle()
        if left := drafts.everything(self.store):
            self.app.notify(
                f"Left unsaved: {'; '.join(draft.heading for draft in left)}. "
                "Open the same form to go on, or press D to read it."
            )
        self.set_interval(60, self.git.look)  # A commit or a fetch changes no file that is watched.

    def _keys(self) -> list[str]:
        panes, is_a_squad = self.panes, self.panes.contents.place.squad
        keys = _ON_A_SQUAD if is_a_squad else _ON_A_PLACE
        if self.focused is panes.top and is_a_squad:
            keys = _ON_STATE
        elif self.focused is panes.entry and panes.listed.items:
            keys = _ON_A_TEXT
        elif self.focused in (panes.ledger, panes.gotchas) and panes.listed.items:
            keys = _ON_SQUADS if panes.contents.is_an_overview else _ON_A_LIST
        return [*keys.split(), "question_mark"]

    def header_remark(self) -> list[Span]:
        git, remark = self.git.said, self.panes.contents.remark
        if not git:
            return [(remark, "muted")]
        status = (git, "warning" if git[0].isdigit() else "muted")
        if not remark or self.size.width < 100:
            return [status]
        return [(remark, "muted"), ("  ·  ", "faint"), status]

    def files_changed(self) -> None:
        def load() -> tuple[list[Place], list[Glance]]:
            tree = self.store.browse.tree()
            return places(tree), self.store.browse.glances(tree.squads)[0]

        def loaded(result: tuple[list[Place], list[Glance]]) -> None:
            found, glances = result
            self.places.replace(found)
            self.places.glances = {squad_key(glance.squad.name): glance for glance in glances}
            self.tree_rows.show(self.places.visible())
            if self._awaited and self._select(self._awaited):
                self._awaited = None
            self._load()

        self.jobs.run("tree", load, loaded)
        self.git.look()

    def index_changed(self) -> None:
        def loaded(doubtful: set[str]) -> None:
            self.places.doubtful = {place_of(path, self.places.places) for path in doubtful}
            self.tree_rows.refresh()

        self.jobs.run("doubts", self.store.browse.doubtful_files, loaded)
        if self.panes.contents.place.folder or self.panes.contents.is_an_overview:  # They use the index.
            self._load()
        self._look_ahead()

    def review_changed(self) -> None:
        if self.panes.contents.is_an_overview:
            self._load()

    # Showing a place.

    def _select(self, key: str) -> bool:
        self.places.reveal(key)
        self.tree_rows.show(self.places.visible())
        return self.tree_rows.select(key)

    def _load(self) -> None:
        if place := self.tree_rows.current:
            if contents := self.loader.ready(place):
                self._show(contents)
            else:
                self.jobs.run("contents", lambda: self.loader.load(place), self._show)

    def _look_ahead(self) -> None:
        """Read the neighbouring Squads, so that an arrow key finds them ready."""
        at = self.tree_rows.cursor
        near = [place for place in self.tree_rows.items[max(0, at - 2) : at + 3] if place.squad]
        if self.store.indexed:
            self.jobs.run("ahead", lambda: [self.loader.load(place) for place in near], failed=ignore)

    def read_ahead(self, key: str) -> None:
        if place := next((place for place in self.places.places if place.key == key and place.squad), None):
            # A job of this screen's own would have it repainted behind the palette.
            self.shell.jobs.run("ahead", lambda: self.loader.load(place), failed=ignore)

    @on(Rows.Moved, "#tree")
    def _tree_moved(self) -> None:
        place = self.tree_rows.current
        if place and (place.key != self.panes.contents.place.key or self.jobs.busy("contents")):
            self._load()

    def _show(self, contents: Contents) -> None:
        key, place = contents.place.key, self.tree_rows.current
        if place and place.key != key and self.loader.ready(place):
            return  # A newer place is on show already.
        self.heading = contents.place.squad_path.replace("/", " / ") or contents.place.label
        self.shell.preferences.place = key
        self.panes.show(contents)
        self.refresh_bindings()
        self.show_header()
        if self._pause:
            self._pause.stop()
        self._pause = self.set_timer(0.12, self._look_ahead)
        if (memory := self._landing) and place_of(memory.path, self.places.places) == key:
            self._landing = None
            if not self.panes.reveal(memory):
                self.shell.read(memory.title, memory)

    # Going places.

    def go_to(self, key: str, memory: Memory | None = None, remember: bool = True) -> None:
        self.minimize()
        if remember:
            here = self.panes.contents.place.key, None if self.focused is self.tree_rows else self.subject()
            self._trail = [*self._trail[-50:], here]
            self.shell.preferences.visit(key)
        self._landing, self._awaited = memory, None if self._select(key) else key
        if not memory:
            self.set_focus(self.tree_rows)
        self._load()

    def reveal(self, memory: Memory) -> None:
        readable = memory.body or memory.is_entry
        self.go_to(place_of(memory.path, self.places.places), memory if readable else None)

    def action_back(self) -> None:
        if self.maximized:
            self.minimize()
        elif self._trail:
            self.go_to(*self._trail.pop(), remember=False)
        else:
            self.tree_rows.focus()

    def action_pane(self, number: int) -> None:
        panes = self.panes
        if (number == 2 and not panes.contents.title) or (number == 4 and not panes.contents.gotchas):
            raise SquadmemError("Only a Squad has that pane. Select one in the tree.")
        self.minimize()
        if number == 3 and self.focused is panes.ledger:
            self.action_tab((panes.tab + 1) % len(panes.contents.tabs))
        elif number in (3, 4):
            panes.enter(panes.ledger if number == 3 else panes.gotchas)
        else:
            {1: self.tree_rows, 2: panes.top, 5: panes.entry}[number].focus()

    def action_tab(self, tab: int) -> None:
        self.panes.show_tab(tab)
        self.panes.enter(self.panes.ledger)
        self.refresh_bindings()

    def action_rightwards(self) -> None:
        place, panes = self.tree_rows.current, self.panes
        if self.focused is self.tree_rows and place and place.key in self.places.parents & self.places.folded:
            self._toggle(place)
        elif self.focused in (self.tree_rows, panes.top):
            self.action_pane(3)
        elif self.focused is panes.ledger and panes.contents.tabs[panes.tab + 1 :]:
            self.action_tab(panes.tab + 1)
        else:
            self.action_pane(4 if self.focused is panes.ledger and panes.contents.gotchas else 5)

    def action_leftwards(self) -> None:
        place, panes = self.tree_rows.current, self.panes
        if self.focused is self.tree_rows and place:
            if place.key in self.places.parents - self.places.folded:
                self._toggle(place)
            else:
                self.tree_rows.select(place.key.rpartition("/")[0])
        elif self.focused is panes.ledger and panes.tab:
            self.action_tab(panes.tab - 1)
        elif self.focused in (panes.ledger, panes.top):
            self.action_pane(1)
        else:
            self.action_pane(4 if self.focused is panes.entry and panes.listed is panes.gotchas else 3)

    def _toggle(self, place: Place) -> None:
        self.places.folded ^= {place.key}
        self.tree_rows.show(self.places.visible())

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        place, memory = self.tree_rows.current, self.panes.selected
        if event.control is not self.tree_rows:
            if memory and memory.kind == "state" and not self.squad:
                self.go_to(squad_key(memory.squad or ""))
            else:
                self.action_read()
        elif place and place.key == PLANS:
            self.app.call_later(self.app.run_action, "plans")
        elif place and place.key in self.places.parents:
            self._toggle(place)
        else:
            self.action_pane(3)

    # Acting on what is selected.

    def subject(self) -> Memory | None:
        top = self.panes.contents.top
        return top if top and self.focused in (self.panes.top, self.tree_rows) else self.panes.selected

    def squad_in_focus(self) -> str | None:
        return self.squad.name if self.squad and self.focused in (self.panes.top, self.tree_rows) else None

    @property
    def squad(self) -> Squad | None:
        return self.tree_rows.current.squad if self.tree_rows.current else None

    def action_read(self) -> None:
        if memory := self.subject():
            self.shell.read(self.heading, memory)

    def action_original(self) -> None:
        if memory := self.panes.selected:
            self.shell.read(self.heading, memory, whole=True)

    def action_copy(self) -> None:
        if memory := self.subject():
            self.shell.copy(memory.markdown())

    def action_close(self) -> None:
        from squadmem_tui.forms.close import CloseScreen

        if not self.squad:
            raise SquadmemError(
                "A session belongs to a Squad. Select one in the tree, or press n to make one."
            )
        self.shell.preferences.visit(squad_key(self.squad.name))
        self.app.push_screen(CloseScreen(self.squad.name))

    def action_brief(self) -> None:
        name = self.squad.name if self.squad else "stamper"

        def text() -> str:
            brief = self.store.brief(name)
            for notice in brief.notices:
                self.app.notify(notice, severity="warning")
            return brief.text

        self.shell.read(f"Brief of {name}", text)

    def action_link(self) -> None:
        from squadmem_tui.forms.link import LinkScreen

        self.app.push_screen(LinkScreen(self.squad.name if self.squad else None))

    def action_new(self) -> None:
        from squadmem_tui.forms.new import choose_new

        choose_new(self.shell, self.tree_rows.current or self.panes.contents.place)
