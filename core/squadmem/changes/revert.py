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
    if current is None or edit.after is None:
        raise _changed_since(edit)
    try:
        document, after, before = (decode(data, edit.path) for data in (current, edit.after, edit.before))
    except UnreadableError:
        raise _changed_since(edit) from None
    text, stayed = _reverted_text(edit, before.text, after.text, document.text)
    return document.encode(text), stayed


def _changed_since(edit: Edit) -> ChangedSinceError:
    return ChangedSinceError(f"{edit.path} has been changed again in the same place")


def _reverted_text(edit: Edit, before: str, after: str, current: str) -> tuple[str, list[str]]:
    kind = kind_of(edit.path)
    if kind in LEDGER_KINDS:
        return _reverted_ledger(before, after, current)
    if kind == "state":
        merged, collisions = merge_state(after, current, before)
        return merged, [key for key in collisions if key]
    if edit.before is None and not edit.path.lower().endswith(("/memory.md", "/.gitignore")):
        raise _changed_since(edit)
    if kind == "note" and "decay_original" in after + before:
        raise _changed_since(edit)  # Merged lines would mix two stages of the note.
    text = merge_lines(after, current, before)
    if text is None:
        raise _changed_since(edit)
    return text, []


def _reverted_ledger(before: str, after: str, current: str) -> tuple[str, list[str]]:
    # A ledger that the edit created keeps its title for the entries that others added.
    title, _, _ = after.partition("\n")
    text = merge_ledger(after, current, before or title + "\n", undoing=True)
    added = _slugs(after) - _slugs(before)
    return text, sorted(added & _slugs(text))


def _slugs(text: str) -> set[str]:
    return {entry.slug for entry in ledger.parse(text).entries}
