"""The app: which screen comes first, and the ways between them. A screen is imported when first opened."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from squadmem.model import Memory
from squadmem.store import Clock, system_clock
from squadmem_tui import theme
from squadmem_tui.browse.screen import BrowseScreen
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.screen import NARROW, WIDE, BaseScreen


class SquadmemApp(Shell):
    TITLE = "squadmem"
    CSS_PATH = ["app.tcss", *sorted(Path(__file__).parent.glob("*/*.tcss"))]
    ENABLE_COMMAND_PALETTE = False  # Ours searches memory too.
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (NARROW, "-normal"), (WIDE, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]

    browser: BrowseScreen

    def __init__(
        self, root: Path | None, squad: str | None, cleanup: contextlib.ExitStack, clock: Clock = system_clock
    ) -> None:
        """`cleanup` is closed once the app has ended."""
        super().__init__(clock)
        self._start, self._cleanup = (root, squad), cleanup
        self.animation_level = "none"
        themes = (theme.PLAIN,) if self.no_color else theme.THEMES
        for ours in themes:
            self.register_theme(ours)
        self.theme = themes[0].name

    def on_mount(self) -> None:
        root, squad = self._start
        if root:
            self.open(root, squad)
        else:
            from squadmem_tui.welcome.screen import WelcomeScreen

            self.push_screen(WelcomeScreen(self._cleanup))

    def open(self, root: Path, squad: str | None = None) -> None:
        super().open(root, squad)
        self.browser = BrowseScreen(squad)
        self.push_screen(self.browser)

    def home(self) -> None:
        """Close every screen above the main one."""
        for _ in self.screen_stack[self.screen_stack.index(self.browser) + 1 :]:
            self.pop_screen()

    def go_to(self, place: str) -> None:
        self.home()
        self.browser.go_to(place)

    def read_ahead(self, place: str) -> None:
        self.browser.read_ahead(place)

    def reveal(self, memory: Memory) -> None:
        self.home()
        self.browser.reveal(memory)

    def read(self, heading: str, source: Memory | Callable[[], str], whole: bool = False) -> None:
        from squadmem_tui.reading.screen import ReadingScreen

        self.push_screen(ReadingScreen(heading, source, whole))

    def open_form(self, form: Literal["edit", "move", "retire"], name: str) -> None:
        from squadmem_tui.forms.corrections import EditScreen, MoveSquadScreen, RetireScreen

        self.push_screen({"edit": EditScreen, "move": MoveSquadScreen, "retire": RetireScreen}[form](name))

    def _switch_to(self, screen: type[BaseScreen], *arguments: object) -> None:
        if not isinstance(self.screen, screen):
            self.home()
            self.push_screen(screen(*arguments))

    def action_decay(self) -> None:
        from squadmem_tui.decay.screen import DecayScreen

        self._switch_to(DecayScreen)

    def action_health(self) -> None:
        from squadmem_tui.health.screen import HealthScreen

        self._switch_to(HealthScreen)

    def action_plans(self) -> None:
        from squadmem_tui.plans.screen import PlansScreen

        self._switch_to(PlansScreen)

    def action_activity(self) -> None:
        from squadmem_tui.activity.screen import ActivityScreen

        self._switch_to(ActivityScreen)

    def action_review(self) -> None:
        from squadmem_tui.review.screen import ReviewScreen

        self._switch_to(ReviewScreen)

    def action_timeline(self) -> None:
        from squadmem_tui.timeline.screen import TimelineScreen

        place = self.browser.tree_rows.current
        self._switch_to(TimelineScreen, place.squad_path if place else "")

    def action_palette(self) -> None:
        from squadmem_tui.palette.screen import PaletteScreen

        tree, squad = self.browser.places, self.browser.squad
        self.push_screen(PaletteScreen(self, tree.places, tree.glances, squad.name if squad else None))

    def action_keys(self) -> None:
        from squadmem_tui.help.screen import HelpScreen

        self.push_screen(HelpScreen(self.screen))

    def action_sync(self) -> None:
        self.browser.git.sync()
