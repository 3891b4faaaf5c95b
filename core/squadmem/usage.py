"""Access counts. Counting appends to a local log; folding copies the totals into a tracked file.

Each clone has its own tracked file, so counts add up across machines and never conflict. That file
records how much of the log it holds, so undoing a fold or switching branch loses no count.
"""

import contextlib
import datetime as dt
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from squadmem.errors import SquadmemError
from squadmem.model import Memory, Reference
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.layout import USAGE, decays, home_of
from squadmem.workspace.root import LOCAL, Workspace

if TYPE_CHECKING:
    from squadmem.changes.changeset import Planner


class Usage(NamedTuple):
    """By each memory's key, as it was at the time of the access."""

    counts: Counter[str]
    last: dict[str, str]  # The ISO date of the last access.
    fingerprints: dict[str, str]  # Of an entry's text.

    def add(self, key: str, count: int, day: str, fingerprint: str) -> None:
        self.counts[key] += count
        if day >= self.last.get(key, ""):
            self.last[key] = day
            if fingerprint:
                self.fingerprints[key] = fingerprint

    def references(self) -> list[Reference]:
        return [Reference(key, self.fingerprints.get(key, "")) for key in self.counts]

    def rekeyed(self, moved: Mapping[str, str]) -> "Usage":
        """With the accesses of each moved memory under the key that it has now."""
        found = Usage(Counter(), {}, {})
        for key, count in self.counts.items():
            found.add(moved.get(key, key), count, self.last[key], "")
        return found


class _Share(NamedTuple):
    """One clone's usage."""

    usage: Usage
    folded: int  # How many bytes of its log the tracked file holds.
    logged: int


def key(memory_id: str, date: dt.date | str | None) -> str:
    """A note keeps its key in the archive and back. Its date tells it from a later note of the same name."""
    return f"{home_of(memory_id)}@{date or ''}" if decays(memory_id) else memory_id


def _machine(workspace: Workspace) -> str:
    host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    place = zlib.crc32(os.fsencode(workspace.root)) & 0xFFFF
    return f"{slug(host.partition('.')[0], 24) or 'machine'}-{place:04x}"


def _logs(workspace: Workspace, prefix: str = "") -> list[str]:
    return [
        name.removesuffix(".log")
        for name in workspace.names(f"{LOCAL}/usage")
        if name.startswith(prefix) and name.endswith(".log")
    ]


def count(workspace: Workspace, memories: Iterable[Memory], today: dt.date) -> None:
    """Count one access each. In a read-only workspace nothing is counted."""
    lines = [
        f"{today} {json.dumps(key(memory.id, memory.date))} {memory.reference.fingerprint}".rstrip() + "\n"
        for memory in memories
    ]
    if lines:
        machine = _machine(workspace)
        # A new log gets a new name: a fresh clone must not overwrite what an earlier one shared.
        name = next(iter(_logs(workspace, machine)), f"{machine}{os.urandom(2).hex()}")
        with (
            contextlib.suppress(OSError, SquadmemError),
            open(local.place(workspace, f"usage/{name}.log"), "ab", 0) as log,
        ):
            log.write("".join(lines).encode())


def _read_tracked(workspace: Workspace, name: str) -> tuple[Usage, int]:
    shared = local.load_json(workspace, f"{USAGE}/{name}.json")
    accesses, fingerprints = (
        table if isinstance(table := shared.get(part), dict) else {} for part in ("accesses", "fingerprints")
    )
    usage = Usage(Counter(), {}, {memory: str(fingerprint) for memory, fingerprint in fingerprints.items()})
    for memory, value in accesses.items():
        if isinstance(value, list) and len(value) == 2 and type(value[0]) is int and 0 < value[0] < 10**9:
            usage.counts[memory], usage.last[memory] = value[0], str(value[1])
    folded = shared.get("folded")
    return usage, folded if type(folded) is int and 0 <= folded < 1 << 40 else 0


def _read_log(workspace: Workspace, name: str, start: int) -> bytes:
    """Its whole lines from `start` on."""
    tail = b""
    with contextlib.suppress(OSError, SquadmemError):
        if os.path.isfile(real := workspace.locate(f"{LOCAL}/usage/{name}.log")):
            with open(real, "rb") as log:
                log.seek(start)
                tail = log.read()
    return tail[: tail.rfind(b"\n") + 1]


def _read_share(workspace: Workspace, name: str) -> _Share:
    usage, folded = _read_tracked(workspace, name)
    tail = _read_log(workspace, name, folded)
    for line, times in Counter(tail.decode(errors="replace").split("\n")).items():
        day, _, rest = line.partition(' "')
        quoted, _, fingerprint = rest.rpartition('"')
        with contextlib.suppress(ValueError):
            if memory := json.loads(f'"{quoted}"') if "\\" in quoted else quoted:
                usage.add(memory, times, day, fingerprint.strip())
    return _Share(usage, folded, folded + len(tail))


def _tracked(workspace: Workspace) -> list[str]:
    return [name.removesuffix(".json") for name in workspace.names(USAGE) if name.endswith(".json")]


def shared(workspace: Workspace) -> Counter[str]:
    """Only the counts in tracked files, which are the same in every clone."""
    return sum((_read_tracked(workspace, name)[0].counts for name in _tracked(workspace)), Counter())


def read(workspace: Workspace) -> Usage:
    """Every machine's counts, with those not shared yet."""
    shares = [
        _read_share(workspace, name).usage for name in sorted({*_tracked(workspace), *_logs(workspace)})
    ]
    total = shares.pop() if shares else Usage(Counter(), {}, {})
    for share in shares:
        for memory, times in share.counts.items():
            total.add(memory, times, share.last[memory], share.fingerprints.get(memory, ""))
    return total


def fold(planner: "Planner") -> None:
    """Plan this clone's tracked file with the latest counts in it, if there are any."""
    workspace = planner.workspace
    for name in _logs(workspace, _machine(workspace)):
        usage, folded, logged = _read_share(workspace, name)
        if logged > folded:
            accesses = _table({memory: [times, usage.last[memory]] for memory, times in usage.counts.items()})
            text = (
                f'{{"format": 1, "folded": {logged}, "accesses": {accesses}, '
                f'"fingerprints": {_table(usage.fingerprints)}}}\n'
            )
            planner.put(f"{USAGE}/{name}.json", text.encode())


def _table(rows: Mapping[str, object]) -> str:
    """One row a line, in order, so that git shows and merges small changes."""
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(rows.items()))
    return f"{{\n{lines}\n}}" if lines else "{}"
