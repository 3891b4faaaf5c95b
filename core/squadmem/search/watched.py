"""An index for a process that answers many queries: never stale, without scanning the files each time."""

import threading
from typing import Self

from squadmem.search.index import Index
from squadmem.workspace.watch import Watcher


class WatchedIndex:
    def __init__(self, index: Index) -> None:
        self.index, self._watcher = index, Watcher(index.workspace)
        self._version: int | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._watcher.stop()
        self.index.close()

    def catch_up(self) -> Index:
        with self._lock:
            version = self._watcher.version()
            if version is None or version != self._version:
                self.index.refresh()
                self._version = version
        return self.index
