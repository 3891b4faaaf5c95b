"""What has changed: this clone's own history."""

from squadmem.changes import history
from squadmem.changes.apply import Applied
from squadmem.changes.changeset import ChangeSet
from squadmem.changes.history import Record
from squadmem.planning import Operation
from squadmem.store import Store

__all__ = ["Applied", "ChangeSet", "Changes", "Operation", "Record"]


class Changes:
    def __init__(self, store: Store) -> None:
        self._store = store

    def records(self, limit: int | None = None) -> list[Record]:
        """Newest first."""
        return history.records(self._store.workspace(), limit)

    def numbered(self, number: int) -> ChangeSet:
        return history.change_set(self._store.workspace(), number)[1]
