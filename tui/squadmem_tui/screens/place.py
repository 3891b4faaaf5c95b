"""The actions of every screen that is read rather than typed into."""

import dataclasses

from textual.binding import Binding

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.text import plural, printable
from squadmem_tui import drafts
from squadmem_tui.screens.base import BaseScreen, screen_class
from squadmem_tui.widgets.page import Page

_SHARED = [
    Binding("slash,ctrl+p", "palette", "Search", tooltip="Search memory, Squads and commands"),
    Binding("d", "go('decay')", "Decay", False, tooltip="Preview and apply decay"),
    Binding("h", "go('health')", "Health", False, tooltip="See how the memory is doing"),
    Binding("p", "go('plans')", "Plans", False, tooltip="Resume and checkpoint plans"),
    Binding("a", "go('activity')", "Activity", False, tooltip="See what changed, and who changed it"),
    Binding("u", "undo", "Undo", False, tooltip="Take back the last change"),
    Binding("e", "edit", "Edit", False, tooltip="Open this in your editor, at its line"),
    Binding("g", "links", "Follow a link", False, tooltip="Go to a link in this text"),
    Binding("z", "zoom", "Zoom", False, tooltip="Fill the screen with this pane"),
    Binding("S", "sync", "Sync", False, tooltip="Commit memory, merge the remote and push"),
    Binding("R", "aggregate", "Recompute L1", False, tooltip="Bring every Time's STATE up to date"),
    Binding("I", "install", "Install agent wiring", False, tooltip="Add hooks, slash commands and MCP"),
    Binding("D", "drafts", "Drafts", False, tooltip="Read the forms that were left unsaved"),
    Binding("T", "theme", "Theme", False, tooltip="Choose the colours"),
    Binding("q", "app.quit", "Quit", False, tooltip="Leave squadmem"),
]


def featured(*keys: str) -> list[Binding]:
    """Shared actions that a screen also shows in its key bar."""
    return [
        dataclasses.replace(binding, show=True)
        for key in keys
        for binding in _SHARED
        if binding.key.split(",")[0] == key
    ]


class PlaceScreen(BaseScreen):
    BINDINGS = list(_SHARED)

    def subject(self) -> Memory | None:
        """The memory that `e` edits and `g` takes its links from."""
        return None

    def action_palette(self) -> None:
        self.app.push_screen(screen_class("palette")(self))

    def home(self) -> None:
        for _ in self.app.screen_stack[self.app.screen_stack.index(self.squadmem.browser) + 1 :]:
            self.app.pop_screen()

    def action_go(self, module: str) -> None:
        if not isinstance(self, screen_class(module)):
            self.home()
            self.app.push_screen(screen_class(module)())

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def action_undo(self, number: int | None = None) -> None:
        from squadmem.changes.history import records
        from squadmem.sessions.undo import plan_undo

        # The number is fixed now, so that what is undone is what was shown, whoever writes meanwhile.
        workspace = self.memory.workspace
        chosen = number or next((record.number for record in records(workspace, 1)), None)
        self.confirm(lambda: plan_undo(workspace, chosen), "Make this change")

    def action_aggregate(self) -> None:
        from squadmem.l1 import plan_aggregate

        self.write(lambda: plan_aggregate(self.memory.workspace))

    def action_install(self) -> None:
        from squadmem.agents.install import AGENTS, plan_install

        def chosen(key: str | None) -> None:
            if key:
                self.confirm(
                    lambda: plan_install(self.memory.workspace, [AGENTS[int(key) - 1]]),
                    "Install",
                )

        self.app.push_screen(
            screen_class("choice")(
                "Wire this workspace for", [("1", "Claude Code"), ("2", "Codex"), ("3", "Cursor")]
            ),
            chosen,
        )

    def action_sync(self) -> None:
        self.squadmem.browser.git.sync()

    def action_drafts(self) -> None:
        text = "\n\n".join(draft.markdown() for draft in drafts.everything(self.memory.workspace))
        self.app.push_screen(screen_class("reading")("Drafts", lambda: text or "No form was left unsaved."))

    def action_theme(self) -> None:
        def chosen(name: str | None) -> None:
            if name:
                self.app.theme = self.memory.remembered["theme"] = name
                self.memory.save()

        names = sorted(
            (name for name in self.app.available_themes if "ansi" not in name),
            key=lambda name: ("squadmem" not in name, name),
        )
        self.app.push_screen(screen_class("choice")("Theme", [(name, name) for name in names]), chosen)

    def action_edit(self) -> None:
        from squadmem_tui.editor import edit

        memory = self.subject()
        if not memory:
            raise SquadmemError("There is no file here to edit. Select an entry or a note first.")
        edit(self.app, self.memory.workspace.locate(memory.path), memory.line)
        self.squadmem.on_files_changed()

    def action_links(self) -> None:
        from squadmem_tui.links import choose_link

        choose_link(self)

    def on_page_link_clicked(self, event: Page.LinkClicked) -> None:
        from squadmem_tui.links import follow

        follow(self, event.target)

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(printable(text))
        self.app.notify(f"Sent {plural(len(text), 'character')} to the terminal's clipboard.")
