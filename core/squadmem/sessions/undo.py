"""Undo: a new change set that removes what an earlier one did, and keeps what others did since."""

from squadmem import l1
from squadmem.changes import history
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.changes.revert import ChangedSinceError, is_recomputed, reverted
from squadmem.errors import SquadmemError
from squadmem.workspace.layout import classify, kind_of
from squadmem.workspace.root import Workspace
from squadmem.workspace.walk import Walk


def plan_undo(workspace: Workspace, number: int | None = None) -> ChangeSet:
    """Take back the last change set, or the one with this number."""
    number, change = history.change_set(workspace, number)
    planner, times, untouched = Planner(workspace), set[str](), True
    # A note comes back with the mode of its archived copy.
    copies = {edit.like: edit.path for edit in change.edits}
    for edit in change.edits:
        current = planner.read_bytes(edit.path)
        try:
            data, stayed = reverted(edit, current)
        except ChangedSinceError as error:
            raise SquadmemError(
                f"Change {number} cannot be undone without losing text: {error}. "
                f"`squadmem history {number}` shows what it did."
            ) from None
        planner.put(edit.path, data, like=edit.like or copies.get(edit.path, ""))
        planner.notices += [
            f"In {edit.path}, {key.lstrip('#').replace('_', ' ')} was changed again since, and stays."
            for key in stayed
        ]
        untouched &= current == edit.after
        if (place := classify(edit.path)) and place.squad:
            times.add(place.squad.partition("/")[0])
    _refuse_if_in_use(planner, number)
    if not untouched:
        if all(map(is_recomputed, planner.changed())):
            raise SquadmemError(
                f"Nothing is left of change {number} to undo: "
                "it was undone already, or its text was replaced."
            )
        for time in sorted(times):
            l1.refresh(planner, time)
    undone = change.title.removeprefix("Undo: ")
    return planner.done(
        f"Redo: {undone}" if undone != change.title else f"Undo: {undone.removeprefix('Redo: ')}"
    )


def _refuse_if_in_use(planner: Planner, number: int) -> None:
    """Without its manual, a folder that others have written in might stop being a Squad."""
    removed = {path for path in planner.changed() if planner.read_bytes(path) is None}
    for folder in (path.rpartition("/")[0] for path in removed if kind_of(path) == "foundation"):
        if any(
            path not in removed and kind_of(path) != "l1" for path in Walk(planner.workspace).paths(folder)
        ):
            raise SquadmemError(
                f"Change {number} made {folder}, which has been written in since. "
                "Undo the later changes first."
            )
