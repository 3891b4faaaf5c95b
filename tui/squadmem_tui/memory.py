"""The open workspace as the screens share it: its index kept fresh, and what is remembered between runs."""

import contextlib
import datetime as dt
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from squadmem.errors import SquadmemError
from squadmem.search.index import Index
from squadmem.workspace import local
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Settings

if TYPE_CHECKING:
    from squadmem.workspace.watch import Watcher

ACTOR = "you (TUI)"


class ClosedError(SquadmemError):
    """The app is quitting, so long work stops."""


class SteadyWorkspace(Workspace):
    """Keeps the last good settings while someone is in the middle of editing them."""

    _good, _problem, _told = Settings(), "", ""

    @property
    def settings(self) -> Settings:
        try:
            self._good, self._problem = super().settings, ""
        except SquadmemError as error:
            self._problem = str(error)
        return self._good

    def new_problem(self) -> str:
        """What is wrong with the settings, the first time that it is."""
        _ = self.settings
        told, self._told = self._told, self._problem
        return self._problem if self._problem != told else ""


class OpenMemory:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = SteadyWorkspace(workspace.root)
        self.index = Index(self.workspace)
        self.version = 0  # Rises with every change to the files.
        self.indexed = False  # Whether the index has been read through once.
        self.progress: tuple[str, int, int] | None = None
        self.remembered: dict[str, Any] = local.load(workspace, "tui.json")
        self._watcher: Watcher | None = None
        self._closed = threading.Event()

    @property
    def today(self) -> dt.date:
        return dt.date.today()

    def watch(self, on_change: Callable[[], object]) -> None:
        from squadmem.workspace.watch import Watcher

        self._watcher = Watcher(self.workspace, on_change)
        if not self._closed.is_set():
            self._watcher.start()

    def refresh_index(self, on_progress: Callable[[], object]) -> None:
        from squadmem.search.child_refresh import refresh_in_child

        def report(done: int, total: int) -> None:
            if self._closed.is_set():
                raise ClosedError("The app is closing.")
            if total > 200 and done % 256 == 0:
                self.progress = "Indexing", done, total
                on_progress()

        try:
            refresh_in_child(self.index, report)
            self.indexed = True
        finally:
            self.progress = None

    def recent(self) -> list[str]:
        places = self.remembered.get("recent")
        return [str(place) for place in places] if isinstance(places, list) else []

    def visit(self, place: str) -> None:
        self.remembered["recent"] = list(dict.fromkeys([place, *self.recent()]))[:6]

    def save(self) -> None:
        with contextlib.suppress(OSError, SquadmemError):  # A read-only workspace remembers nothing.
            local.save(self.workspace, "tui.json", self.remembered)

    def close(self) -> None:
        self._closed.set()
        self.save()
        if self._watcher:
            self._watcher.stop()
        self.index.close()
