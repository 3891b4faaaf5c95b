"""What the app remembers of a workspace between runs."""

import contextlib

from squadmem.errors import SquadmemError
from squadmem.store.live import LiveStore

_FILE = "tui.json"
_MOST_RECENT = 6


class Preferences:
    def __init__(self, store: LiveStore) -> None:
        self._store, saved = store, store.remembered(_FILE)
        self.theme, self.place = str(saved.get("theme", "")), str(saved.get("place", ""))
        recent = saved.get("recent")
        self.recent = [str(place) for place in recent] if isinstance(recent, list) else []

    def visit(self, place: str) -> None:
        self.recent = list(dict.fromkeys([place, *self.recent]))[:_MOST_RECENT]

    def save(self) -> None:
        with contextlib.suppress(OSError, SquadmemError):  # A read-only workspace remembers nothing.
            self._store.remember(_FILE, {"theme": self.theme, "place": self.place, "recent": self.recent})
