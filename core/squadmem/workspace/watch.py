"""Noticing that memory changed: through watchdog where it can, and by polling where it cannot."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from squadmem.errors import SquadmemError
from squadmem.workspace import settings
from squadmem.workspace.layout import FOLDER_KINDS
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import scan
from squadmem.workspace.walk import Walk

_TICK = 0.4
# Opening and closing a file are left out: reading would make them, and reloading would loop.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirAttribEvent,
    events.FileAttribEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class Watcher(events.FileSystemEventHandler):
    """Calls `on_change` from its own thread, once for each burst of changes."""

    def __init__(self, workspace: Workspace, on_change: Callable[[], object] = lambda: None) -> None:
        self.workspace = workspace
        self._on_change = on_change
        self.polling = False
        self._version = 0
        self._observer: BaseObserver | None = None
        self._watched: dict[str, object] | None = None  # None: the watches must be set again.
        self._polled: dict[str, bytes] | None = None
        self._touched: dict[str, threading.Event] = {}
        self._asking = threading.Lock()
        self._wake = threading.Event()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="squadmem-watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(2)

    def version(self) -> int | None:
        """A number that differs once anything has changed, even a moment ago. None if that is not known.

        With inotify, events arrive late but in order, so it touches each folder and waits to hear of that.
        """
        with self._asking:
            watched = self._watched
            if sys.platform != "linux" or self.polling or watched is None or watched != self._identities():
                return None
            heard = self._hears_from(watched.keys() - {settings.FILE})
            return self._version if heard and self._watched is watched else None

    def _hears_from(self, folders: set[str]) -> bool:
        self._touched = {folder: threading.Event() for folder in folders}
        try:
            for folder in folders:
                os.utime(folder)
        except OSError:
            return False
        deadline = time.monotonic() + 0.03
        return all(event.wait(max(0.0, deadline - time.monotonic())) for event in self._touched.values())

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        if isinstance(event, events.DirAttribEvent | events.DirModifiedEvent):
            if touched := self._touched.get(paths[0]):
                touched.set()
            return
        if paths and all(map(self._is_in_node_modules, paths)):
            return
        # Windows does not say whether what was removed was a folder.
        may_be_a_folder = os.name == "nt" and isinstance(event, events.FileDeletedEvent)
        if event.is_directory or isinstance(event, events.EventsLostEvent):
            self._watched = None  # At the system's limit a new folder goes unwatched in silence.
        elif not may_be_a_folder and not any(
            path.lower().endswith(".md") or os.path.islink(path) for path in paths
        ):
            return
        self._version += 1
        self._wake.set()

    def _is_in_node_modules(self, path: str) -> bool:
        return f"{os.sep}node_modules{os.sep}" in path[len(str(self.workspace.root)) :]

    def _identities(self) -> dict[str, object]:
        """Which folders to watch, and what tells each from one that was deleted and made again."""
        found: dict[str, object] = {}
        with contextlib.suppress(OSError, SquadmemError):
            info = os.stat(self.workspace.root / self.workspace.settings_file)
            found[settings.FILE] = info.st_mtime_ns, info.st_ctime_ns, info.st_size
        extra: tuple[str, ...] = ()
        with contextlib.suppress(SquadmemError):
            extra = self.workspace.settings.extra_folders
        for folder in ("times", *FOLDER_KINDS, *extra):
            with contextlib.suppress(OSError, ValueError, SquadmemError):
                info = os.stat(self.workspace.root / folder)
                found[self.workspace.locate(folder)] = info.st_dev, info.st_ino
        return found

    def _unwatch(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None

    def _watch(self) -> None:
        self._unwatch()
        self._watched = wanted = self._identities()
        self._observer = Observer()
        self.polling = False
        try:
            self._observer.start()
            for folder in wanted.keys() - {settings.FILE}:
                self._observer.schedule(self, folder, recursive=True, event_filter=_EVENTS)
        except OSError:
            self._unwatch()
            self.polling = True
        self._version += 1  # Whatever happened while nothing watched.

    def _is_observing(self) -> bool:
        observer = self._observer
        return observer is not None and all(thread.is_alive() for thread in (observer, *observer.emitters))

    def _poll(self) -> float:
        """Look for changes, and say how long to pause so that polling takes a tenth of the time at most.

        watchdog's PollingObserver takes five times as long for each look, at a fixed interval, and misses
        an edit that keeps a file's size and modification time.
        """
        started = time.monotonic()
        with contextlib.suppress(SquadmemError):
            found = scan(Walk(self.workspace))
            if found != self._polled:
                self._polled = found
                self._version += 1
        return max(_TICK, 10 * (time.monotonic() - started))

    def _run(self) -> None:
        told = 0
        pause = _TICK
        while not self._stopped.is_set():
            if self._watched != self._identities() or not (self.polling or self._is_observing()):
                with self._asking:
                    self._watch()
            if self.polling:
                pause = self._poll()
            if told != self._version:
                told = self._version
                self._on_change()
            if self._wake.wait(pause):
                self._stopped.wait(0.05)  # Let the burst finish.
                self._wake.clear()
        self._unwatch()
