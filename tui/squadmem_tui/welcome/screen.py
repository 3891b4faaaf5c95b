"""What is shown where there is no workspace."""

import contextlib
import os
from pathlib import Path
from typing import cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen

from squadmem.linking.checkout import checkout_at
from squadmem.store import Store
from squadmem.store.demo import throwaway_demo
from squadmem.store.links import FIRST_WORKSPACE, known_workspaces
from squadmem_tui.shell.app import YOU, Shell
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title


class WelcomeScreen(Screen[None]):
    AUTO_FOCUS = "#ways"
    BINDINGS = [
        Binding("d", "demo", "Explore the demo", tooltip="a small company, thrown away when you quit"),
        Binding("l", "link", "Link this repository", tooltip="to a Squad in your workspace"),
        Binding("n", "create", "Create a workspace", tooltip="here, in git"),
        Binding("i", "import", "Import", tooltip="ADRs or notes, into a new workspace"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        super().__init__()
        self._cleanup = cleanup
        self.page = Page(id="welcome", classes="")
        self.rows = Rows[Binding](
            lambda way: spans((f"{way.key}  ", "key"), f"{way.description:22}", (way.tooltip, "muted")),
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
        ways = (way for way in self.BINDINGS if isinstance(way, Binding))
        self.rows.show([way for way in ways if self.check_action(way.action, ())])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "link" or checkout_at(str(Path.cwd())) is not None

    async def on_rows_chosen(self) -> None:
        if self.rows.current:
            await self.app.run_action(self.rows.current.action, self)

    def action_demo(self) -> None:
        cast(Shell, self.app).open(*self._cleanup.enter_context(throwaway_demo()))

    def action_link(self) -> None:
        from squadmem_tui.forms.link import LinkScreen

        shell = cast(Shell, self.app)
        roots = known_workspaces() or [os.path.expanduser(FIRST_WORKSPACE)]

        def chosen(key: str) -> None:
            store = Store.at(roots[int(key) - 1], YOU)
            if str(store.root) not in known_workspaces():
                shell.notify(" ".join(["The workspace is ready.", *store.make_workspace()]))
            shell.open(store.root)
            shell.push_screen(LinkScreen(None))

        shell.choose("Keep its memory in", [(str(n), root) for n, root in enumerate(roots, 1)], chosen)

    def action_create(self) -> None:
        store = Store.at(Path.cwd(), YOU)
        self.app.notify(" ".join(["The workspace is ready.", *store.make_workspace()]))
        cast(Shell, self.app).open(store.root)

    def action_import(self) -> None:
        from squadmem_tui.forms.importing import ImportScreen

        app = self.app
        self.action_create()
        app.push_screen(ImportScreen(None))
