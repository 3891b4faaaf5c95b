"""What has changed: this clone's own history."""

from squadmem.changes import history, own
from squadmem.changes.apply import Applied
from squadmem.changes.changeset import ChangeSet
from squadmem.changes.history import Record
from squadmem.changes.own import UNDO
from squadmem.planning import Operation
from squadmem.store import Store

__all__ = ["UNDO", "Applied", "ChangeSet", "Changes", "Operation", "Record"]


class Changes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def records(self) -> list[Record]:
        """Newest first."""
        return list(history.records(self._store.workspace()))

    def numbered(self, number: int) -> ChangeSet:
        return history.change_set(self._store.workspace(), number)

    def to_undo(self) -> int:
        """The number of the caller's own last change that still stands."""
        return own.to_undo(self._store.workspace(), self._store.who)

    def to_redo(self) -> int:
        """The number of the caller's own last undo."""
        return own.to_redo(self._store.workspace(), self._store.who)
