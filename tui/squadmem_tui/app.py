"""Wiring: the open workspace, its watcher, and which screen comes first."""

import contextlib
import gc
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.binding import Binding
from textual.css.query import NoMatches
from textual.dom import DOMNode
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.widgets import Input

from squadmem.errors import explain
from squadmem.text import one_line, printable
from squadmem.workspace.root import Workspace
from squadmem_tui import paint
from squadmem_tui.memory import OpenMemory
from squadmem_tui.screens.base import BaseScreen
from squadmem_tui.screens.browse import BrowseScreen
from squadmem_tui.typeahead import TypeAhead


class FilesChanged(Message):
    pass


class Progressed(Message):
    pass


class SquadmemApp(App[None]):
    TITLE = "squadmem"
    CSS_PATH = ["app.tcss", *sorted(Path(__file__).parent.glob("screens/*.tcss"))]
    ENABLE_COMMAND_PALETTE = False  # Ours searches memory too.
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-normal"), (170, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall")]

    memory: OpenMemory
    browser: BrowseScreen

    def __init__(
        self,
        workspace: Workspace | None,
        squad: str | None = None,
        cleanup: contextlib.ExitStack | None = None,
    ) -> None:
        super().__init__()
        self.cleanup = cleanup or contextlib.ExitStack()
        self.animation_level = "none"
        self._typeahead = TypeAhead(self)
        self._first, self._opened = (workspace, squad), False
        for theme in paint.THEMES:
            self.register_theme(theme)
        self.theme = paint.THEMES[0].name

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Paste) and isinstance(self.focused, Input):
            event.text = one_line(event.text)  # An input would keep only the first line.
        if self._typeahead.admits(event):
            await super().on_event(event)

    def on_mount(self) -> None:
        workspace, squad = self._first
        if workspace:
            self.open(workspace, squad)
        else:
            from squadmem_tui.screens.welcome import WelcomeScreen

            self.push_screen(WelcomeScreen())

    def open(self, workspace: Workspace, squad: str | None = None) -> None:
        self.memory, self._opened = OpenMemory(workspace), True
        if (theme := str(self.memory.remembered.get("theme"))) in self.available_themes:
            self.theme = theme
        self.browser = BrowseScreen(squad)
        self.push_screen(self.browser)

    def settle(self) -> None:
        """Start what can wait until the first frame is on screen."""
        gc.freeze()
        gc.set_threshold(50_000)  # Fewer pauses: a screenful of text is many small objects.
        gc.enable()
        self.browser.jobs.run(
            "watch",
            lambda: self.memory.watch(lambda: self.post_message(FilesChanged())),
            lambda _: self.on_files_changed(),
        )

    def _tell(self, news: Callable[[BaseScreen], None]) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, BaseScreen) and screen.is_mounted:
                with contextlib.suppress(NoMatches):  # A screen that is closing has lost its widgets.
                    news(screen)

    def on_files_changed(self) -> None:
        memory = self.memory
        memory.version += 1
        if problem := memory.workspace.new_problem():
            self.notify(f"{problem} Until then the last good settings hold.", severity="error")
        self._tell(lambda screen: screen.files_changed())
        self.browser.jobs.run(
            "index", lambda: memory.refresh_index(lambda: self.post_message(Progressed())), self._indexed
        )

    def _indexed(self, _: None) -> None:
        self._tell(lambda screen: screen.index_changed())
        self.on_progressed()

    def on_progressed(self) -> None:
        self._tell(BaseScreen.show_header)

    def on_unmount(self) -> None:
        if self._opened:
            self.memory.close()

    async def run_action(
        self,
        action: Any,
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """A failure in one action is a notice, not the end of the app."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except Exception as error:
            self.notify(explain(error), severity="error")
            return True

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Notices quote users' text, so they are never markup."""
        timeout = timeout or (10 if severity != "information" else 3 + len(message) / 50)
        super().notify(
            printable(message[:2000]),
            title=printable(title),
            severity=severity,
            timeout=timeout,
            markup=False,
        )

    def action_help_quit(self) -> None:
        self.notify("Press ctrl+q to quit. A form's draft is kept.")

    def get_key_display(self, binding: Binding) -> str:
        names = {"escape": "esc", "enter": "enter", "backspace": "bksp", "tab": "tab"}
        return binding.key_display or names.get(binding.key) or super().get_key_display(binding)
