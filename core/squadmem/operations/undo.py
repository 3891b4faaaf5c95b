"""Undo: a new change set that removes what an earlier one did, and keeps what others did since."""

from typing import NamedTuple

from squadmem.changes import history
from squadmem.changes.changeset import Edit
from squadmem.changes.revert import ChangedSinceError, is_recomputed, reverted
from squadmem.errors import SquadmemError
from squadmem.planning import Planning
from squadmem.workspace.layout import kind_of
from squadmem.workspace.walk import Walk


class Undo(NamedTuple):
    number: int | None = None  # With none, the last change.

    def plan(self, planning: Planning) -> str:
        number, change = history.change_set(planning.workspace, self.number)
        untouched = all(planning.workspace.read_bytes(edit.path) == edit.after for edit in change.edits)
        # A note comes back with the mode of its archived copy.
        copies = {edit.like: edit.path for edit in change.edits}
        for edit in change.edits:
            if untouched or kind_of(edit.path) != "l1":  # Else L1 is worked out afresh.
                _take_back(planning, number, edit, like=edit.like or copies.get(edit.path, ""))
        _refuse_if_in_use(planning, number)
        if not untouched and all(map(is_recomputed, planning.changed())):
            raise SquadmemError(
                f"Nothing is left of change {number} to undo: "
                "it was undone already, or its text was replaced."
            )
        if change.title.startswith("Undo: "):
            return f"Redo: {change.title.removeprefix('Undo: ')}"
        return f"Undo: {change.title.removeprefix('Redo: ')}"


def _take_back(planning: Planning, number: int, edit: Edit, like: str) -> None:
    try:
        data, stayed = reverted(edit, planning.read_bytes(edit.path))
    except ChangedSinceError as error:
        raise SquadmemError(
            f"Change {number} cannot be undone without losing text: {error}. "
            f"`squadmem history {number}` shows what it did."
        ) from None
    planning.put(edit.path, data, like)
    for key in stayed:
        part = key.lstrip("#").replace("_", " ")
        planning.notices.append(f"In {edit.path}, {part} was changed again since, and stays.")


def _refuse_if_in_use(planning: Planning, number: int) -> None:
    """Without its manual, a folder that others have written in might stop being a Squad."""
    removed = {path for path in planning.changed() if planning.read_bytes(path) is None}
    for folder in (path.rpartition("/")[0] for path in removed if kind_of(path) == "foundation"):
        left = (path for path in Walk(planning.workspace).paths(folder) if path not in removed)
        if any(kind_of(path) != "l1" for path in left):
            raise SquadmemError(
                f"Change {number} made {folder}, which has been written in since. "
                "Undo the later changes first."
            )
