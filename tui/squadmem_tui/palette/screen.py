"""The command palette: memory, Squads and commands in one list."""

from collections.abc import Mapping

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from textual.screen import ModalScreen
from textual.timer import Timer
from textual.widgets import Input

from squadmem.errors import explain
from squadmem.store.browse import Glance
from squadmem.text import printable
from squadmem_tui.palette import preview
from squadmem_tui.palette.offers import INDENT, Offer, Offered, Offers
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.commands import commands
from squadmem_tui.shell.jobs import Jobs
from squadmem_tui.shell.places import Place
from squadmem_tui.shell.screen import NARROW
from squadmem_tui.widgets.bars import Bar
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title

_HINT = '"phrase"  -word  kind:gotcha  squad:loja  since:7d  in:archive'


class PaletteScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("escape", "dismiss", "Close"),
        Binding("down,ctrl+n,tab", "move(1)", show=False, priority=True),
        Binding("up,ctrl+p,shift+tab", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(8)", show=False, priority=True),
        Binding("pageup", "move(-8)", show=False, priority=True),
        Binding("shift+down", "read(3)", show=False, priority=True),
        Binding("shift+up", "read(-3)", show=False, priority=True),
    ]

    def __init__(
        self, shell: Shell, places: list[Place], glances: Mapping[str, Glance], squad: str | None
    ) -> None:
        """It opens over the screen that is on show, and offers that screen's commands."""
        super().__init__()
        self.shell, self.jobs = shell, Jobs(self, shell.report)
        others = [command for command in commands(shell.screen) if command.binding.action != "app.palette"]
        self.offers = Offers(shell, others, places, glances, squad)
        self.input = Input(
            placeholder="Search memory, or type a Squad or a command",
            id="query",
            select_on_focus=False,
        )
        self.input.cursor_blink = False
        self.rows = Rows[Offer](
            self._draw,
            lambda offer: offer.key,
            id="offers",
            tall=2,
            one_click=True,
            classes="",
        )
        self.rows.can_focus = False
        self.preview = Page(id="preview", classes="")
        self.preview.can_focus = False
        self._pause: Timer | None = None
        self.remarks = Bar(id="remarks")
        self._answered = ""  # The query on show.
        self._entered = False  # Enter waits for a newer one.

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            set_title(dialog, "Search", _HINT)
            yield from (self.input, self.remarks, Container(self.rows, self.preview, id="results"))

    def on_mount(self) -> None:
        self._search()

    def _draw(self, offer: Offer) -> list[Text]:
        width = max(1, self.rows.scrollable_content_region.width - INDENT - 2)
        lines = [offer.detail]
        if self.rows.tall == 3:  # The second line takes all the rest, and is cut where it ends.
            cut = offer.detail.plain.rfind(" ", 0, width + 1) + 1 if len(offer.detail) > width else 0
            lines = list(offer.detail.divide([cut])) if cut else [offer.detail, Text()]
        return [offer.line, *(spans(" " * INDENT, line) for line in lines)]

    def _search(self) -> None:
        text, indexed = self.input.value, self.shell.store.indexed

        def find() -> Offered:
            return self.offers.matching(text) if text.strip() else Offered(self.offers.before_typing(), [])

        def show(found: Offered) -> None:
            self.rows.tall = 3 if text.strip() and self.app.size.width >= NARROW else 2
            self.rows.show(found.offers, keep=False)
            self._remark(found)
            if not found.settled:
                self.jobs.run("meaning", lambda: self.offers.matching(text, by_meaning=True), add)
            if found.settled or found.offers:
                self._answer(text)
            if text.strip() and not indexed:
                self.set_timer(0.2, lambda: self._search() if text == self.input.value else None)

        def add(found: Offered) -> None:
            """The row under the cursor, and those above it, stay where they are."""
            if text == self.input.value:
                staying = {offer.key: offer for offer in self.rows.items[: self.rows.cursor + 1]}
                self.rows.show(list((staying | {offer.key: offer for offer in found.offers}).values()))
                self._remark(found)
                self._answer(text)

        self.jobs.run("search", find, show, lambda error: show(Offered([], [explain(error)])))

    def _remark(self, found: Offered) -> None:
        self.rows.empty = "\n".join(["Nothing matches.", *found.remarks])
        self.remarks.show((" ".join(found.remarks) if found.offers else "", "warning"))

    def _answer(self, text: str) -> None:
        self._answered = text
        if self._entered and text == self.input.value:
            self._entered = False
            self.rows.action_choose()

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

    def action_read(self, lines: int) -> None:
        self.preview.action_lines(lines)

    def on_rows_moved(self) -> None:
        offer = self.rows.current
        self.preview.show(offer.preview if offer else tuple, offer and (offer.key, self.input.value))
        self.preview.bring_into_view(preview.has_a_match)
        if self._pause:
            self._pause.stop()
        if offer and offer.place:
            self._pause = self.set_timer(0.05, lambda: self.shell.read_ahead(offer.place))

    def on_rows_chosen(self) -> None:
        if self.rows.current and self.is_active:
            self.dismiss()
            self.rows.current.run()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()
