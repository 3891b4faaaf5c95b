"""Undo: a new change set that removes what an earlier one did, and keeps what others did since."""

import contextlib
from typing import NamedTuple

from squadmem.changes import history, own
from squadmem.changes.changeset import ChangeSet, Edit
from squadmem.changes.revert import ChangedSinceError, is_recomputed, reverted
from squadmem.errors import SquadmemError
from squadmem.markdown import departed
from squadmem.markdown.document import decode
from squadmem.planning import Planning
from squadmem.recording.outvoted import bring_back, outvoted_by
from squadmem.workspace.layout import BY_HAND, RULE, classify, kind_of
from squadmem.workspace.walk import Walk


class Undo(NamedTuple):
    number: int | None = None  # With none, the caller's own last change.

    def plan(self, planning: Planning) -> str:
        number = planning.undoes = self.number or own.to_undo(planning.workspace, planning.who)
        change = history.change_set(planning.workspace, number)
        _refuse_if_moved_and_written(planning, number, change)
        states = [edit for edit in change.edits if kind_of(edit.path) == "state"]
        outvoted = _outvoted(planning, number, change, states)
        untouched = not outvoted and all(
            planning.workspace.read_bytes(e.path) == e.after for e in change.edits
        )
        # A note comes back with the mode of its archived copy.
        copies = {edit.like: edit.path for edit in change.edits}
        for edit in change.edits:
            # Unless L1 goes back as it was, it is worked out afresh, and the text moved out of it stays.
            if untouched or not (kind_of(edit.path) == "l1" or BY_HAND in edit.path):
                _take_back(planning, number, edit, like=edit.like or copies.get(edit.path, ""))
        _keep_undone(planning, number, {edit.path for edit in states})
        for path, fields in outvoted.items():
            bring_back(planning, path, fields)
        _refuse_if_in_use(planning, number)
        if not untouched and all(map(is_recomputed, planning.changed())):
            raise SquadmemError(
                f"Nothing is left of change {number} to undo: "
                "it was undone already, or its text was replaced."
            )
        if not untouched:
            for edit in states:
                _keep_what_did_not_return(planning, edit)
        if change.title.startswith(own.UNDO):
            return own.REDO + change.title.removeprefix(own.UNDO)
        return own.UNDO + change.title.removeprefix(own.REDO)


def _outvoted(
    planning: Planning, number: int, change: ChangeSet, states: list[Edit]
) -> dict[str, dict[str, str]]:
    """By STATE, the fields that go back to another clone's text and not to what was there before."""
    records = history.records(planning.workspace) if states else ()
    record = next((record for record in records if record.number == number), None)
    if not record or record.undoes:
        return {}
    found = {edit.path: outvoted_by(planning, change, edit, record.when.date()) for edit in states}
    return {path: fields for path, fields in found.items() if fields}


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


def _keep_undone(planning: Planning, number: int, states: set[str]) -> None:
    """A STATE must not go back to what an earlier change wrote, if that one has been undone meanwhile."""
    for earlier in own.undone_since(planning.workspace, number) if states else ():
        with contextlib.suppress(SquadmemError):  # The history may have dropped it.
            for edit in history.change_set(planning.workspace, earlier).edits:
                if edit.path in states:
                    planning.put(edit.path, reverted(edit, planning.read_bytes(edit.path))[0])


def _keep_what_did_not_return(planning: Planning, edit: Edit) -> None:
    """The journal entry that held it has just gone, and a field that changed again stays as it is."""
    from squadmem.recording.entries import add_journal

    before, after = (decode(data, edit.path).text for data in (edit.before, edit.after))
    still_out = departed.between(before, planning.read(edit.path))
    if lost := [gone for gone in departed.between(before, after) if gone in still_out]:
        role = classify(edit.path)
        add_journal(planning, planning.ids.squad(role and role.squad), "", lost)


def _refuse_if_in_use(planning: Planning, number: int) -> None:
    """Without its manual, a folder that others have written in might stop being a Squad."""
    removed = {path for path in planning.changed() if planning.read_bytes(path) is None}
    manuals = (path for path in removed if kind_of(path) == "foundation" and RULE not in path)
    for folder in (path.rpartition("/")[0] for path in manuals):
        left = (path for path in Walk(planning.workspace).paths(folder) if path not in removed)
        if any(kind_of(path) != "l1" for path in left):
            raise SquadmemError(
                f"Change {number} made {folder}, which has been written in since. "
                "Undo the later changes first."
            )


def _refuse_if_moved_and_written(planning: Planning, number: int, change: ChangeSet) -> None:
    """What was written in a Squad's new place would be left behind there."""
    gone = {edit.path for edit in change.edits if edit.after is None}
    arrived = (edit for edit in change.edits if edit.before is None and edit.like in gone)
    squads = {role.squad for edit in arrived if (role := classify(edit.path)) and role.squad}
    written = {edit.path: edit.after for edit in change.edits}
    for squad in sorted(squads):
        paths = (path for path in Walk(planning.workspace).paths(f"times/{squad}") if kind_of(path) != "l1")
        if any(planning.read_bytes(path) != written.get(path) for path in paths):
            raise SquadmemError(
                f"Change {number} moved a Squad to {squad}, which has been written in since. "
                "Move it back instead, with `squadmem move`."
            )
