"""Asking for custom decay thresholds."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input

from squadmem.errors import SquadmemError
from squadmem.store import Store
from squadmem.store.decay import Preset
from squadmem_tui.widgets.titles import set_title


class ThresholdsScreen(ModalScreen[Preset | None]):
    BINDINGS = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, store: Store, start: Preset) -> None:
        super().__init__()
        self.store = store
        self.input = Input("/".join(map(str, start.days)), restrict=r"[0-9/ ]*", classes="dialog")

    def compose(self) -> ComposeResult:
        set_title(self.input, "Days until summary / one-liner / archive", "enter previews · esc cancels")
        yield self.input

    def on_input_submitted(self) -> None:
        try:
            self.dismiss(self.store.decay.preset("/".join(self.input.value.replace("/", " ").split()) or "/"))
        except SquadmemError:
            self.app.notify("Give three rising numbers of days, such as 10/40/120.", severity="error")
