"""Taking back one edit in a file that others may have changed since."""

from squadmem.changes.changeset import Edit
from squadmem.errors import SquadmemError, UnreadableError
from squadmem.markdown import ledger
from squadmem.markdown.document import decode
from squadmem.markdown.lines import merge_lines
from squadmem.markdown.merge import merge_ledger, merge_state
from squadmem.model import LEDGER_KINDS
from squadmem.workspace.layout import USAGE, kind_of


class ChangedSinceError(SquadmemError):
    """The very text that an edit wrote has been changed again."""


def is_recomputed(path: str) -> bool:
    """Files that are recomputed, never merged."""
    return kind_of(path) == "l1" or path.startswith(USAGE + "/")


def reverted(edit: Edit, current: bytes | None) -> tuple[bytes | None, list[str]]:
    """The file without this edit, and the entries or sections that stay because they changed again."""
    if current in (edit.after, edit.before):
        return edit.before, []
    if is_recomputed(edit.path):
        return current, []
    changed = ChangedSinceError(f"{edit.path} has been changed again in the same place")
    if current is None or edit.after is None:
        raise changed
    try:
        document, after, before = (decode(data, edit.path) for data in (current, edit.after, edit.before))
    except UnreadableError:
        raise changed from None
    kind, stayed = kind_of(edit.path), dict[str, str]()
    if kind in LEDGER_KINDS:
        # A ledger that the edit created keeps its title for the entries that others added.
        text: str | None = merge_ledger(
            after.text, document.text, before.text or after.text.partition("\n")[0] + "\n", True
        )
        old, added, left = (
            {entry.slug for entry in ledger.parse(side or "").entries}
            for side in (before.text, after.text, text)
        )
        stayed = dict.fromkeys(sorted((added - old) & left), "")
    elif kind == "state":
        text, stayed = merge_state(after.text, document.text, before.text)
    elif edit.before is None and not edit.path.lower().endswith(("/memory.md", "/.gitignore")):
        raise changed
    elif kind == "note" and "decay_original" in after.text + before.text:
        raise changed  # Merged lines would mix two stages of the note.
    else:
        text = merge_lines(after.text, document.text, before.text)
    if text is None:
        raise changed
    return document.encode(text), [key for key in stayed if key]
