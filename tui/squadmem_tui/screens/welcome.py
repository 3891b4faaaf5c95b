"""What is shown where there is no workspace."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen

from squadmem.demo import throwaway
from squadmem.sync.driver import init_workspace
from squadmem.workspace.root import Workspace
from squadmem_tui import paint
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.rows import Rows
from squadmem_tui.widgets.titles import set_title

if TYPE_CHECKING:
    from squadmem_tui.app import SquadmemApp


class WelcomeScreen(Screen[None]):
    AUTO_FOCUS = "#ways"
    BINDINGS = [
        Binding("d", "demo", "Explore the demo", tooltip="a small company, thrown away when you quit"),
        Binding("n", "create", "Create a workspace", tooltip="here, in git"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.page = Page(id="welcome", classes="")
        self.rows = Rows[Binding](
            lambda way: paint.spans((f"{way.key}  ", "key"), f"{way.description:20}", (way.tooltip, "muted")),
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
                paint.spans(
                    about, "\n\n", ("There is no workspace at or above ", "muted"), (str(Path.cwd()), "code")
                )
            ]
        )
        self.rows.show([way for way in self.BINDINGS if isinstance(way, Binding)])

    async def on_rows_chosen(self) -> None:
        if self.rows.current:
            await self.app.run_action(self.rows.current.action, self)

    def action_demo(self) -> None:
        app = cast("SquadmemApp", self.app)
        app.open(app.cleanup.enter_context(throwaway()), "produto/loja/frontend")

    def action_create(self) -> None:
        workspace = Workspace(Path.cwd())
        self.app.notify(" ".join(["The workspace is ready.", *init_workspace(workspace)]))
        cast("SquadmemApp", self.app).open(workspace)
