"""The form that brings in another tool's memory."""

from squadmem.operations.import_memory import ImportMemory
from squadmem.store.changes import ChangeSet
from squadmem_tui.forms.fields import Field, TextField
from squadmem_tui.forms.form import FormScreen, Values


class ImportScreen(FormScreen):
    def __init__(self, squad: str | None) -> None:
        super().__init__("Import")
        self.squad = squad or ""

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

    def described(self, change: ChangeSet) -> str:
        """What is left out matters as much as what is written."""
        said = (change.title if change.edits else "Nothing is new.", *change.notices)
        return "".join(f" {line}\n" for line in said) + change.diff()
