"""The command palette: memory, Squads and commands in one list."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from squadmem.errors import explain
from squadmem.search.lookup import Hit, Results, lookup
from squadmem.search.query import parse
from squadmem.text import fold, printable
from squadmem_tui import paint
from squadmem_tui.jobs import Jobs
from squadmem_tui.places import Place
from squadmem_tui.screens.help import Command, commands
from squadmem_tui.screens.place import PlaceScreen
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_title

_MOST_HITS = 20
_HINT = '"phrase"  -word  kind:gotcha  squad:loja  since:2026-05  in:archive'


class Offer(NamedTuple):
    name: str  # What typing is matched against.
    lines: list[Text]
    run: Callable[[], object]


def _line(kind: str, role: str, title: Text, edge: paint.Span, detail: Text) -> list[Text]:
    return [paint.spans((f"{kind:11}", role), title, paint.RIGHT, edge), paint.spans(" " * 11, detail)]


class PaletteScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("escape", "dismiss", "Close"),
        Binding("down,ctrl+n,tab", "move(1)", show=False, priority=True),
        Binding("up,ctrl+p,shift+tab", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(8)", show=False, priority=True),
        Binding("pageup", "move(-8)", show=False, priority=True),
    ]

    def __init__(self, under: PlaceScreen) -> None:
        super().__init__()
        self.memory, self.browser, self.jobs = under.memory, under.squadmem.browser, Jobs(self)
        self.commands = [
            self._command(command) for command in commands(under) if command.binding.action != "palette"
        ]
        self.places = {place.key: place for place in self.browser.places.places}
        self.input = Input(
            placeholder="Search memory, or type a Squad or a command",
            id="query",
            select_on_focus=False,
        )
        self.input.cursor_blink = False
        self.rows = Rows[Offer](
            lambda offer: offer.lines,
            lambda offer: offer.name,
            id="offers",
            tall=2,
            one_click=True,
            classes="",
        )
        self.rows.can_focus = False
        self._answered = ""  # The query on show.
        self._entered = False  # Enter waits for a newer one.

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as self.dialog:
            yield from (self.input, self.rows)

    def on_mount(self) -> None:
        self._search()

    def _command(self, command: Command) -> Offer:
        binding = command.binding
        lines = _line(
            "command",
            "key",
            paint.spans(binding.description),
            (command.keys, "key"),
            paint.spans((binding.tooltip, "muted")),
        )
        return Offer(binding.description, lines, command.run)

    @staticmethod
    def _place_name(place: Place) -> str:
        return place.key.removeprefix("times/") if place.depth or place.squad else place.label

    def _place(self, place: Place, kind: str = "") -> Offer:
        glance, name = self.browser.places.glances.get(place.key), self._place_name(place)
        kind = kind or ("place" if not place.squad else "Time" if place.squad.is_time else "Squad")
        detail = paint.inline(
            glance.state.status[:200] if glance and glance.state.status else "Go there", "muted"
        )
        return Offer(
            name,
            _line(kind, "primary", paint.spans(name), "", detail),
            partial(self.browser.go_to, place.key),
        )

    def _hit(self, hit: Hit) -> Offer:
        memory = hit.memory
        mark = "superseded: " if hit.superseded_by else "archived: " if hit.archived else ""
        title = paint.spans((mark, "warning"), paint.marked(memory.title, hit.title_marks))
        where = " · ".join(
            str(fact)
            for fact in (memory.squad and "/".join(memory.squad.split("/")[-2:]), memory.date)
            if fact
        )
        lines = _line(
            memory.kind,
            "secondary",
            title,
            (where, "muted"),
            paint.marked(hit.snippet, hit.snippet_marks, "muted"),
        )
        return Offer(memory.id, lines, partial(self.browser.land, memory))

    def _offers(self, text: str) -> tuple[list[Offer], Results]:
        from rapidfuzz import fuzz, process

        results = Results([], [])
        if self.memory.indexed:
            asked = parse(text, True, self.memory.workspace.settings.date_order)
            squad = self.browser.squad
            results = lookup(self.memory.index, asked, _MOST_HITS, self.memory.today, squad and squad.name)
        things: list[Offer | Place] = [*self.commands, *self.places.values()]
        names = [
            fold(self._place_name(thing) if isinstance(thing, Place) else thing.name) for thing in things
        ]
        wanted = fold(text).split()
        # A name whose words start with those typed comes first; one that is only alike, after the memory.
        sure = [
            n
            for n, name in enumerate(names)
            if all(f" {word}" in f" {name} {name.replace('/', ' ')}" for word in wanted)
        ]
        tails = [name.rpartition("/")[2] for name in names]
        alike = [
            match[2]
            for match in process.extract(" ".join(wanted), tails, scorer=fuzz.ratio, score_cutoff=72, limit=3)
        ]
        sure.sort(key=lambda n: (tails[n] != " ".join(wanted), not tails[n].startswith(wanted[0])))
        first, last = (
            [self._place(t) if isinstance(t := things[n], Place) else t for n in found]
            for found in (sure[:4], [n for n in alike if n not in sure])
        )
        return [*first, *map(self._hit, results.hits), *last], results

    def _search(self) -> None:
        text = self.input.value

        def show(offers: list[Offer], remarks: list[str]) -> None:
            self._answered = text
            self.rows.empty = "\n".join(["Nothing matches.", *remarks])
            self.rows.show(offers, keep=False)
            set_title(self.dialog, "Search", remarks[0] if remarks and offers else _HINT)
            if self._entered and text == self.input.value:
                self._entered = False
                self.rows.action_choose()

        def found(result: tuple[list[Offer], Results]) -> None:
            show(
                result[0],
                result[1].remarks
                if self.memory.indexed
                else ["Still indexing; memory joins the list in a moment."],
            )
            if not self.memory.indexed:
                self.set_timer(0.2, lambda: self._search() if text == self.input.value else None)

        if text.strip():
            self.jobs.run(
                "search", lambda: self._offers(text), found, lambda error: show([], [explain(error)])
            )
        else:
            recent = [
                self._place(self.places[key], "recent") for key in self.memory.recent() if key in self.places
            ]
            self.jobs.run("search", tuple, lambda _: show([*recent[:3], *self.commands], []))

    def on_input_changed(self) -> None:
        if self.input.value != printable(self.input.value):
            self.input.value = printable(self.input.value)
        self._search()

    def on_input_submitted(self) -> None:
        # A quick typist's Enter is for the whole query, not for the hits of its first letters.
        self._entered = self._answered != self.input.value
        if not self._entered:
            self.rows.action_choose()

    def action_move(self, rows: int) -> None:
        self.rows.action_move(rows)

    def on_rows_chosen(self) -> None:
        if self.rows.current and self.is_active:
            self.dismiss()
            self.app.call_later(self.rows.current.run)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()
