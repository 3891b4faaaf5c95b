"""Which change a bare `undo` or `redo` means: the caller's own, and never another's."""

import itertools
from collections.abc import Iterator

from squadmem.changes import history
from squadmem.changes.history import Record
from squadmem.errors import SquadmemError
from squadmem.model import Who
from squadmem.text import clip
from squadmem.workspace.root import Workspace

UNDO, REDO = "Undo: ", "Redo: "  # How their titles start in the history, which is what tells them apart.


def _is_own(record: Record, who: Who) -> bool:
    """Outside an agent's session, the app, the command line and scripts are all the one person."""
    if record.actor in ("hook", "nightly", "merge"):  # No one asked for these.
        return False
    if who.session or record.session:
        return record.session == who.session
    return not record.actor.startswith("agent")


def _standing(workspace: Workspace) -> Iterator[Record]:
    """Newest first, without those that were taken back. Taking back an undo brings its change back."""
    undone = set[int | None]()
    for record in history.records(workspace):
        if record.number not in undone:
            undone.add(record.undoes)
            yield record


def to_undo(workspace: Workspace, who: Who) -> int:
    changes = []
    for record in _standing(workspace):
        if not record.undoes:
            if _is_own(record, who):
                return record.number
            changes.append(record)
    if not changes:
        raise SquadmemError("There is nothing to undo: no change that squadmem made here is left.")
    others = "; ".join(
        f"{record.number} ({clip(record.title, 60)}, by {record.actor})" for record in changes[:3]
    )
    raise SquadmemError(
        f"No change of your own is left to undo. The latest by others: {others}. "
        "Name one, as in `squadmem undo N`."
    )


def undone_since(workspace: Workspace, number: int) -> list[int]:
    """The changes before this one that have been taken back after it, newest first."""
    later = itertools.takewhile(lambda record: record.number > number, _standing(workspace))
    undone = (record.undoes for record in later if record.title.startswith(UNDO))
    return sorted((earlier for earlier in undone if earlier and earlier < number), reverse=True)


def to_redo(workspace: Workspace, who: Who) -> int:
    """The caller's last undo, unless they have made a change since."""
    for record in _standing(workspace):
        if _is_own(record, who):
            if not record.undoes:
                break
            if record.title.startswith(UNDO):
                return record.number
    raise SquadmemError(
        "There is nothing to redo. `squadmem undo N` takes back any undo in `squadmem history`."
    )
