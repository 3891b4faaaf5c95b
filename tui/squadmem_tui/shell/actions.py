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
    Binding("r", "app.review", "Review", False, tooltip="Settle what is new, alike, repeated or outdated"),
    Binding("d", "app.decay", "Decay", False, tooltip="Preview and apply decay"),
    Binding("t", "app.timeline", "Timeline", False, tooltip="See what happened here, by day"),
    Binding("H", "app.health", "Health", False, tooltip="See how the memory is doing"),
    Binding("p", "app.plans", "Plans", False, tooltip="Resume and checkpoint plans"),
    Binding("a", "app.activity", "Activity", False, tooltip="See what changed, and who changed it"),
    Binding("u", "undo", "Undo", False, tooltip="Take back your last change"),
    Binding("U", "redo", "Redo", False, tooltip="Bring back what you last undid"),
    Binding("E", "correct", "Edit", False, tooltip="Correct this title or text in a form"),
    Binding("m", "move", "Move", False, tooltip="Refile this entry, or rename or move this Squad"),
    Binding("x", "retire", "Retire", False, tooltip="Take this out of briefs and recall, with a reason"),
    Binding("X", "restore", "Restore", False, tooltip="Put this back in force, or back in full"),
    Binding("i", "pin", "Pin", False, tooltip="Keep this from ageing, or let it age again"),
    Binding("e", "edit", "Editor", False, tooltip="Open this in your editor, at its line"),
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

    def squad_in_focus(self) -> str | None:
        """The Squad that `m`, `x` and `X` act on in place of the subject."""
        return None

    def to_review(self) -> int:
        return len(self.shell.waiting or ())

    def _selected(self) -> Memory:
        if not (memory := self.subject()):
            raise SquadmemError("Select an entry or a note first.")
        return memory

    def action_correct(self) -> None:
        self.shell.open_form("edit", self._selected().id)

    def action_move(self) -> None:
        from squadmem.operations.move import Move

        if squad := self.squad_in_focus():
            self.shell.open_form("move", squad)
            return
        memory = self._selected()
        others = [(one.name, one.name) for one in self.store.browse.tree().squads if one.name != memory.squad]
        if not memory.is_entry or not others:
            raise SquadmemError("Only an entry of a ledger moves, and to another Squad.")
        self.shell.choose(
            "Move it to", others, lambda name: self.shell.confirm(Move(memory.id, name), "Move")
        )

    def action_retire(self) -> None:
        self.shell.open_form("retire", self.squad_in_focus() or self._selected().id)

    def action_restore(self) -> None:
        from squadmem.operations.restore import Restore

        self.shell.confirm(Restore(self.squad_in_focus() or self._selected().id), "Restore")

    def action_pin(self) -> None:
        from squadmem.operations.pin import Pin

        memory = self._selected()
        pinned = not self.store.browse.is_pinned(memory)
        self.shell.confirm(Pin(memory.id, pinned), "Pin" if pinned else "Unpin")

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

        if self.app.no_color:
            raise SquadmemError("NO_COLOR is set, so the terminal's own colours are used.")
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

        choose_link(self.shell, self._selected())

    def on_page_link_clicked(self, event: Page.LinkClicked) -> None:
        from squadmem_tui.shell.links import follow

        memory = self.subject()
        follow(self.shell, memory.path if memory else "", event.target)
