"""The form that links a code repository to a Squad."""

from pathlib import Path

from squadmem.operations.link import Link
from squadmem.store.changes import ChangeSet
from squadmem_tui.forms.fields import Field, TextField
from squadmem_tui.forms.form import FormScreen, Values
from squadmem_tui.shell.places import squad_key


class LinkScreen(FormScreen):
    def __init__(self, squad: str | None) -> None:
        super().__init__("Link a repository")
        self.squad, self.folder = squad or "", ""

    def make_fields(self) -> list[Field]:
        if not Path.cwd().is_relative_to(self.store.root):
            self.folder = str(Path.cwd())
        folder = self.folder or "A code repository, or a folder of one"
        squad = (
            f"{self.squad} (or another, or a new time/squad)"
            if self.squad
            else "A Squad's name, or a new time/squad"
        )
        return [
            TextField("folder", "Folder", folder, one_line=True),
            TextField("squad", "Squad", squad, one_line=True),
        ]

    def is_ready_untouched(self) -> bool:
        return bool(self.folder and self.squad)

    def operation(self, values: Values, touched: Values) -> Link:
        folder = values["folder"].strip().strip("'\"") or self.folder
        return Link(folder, values["squad"].strip() or self.squad, create=True)

    def previewed(self, change: ChangeSet) -> None:
        if change.title and not change.edits:
            self.diff.say("The workspace has this link. Saving notes where the folder is on this machine.")

    def saved(self, values: Values) -> None:
        from squadmem.store import wiring

        link = self.operation(values, {})
        self.store.links.adopt(link.folder)
        self.shell.on_files_changed()
        self.shell.go_to(squad_key(self.store.browse.squad(link.squad).name))
        if not wiring.is_wired_for_the_user():
            self.app.notify("No agent is wired for your repositories yet. Press I to wire them.")
