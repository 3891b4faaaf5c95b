"""A store for a process that answers many queries: never stale, without scanning the files each time."""

import copy
import threading
from typing import Self

from squadmem.model import Who
from squadmem.search.index import Index
from squadmem.store import Store
from squadmem.workspace.watch import Watcher


class _WatchedIndex:
    def __init__(self, index: Index) -> None:
        self.index, self.watcher = index, Watcher(index.workspace)
        self._version: int | None = None
        self._lock = threading.Lock()

    def caught_up(self) -> Index:
        with self._lock:
            version = self.watcher.version()
            if version is None or version != self._version:
                self.index.refresh()
                self._version = version
        return self.index


class WatchedStore(Store):
    """Use it in a `with` block."""

    def __enter__(self) -> Self:
        self._watched = _WatchedIndex(self._index)
        self._watched.watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._watched.watcher.stop()
        self._index.close()

    def acting_as(self, who: Who) -> Self:
        """The same store, for one call of a server whose caller may change."""
        other = copy.copy(self)
        other.who = who
        return other

    def index(self) -> Index:
        self._after_a_pull()
        return self._watched.caught_up()
