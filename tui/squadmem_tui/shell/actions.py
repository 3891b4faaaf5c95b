"""The actions of every screen that is read rather than typed into."""

import dataclasses

from textual.binding import Binding

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem_tui.shell import drafts
from squadmem_tui.shell.screen import BaseScreen
from squadmem_tui.widgets.page import Page

_SHARED = [
    Binding("slash,ctrl+p", "app.palette", "Search", tooltip="Search memory, Squads and commands"),
    Binding("d", "app.decay", "Decay", False, tooltip="Preview and apply decay"),
    Binding("h", "app.health", "Health", False, tooltip="See how the memory is doing"),
    Binding("p", "app.plans", "Plans", False, tooltip="Resume and checkpoint plans"),
    Binding("a", "app.activity", "Activity", False, tooltip="See what changed, and who changed it"),
    Binding("u", "undo", "Undo", False, tooltip="Take back your last change"),
    Binding("U", "redo", "Redo", False, tooltip="Bring back what you last undid"),
    Binding("e", "edit", "Edit", False, tooltip="Open this in your editor, at its line"),
    Binding("g", "links", "Follow a link", False, tooltip="Go to a link in this text"),
    Binding("z", "zoom", "Zoom", False, tooltip="Fill the screen with this pane"),
    Binding("S", "app.sync", "Sync", False, tooltip="Commit memory, merge the remote and push"),
    Binding("R", "aggregate", "Recompute L1", False, tooltip="Bring every Time's STATE up to date"),
    Binding("I", "install", "Install agent wiring", False, tooltip="Add hooks, slash commands and MCP"),
    Binding("M", "meaning", "Search by meaning", False, tooltip="Turn it on or off, for all your workspaces"),
    Binding("D", "drafts", "Drafts", False, tooltip="Read the forms that were left unsaved"),
    Binding("T", "theme", "Theme", False, tooltip="Choose the colours"),
    Binding("q", "app.quit", "Quit", False, tooltip="Leave squadmem"),
]


def featured(*keys: str) -> list[Binding]:
    """Shared actions that a screen also shows in its key bar."""
    by_key = {binding.key.partition(",")[0]: binding for binding in _SHARED}
    return [dataclasses.replace(by_key[key], show=True) for key in keys]


class ActionScreen(BaseScreen):
    BINDINGS = list(_SHARED)

    def subject(self) -> Memory | None:
        """The memory that `e` edits and `g` takes its links from."""
        return None

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def action_undo(self) -> None:
        # The number is fixed now, so that what is undone is what was shown, whoever writes meanwhile.
        self.undo(self.store.changes.to_undo())

    def action_redo(self) -> None:
        self.undo(self.store.changes.to_redo())

    def undo(self, number: int) -> None:
        from squadmem.operations.undo import Undo

        self.shell.confirm(Undo(number), "Make this change")

    def action_aggregate(self) -> None:
        from squadmem.operations.aggregate import Aggregate

        self.shell.apply(Aggregate())

    def action_install(self) -> None:
        from squadmem_tui.shell.wiring import choose_wiring

        choose_wiring(self.shell)

    def action_meaning(self) -> None:
        from squadmem_tui.shell.meaning import switch_meaning

        switch_meaning(self.shell)

    def action_drafts(self) -> None:
        text = "\n\n".join(draft.markdown() for draft in drafts.everything(self.store))
        self.shell.read("Drafts", lambda: text or "No form was left unsaved.")

    def action_theme(self) -> None:
        def chosen(name: str) -> None:
            self.app.theme = self.shell.preferences.theme = name
            self.shell.preferences.save()

        names = [name for name in self.app.available_themes if "ansi" not in name]
        names.sort(key=lambda name: ("squadmem" not in name, name))
        self.shell.choose("Theme", [(name, name) for name in names], chosen)

    def action_edit(self) -> None:
        from squadmem_tui.shell.editor import edit

        memory = self.subject()
        if not memory:
            raise SquadmemError("There is no file here to edit. Select an entry or a note first.")
        edit(self.app, self.store.browse.on_disk(memory.path), memory.line)
        self.shell.on_files_changed()

    def action_links(self) -> None:
        from squadmem_tui.shell.links import choose_link

        memory = self.subject()
        if not memory:
            raise SquadmemError("Select an entry or a note first.")
        choose_link(self.shell, memory)

    def on_page_link_clicked(self, event: Page.LinkClicked) -> None:
        from squadmem_tui.shell.links import follow

        memory = self.subject()
        follow(self.shell, memory.path if memory else "", event.target)
