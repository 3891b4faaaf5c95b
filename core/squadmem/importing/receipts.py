"""What earlier imports brought in, as checksums, so that what someone has since deleted does not come back.

Each import leaves a file of its own beside what it wrote. So two clones never conflict over one, and it
is moved, ignored or deleted together with its folder.
"""

import hashlib
from collections import defaultdict

from squadmem.planning import Planning
from squadmem.workspace.layout import RECEIPT

_HEADING = "# Checksums of what `squadmem import` brought in. Without this file, deleted items come back."


def _checksum(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode(errors="replace")).hexdigest()[:16]


class Receipts:
    def __init__(self, planning: Planning) -> None:
        self._planning = planning
        self._earlier: dict[str, set[str]] = {}
        self._met = defaultdict[str, set[str]](set)

    def _earlier_in(self, folder: str) -> set[str]:
        if folder not in self._earlier:
            names = [name for name in self._planning.workspace.names(folder) if name.endswith(RECEIPT)]
            texts = (self._planning.workspace.read(f"{folder}/{name}").text for name in names)
            self._earlier[folder] = {word for text in texts for word in text.split()}
        return self._earlier[folder]

    def came_before(self, folder: str, *identity: object) -> bool:
        """Whether an earlier import into this folder met the item. From now on, one has."""
        checksum = _checksum(*identity)
        self._met[folder].add(checksum)
        return checksum in self._earlier_in(folder)

    def save(self) -> None:
        for folder, met in self._met.items():
            if new := sorted(met - self._earlier[folder]):
                text = "\n".join([_HEADING, *new, ""])
                self._planning.write(f"{folder}/import-{_checksum(text)[:8]}{RECEIPT}", text)
