"""The command palette: memory, Squads and commands in one list."""

from collections.abc import Mapping

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from squadmem.errors import explain
from squadmem.store.browse import Glance
from squadmem.text import printable
from squadmem_tui.palette.offers import Offer, Offered, Offers
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.commands import commands
from squadmem_tui.shell.jobs import Jobs
from squadmem_tui.shell.places import Place
from squadmem_tui.widgets.bars import Bar
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_title

_HINT = '"phrase"  -word  kind:gotcha  squad:loja  since:2026-05  in:archive'


class PaletteScreen(ModalScreen[None]):
    BINDINGS = [
        Binding("escape", "dismiss", "Close"),
        Binding("down,ctrl+n,tab", "move(1)", show=False, priority=True),
        Binding("up,ctrl+p,shift+tab", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(8)", show=False, priority=True),
        Binding("pageup", "move(-8)", show=False, priority=True),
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
            lambda offer: offer.lines,
            lambda offer: offer.key,
            id="offers",
            tall=2,
            one_click=True,
            classes="",
        )
        self.rows.can_focus = False
        self.remarks = Bar(id="remarks")
        self._answered = ""  # The query on show.
        self._entered = False  # Enter waits for a newer one.

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            set_title(dialog, "Search", _HINT)
            yield from (self.input, self.remarks, self.rows)

    def on_mount(self) -> None:
        self._search()

    def _search(self) -> None:
        text, indexed = self.input.value, self.shell.store.indexed

        def find() -> Offered:
            return self.offers.matching(text) if text.strip() else Offered(self.offers.before_typing(), [])

        def show(found: Offered) -> None:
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

    def on_rows_chosen(self) -> None:
        if self.rows.current and self.is_active:
            self.dismiss()
            self.app.call_later(self.rows.current.run)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()
