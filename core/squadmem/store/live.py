"""A store for a screen that stays open and must never wait."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from squadmem.errors import SquadmemError
from squadmem.ids import Ids
from squadmem.model import OnProgress, Who
from squadmem.search.index import Index
from squadmem.store import Clock, Store
from squadmem.workspace import local
from squadmem.workspace.reader import Reader, Reading
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Settings

if TYPE_CHECKING:
    from squadmem.workspace.watch import Watcher


class _SteadyWorkspace(Workspace):
    """Keeps the last good settings while someone is in the middle of editing them."""

    good, problem = Settings(), ""

    @property
    def settings(self) -> Settings:
        try:
            self.good, self.problem = super().settings, ""
        except SquadmemError as error:
            self.problem = str(error)
        return self.good


class _StoppingReader(Reader):
    """Ends a long reading once the app is closing. Writes have readers of their own, and run to their end."""

    def __init__(self, workspace: Workspace, stop_if_closed: Callable[[], None]) -> None:
        super().__init__(workspace)
        self._stop_if_closed = stop_if_closed

    def read(self, path: str) -> Reading:
        self._stop_if_closed()
        return super().read(path)


class LiveStore(Store):
    """Its reads take no lock, and the index as it stands. The screen runs `refresh_index` beside them."""

    def __init__(self, root: Path, who: Who, clock: Clock) -> None:
        self._steady = _SteadyWorkspace(root)
        super().__init__(self._steady, who, clock)
        self._index = Index(self._steady)  # Made now, since threads would each make their own.
        self.indexed = False  # Whether the index has been read through once.
        self._watcher: Watcher | None = None
        self._closed = threading.Event()

    def workspace(self) -> Workspace:
        return self._workspace

    def index(self) -> Index:
        return self._index

    def ids(self) -> Ids:
        return Ids(_StoppingReader(self._workspace, self.stop_if_closed))

    def settings_problem(self) -> str:
        """What is wrong with the settings file, if anything. The last good settings hold meanwhile."""
        _ = self._steady.settings
        return self._steady.problem

    def watch(self, on_change: Callable[[], object]) -> None:
        """`on_change` is called from another thread, once for each burst of changes."""
        from squadmem.workspace.watch import Watcher

        self._watcher = Watcher(self._workspace, on_change)
        if not self._closed.is_set():
            self._watcher.start()

    def refresh_index(self, progress: OnProgress) -> None:
        from squadmem.search.child_refresh import refresh_in_child

        def unless_closed(done: int, total: int) -> None:
            self.stop_if_closed()
            progress(done, total)

        super().workspace()  # Recovery may wait for a writer, and here waiting does no harm.
        self._after_a_pull()
        refresh_in_child(self._index, unless_closed)
        self.indexed = True
        with contextlib.suppress(SquadmemError, OSError):  # A search says what is wrong.
            self.meaning.keep_up()

    def stop_if_closed(self) -> None:
        """For long work in a thread, which the app would otherwise wait for as it quits."""
        if self._closed.is_set():
            raise SquadmemError("The app is closing.")

    def close(self) -> None:
        self._closed.set()
        if self._watcher:
            self._watcher.stop()
        self._index.close()

    # The screen's own files, such as drafts. They stay in this clone.

    def remembered(self, name: str) -> dict[str, Any]:
        return local.load(self._workspace, name)

    def remember(self, name: str, value: object) -> None:
        local.save(self._workspace, name, value)

    def forget(self, name: str) -> None:
        local.forget(self._workspace, name)

    def remembered_in(self, folder: str) -> list[str]:
        return local.newest_first(self._workspace, folder)
