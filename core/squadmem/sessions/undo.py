"""Undo: a new change set that removes what an earlier one did, and keeps what others did since."""

from squadmem.changes import history
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.changes.revert import ChangedSinceError, is_generated, reverted
from squadmem.errors import SquadmemError
from squadmem.model import LEDGER_KINDS
from squadmem.sessions import aggregate
from squadmem.workspace.layout import classify, kind_of
from squadmem.workspace.root import Workspace


def plan_undo(workspace: Workspace, number: int | None = None) -> ChangeSet:
    """Take back the last change set, or the one with this number."""
    number, change = history.change_set(workspace, number)
    planner, times, untouched = Planner(workspace), set[str](), True
    copies = {
        edit.like: edit.path for edit in change.edits
    }  # A note comes back with the mode of its archived copy.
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
        if (
            current not in (edit.after, edit.before)
            and data == current
            and kind_of(edit.path) in LEDGER_KINDS
        ):
            planner.notices.append(f"{edit.path} stays as it is: the entry was edited or removed since.")
        untouched &= current == edit.after
        if (place := classify(edit.path)) and place.squad:
            times.add(place.squad.partition("/")[0])
    if not untouched:
        if all(map(is_generated, planner.changed())):
            raise SquadmemError(f"Nothing is left of change {number} to undo: its files have changed since.")
        for time in sorted(times):
            aggregate.refresh(planner, time)
    undone = change.title.removeprefix("Undo: ")
    return planner.done(
        f"Redo: {undone}" if undone != change.title else f"Undo: {undone.removeprefix('Redo: ')}"
    )
