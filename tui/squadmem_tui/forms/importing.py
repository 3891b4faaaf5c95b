"""The form that brings in another tool's memory."""

from textual import events
from textual.widget import Widget

from squadmem.operations.import_memory import ImportMemory
from squadmem.store.changes import ChangeSet
from squadmem_tui.forms.fields import Field, TextField
from squadmem_tui.forms.form import FormScreen, Values
from squadmem_tui.widgets.page import Page
from squadmem_tui.widgets.spans import spans
from squadmem_tui.widgets.titles import set_title


class ImportScreen(FormScreen):
    def __init__(self, squad: str | None) -> None:
        super().__init__("Import")
        self.squad = squad or ""
        self._summary = Page(id="summary")

    def make_fields(self) -> list[Field]:
        where = self.squad or "imported/NAME"
        return [
            TextField(
                "path", "From", "A repository, or a folder of ADRs, a memory bank or notes", one_line=True
            ),
            TextField("squad", "Squad", f"{where} (or another, or a new time/squad)", one_line=True),
        ]

    def operation(self, values: Values, touched: Values) -> ImportMemory:
        return ImportMemory(values["path"].strip().strip("'\""), values["squad"].strip() or self.squad)

    def beside(self) -> list[Widget]:
        return [self._summary]

    def previewed(self, change: ChangeSet) -> None:
        """What is left out matters as much as what is written."""
        said = "\n".join((change.title if change.edits else "Nothing is new.", *change.notices))
        set_title(self._summary, "What was found")
        self._summary.show(lambda: [spans(said)])

    @property
    def _is_being_named(self) -> bool:
        return self.focused in (None, self.field("path"))

    def preview(self) -> None:
        """Not for each letter of the path: its first letters name the whole disk."""
        self._summary.say("")
        if self._is_being_named:
            self.diff.say("Press Enter to see what would be imported, and what left out.")
        else:
            self.diff.say("Reading…")
            super().preview()

    def on_descendant_blur(self, event: events.DescendantBlur) -> None:
        if event.widget is self.field("path"):
            self.preview()

    def action_save(self, allow_secrets: bool = False) -> None:
        if self._is_being_named:
            self.set_focus(self.field("squad"))
        else:
            super().action_save(allow_secrets)
