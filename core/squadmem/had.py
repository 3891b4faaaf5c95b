"""What an agent's session has in its context, so that recall does not give it again."""

import os
from collections.abc import Iterable

from squadmem.text import checksum
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

FOLDER = "had"


class Had:
    """Entries, by their keys. Hooks of one session run at once, so it is a log."""

    def __init__(self, workspace: Workspace, session: str) -> None:
        self._workspace, self._file = workspace, f"{FOLDER}/{checksum(session)}.jsonl"

    def _givers(self) -> dict[str, object]:
        records = local.records(self._workspace, self._file)
        return {str(record.get("key")): record.get("by") for record in reversed(records)}

    def keys(self) -> set[str]:
        return set(self._givers())

    def add(self, keys: Iterable[str], by: str = "") -> None:
        if records := [{"key": key, "by": by} for key in keys]:
            local.append(self._workspace, self._file, records)

    def claim(self, keys: list[str]) -> list[str]:
        """Adds them, and gives those that no other hook added first. If none can be noted, all are given."""
        self.add(keys, by := os.urandom(4).hex())
        givers = self._givers()
        return [key for key in keys if givers.get(key, by) == by]

    def clear(self) -> None:
        local.forget(self._workspace, self._file)
