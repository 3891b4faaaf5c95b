"""The Times whose L1 was found right, and in which nothing has changed since.

Comparing every L1 would read every ledger in the workspace, at the start of every agent's session.
"""

import time
import zlib
from collections import defaultdict

from squadmem import __version__
from squadmem.ids import Ids
from squadmem.ids.ledgers import FORMAT
from squadmem.workspace import local
from squadmem.workspace.scan import Signature, is_settled, signatures
from squadmem.workspace.tree import Squad, listings, squad_of
from squadmem.workspace.walk import Walk

_FILE = "l1.json"


class CheckedTimes:
    def __init__(self, ids: Ids) -> None:
        self._workspace = ids.reader.workspace
        self._checked = local.load(self._workspace, _FILE)
        self.stamps: dict[str, int | None] = {}  # Of each Time. None while its files may still change unseen.
        self.squads: list[Squad] = []
        started, files = time.time_ns(), defaultdict[str, list[Signature]](list)
        for name, listing in listings(Walk(self._workspace)):
            self.squads.append(squad := squad_of(name, listing))
            for folder, found in listing:
                files[squad.time] += [(folder, 0, 0, 0), *signatures(found)]
        superseded = defaultdict[str, list[str]](list)
        for memory_id in sorted(ids.supersessions().successors):
            superseded[memory_id.split("/")[1]].append(memory_id)
        for name, held in files.items():
            facts = (__version__, FORMAT, ids.reader.settings, held, superseded[name])
            settled = all(is_settled(file, started) for file in held)
            self.stamps[name] = zlib.crc32(ascii(facts).encode()) if settled else None

    def __contains__(self, name: str) -> bool:
        return self.stamps[name] is not None and self._checked.get(name) == self.stamps[name]

    def add(self, names: list[str]) -> None:
        if names:
            local.try_to_save(
                self._workspace, _FILE, self._checked | {name: self.stamps[name] for name in names}
            )
