"""What is shown where there is no workspace."""

import contextlib
from pathlib import Path
from typing import cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen

from squadmem.operations.make_workspace import MakeWorkspace
from squadmem.store import Store
from squadmem.store.live import throwaway_demo
from squadmem_tui.shell.app import YOU, Shell
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title


class WelcomeScreen(Screen[None]):
    AUTO_FOCUS = "#ways"
    BINDINGS = [
        Binding("d", "demo", "Explore the demo", tooltip="a small company, thrown away when you quit"),
        Binding("n", "create", "Create a workspace", tooltip="here, in git"),
        Binding("i", "import", "Import", tooltip="ADRs or notes, into a new workspace"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        super().__init__()
        self._cleanup = cleanup
        self.page = Page(id="welcome", classes="")
        self.rows = Rows[Binding](
            lambda way: spans((f"{way.key}  ", "key"), f"{way.description:20}", (way.tooltip, "muted")),
            lambda way: way.key,
            id="ways",
            one_click=True,
            classes="",
        )

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            set_title(dialog, "Welcome to squadmem")
            yield self.page
            yield self.rows

    def on_mount(self) -> None:
        about = (
            "Your coding agents' memory, as Markdown in git: a tree of Times (teams) and their Squads, "
            "each with its state, decisions and gotchas."
        )
        self.page.show(
            lambda: [
                spans(
                    about, "\n\n", ("There is no workspace at or above ", "muted"), (str(Path.cwd()), "code")
                )
            ]
        )
        self.rows.show([way for way in self.BINDINGS if isinstance(way, Binding)])

    async def on_rows_chosen(self) -> None:
        if self.rows.current:
            await self.app.run_action(self.rows.current.action, self)

    def action_demo(self) -> None:
        cast(Shell, self.app).open(*self._cleanup.enter_context(throwaway_demo()))

    def action_create(self) -> None:
        store = Store.at(Path.cwd(), YOU)
        store.apply(MakeWorkspace())
        self.app.notify(" ".join(["The workspace is ready.", *store.git.init()]))
        cast(Shell, self.app).open(store.root)

    def action_import(self) -> None:
        from squadmem_tui.forms.importing import ImportScreen

        app = self.app
        self.action_create()
        app.push_screen(ImportScreen(None))
