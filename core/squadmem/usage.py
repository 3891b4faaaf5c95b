"""Access counts. Counting appends to a local log; folding copies the totals into a tracked file.

Each clone has its own tracked file, so counts add up across machines. That file records how much of the
log it holds, so undoing a fold or switching branch loses no count. A key holds a title, so the totals of
memory that git keeps back go to a local file instead.
"""

import contextlib
import datetime as dt
import json
import os
import re
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from squadmem.errors import SquadmemError
from squadmem.model import Memory, Reference
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.layout import USAGE, archive_place, decays, home_of
from squadmem.workspace.private import kept_back
from squadmem.workspace.root import LOCAL, Workspace

if TYPE_CHECKING:
    from squadmem.changes.changeset import Planner

_CHECKED = 4096  # Bytes.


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

    def take_in(self, other: "Usage") -> "Usage":
        for key, count in other.counts.items():
            self.add(key, count, other.last[key], other.fingerprints.get(key, ""))
        return self

    def only(self, keys: Iterable[str]) -> "Usage":
        counts = Counter({key: self.counts[key] for key in keys if key in self.counts})
        fingerprints = {key: self.fingerprints[key] for key in counts if key in self.fingerprints}
        return Usage(counts, {key: self.last[key] for key in counts}, fingerprints)

    def tables(self) -> dict[str, Mapping[str, object]]:
        accesses = {key: [count, self.last[key]] for key, count in self.counts.items()}
        return {"accesses": accesses, "fingerprints": self.fingerprints}


class _Totals(NamedTuple):
    """A file of totals, tracked or local."""

    usage: Usage
    folded: int  # How many bytes of its clone's log it holds.
    check: object = None  # Of the last of those bytes. A copied workspace has another log of the same name.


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


def _totals(stored: Mapping[str, Any]) -> _Totals:
    accesses, fingerprints = (
        table if isinstance(table := stored.get(part), dict) else {} for part in ("accesses", "fingerprints")
    )
    usage = Usage(Counter(), {}, {memory: str(fingerprint) for memory, fingerprint in fingerprints.items()})
    for memory, value in accesses.items():
        if isinstance(value, list) and len(value) == 2 and type(value[0]) is int and 0 < value[0] < 10**9:
            usage.counts[memory], usage.last[memory] = value[0], str(value[1])
    folded = stored.get("folded")
    return _Totals(usage, folded if type(folded) is int and 0 <= folded < 1 << 40 else 0, stored.get("check"))


def _read_tracked(workspace: Workspace, name: str) -> _Totals:
    return _totals(local.load_json(workspace, f"{USAGE}/{name}.json"))


def _read_log(workspace: Workspace, name: str, start: int, size: int = -1) -> bytes:
    """Its whole lines from `start` on."""
    tail = b""
    with contextlib.suppress(OSError, SquadmemError):
        if os.path.isfile(real := workspace.locate(f"{LOCAL}/usage/{name}.log")):
            with open(real, "rb") as log:
                log.seek(start)
                tail = log.read(size)
    return tail[: tail.rfind(b"\n") + 1]


def _check(workspace: Workspace, name: str, end: int) -> int:
    return zlib.crc32(_read_log(workspace, name, max(0, end - _CHECKED), min(end, _CHECKED)))


def _is_of_our_log(workspace: Workspace, name: str, totals: _Totals) -> bool:
    return totals.check in (None, _check(workspace, name, totals.folded))


def _logged(lines: bytes) -> Usage:
    usage = Usage(Counter(), {}, {})
    for line, times in Counter(lines.decode(errors="replace").split("\n")).items():
        day, _, rest = line.partition(' "')
        quoted, _, fingerprint = rest.rpartition('"')
        with contextlib.suppress(ValueError):
            if memory := json.loads(f'"{quoted}"') if "\\" in quoted else quoted:
                usage.add(memory, times, day, fingerprint.strip())
    return usage


def _read_share(workspace: Workspace, name: str) -> _Totals:
    """All of one clone's usage, up to the end of its log."""
    tracked, private = _read_tracked(workspace, name), _totals(local.load(workspace, f"usage/{name}.json"))
    start = tracked.folded
    if name.startswith(_machine(workspace)) and not _is_of_our_log(workspace, name, tracked):
        start = private.folded  # A copy of this workspace wrote it last, on top of what we had shared.
    tail = _read_log(workspace, name, start)
    usage, end = tracked.usage.take_in(_logged(tail)), start + len(tail)
    if home := private.usage.counts.keys():
        since = _logged(_read_log(workspace, name, private.folded, max(0, end - private.folded)))
        usage = usage.only(usage.counts.keys() - home).take_in(private.usage).take_in(since.only(home))
    return _Totals(usage, end)


def _tracked(workspace: Workspace) -> list[str]:
    return [name.removesuffix(".json") for name in workspace.names(USAGE) if name.endswith(".json")]


def shared(workspace: Workspace) -> Counter[str]:
    """Only the counts in tracked files, which are the same in every clone."""
    return sum((_read_tracked(workspace, name).usage.counts for name in _tracked(workspace)), Counter())


def read(workspace: Workspace) -> Usage:
    """Every machine's counts, with those not shared yet."""
    shares = [
        _read_share(workspace, name).usage for name in sorted({*_tracked(workspace), *_logs(workspace)})
    ]
    total = shares.pop() if shares else Usage(Counter(), {}, {})
    for share in shares:
        total.take_in(share)
    return total


def fold(planner: "Planner", recheck: bool = False) -> None:
    """Plan this clone's tracked file with the latest counts in it. They wait if git cannot be asked.

    To `recheck` is to ask it again about the keys that the file has, whose memory may be ignored by now.
    """
    workspace = planner.workspace
    for name in _logs(workspace, _machine(workspace)):
        usage, end, _ = _read_share(workspace, name)
        path, before = f"{USAGE}/{name}.json", _read_tracked(workspace, name).usage
        with contextlib.suppress(SquadmemError):
            settled = set() if recheck else usage.counts.keys() & before.counts.keys()
            public = usage.only(
                [*settled, *_shareable(workspace, usage.counts.keys() - settled, before.counts, path)]
            )
            if public.counts != before.counts:
                planner.put(path, _encode(_Totals(public, end, _check(workspace, name, end))))
            private = usage.only(usage.counts.keys() - public.counts.keys())
            planner.remembered[f"usage/{name}.json"] = {"format": 1, "folded": end, **private.tables()}


def _files_of(key: str) -> list[str]:
    """Where the memory with this key may be: for a note, at home or in the archive."""
    if not decays(key):
        return [re.sub(r"(?i)(?<=\.md)#[^/]*$", "", key)]
    home, _, day = key.rpartition("@")
    with contextlib.suppress(ValueError):
        return [home, archive_place(home, dt.date.fromisoformat(day) if day else None)]
    return [home]


def _shareable(workspace: Workspace, keys: Iterable[str], known: Container[str], target: str) -> list[str]:
    """A new key needs a file that git carries, since a memory that is gone may have been moved out of git."""
    places = {key: _files_of(key) for key in keys}
    there = cache(workspace.exists)
    found = {key: next(filter(there, paths), None) for key, paths in places.items() if key not in known}
    asked = {*(paths[0] for paths in places.values()), *filter(None, found.values())}
    private = kept_back(workspace, asked, target) | {None}
    return [key for key, paths in places.items() if not {paths[0], found.get(key, paths[0])} & private]


def merge(workspace: Workspace, path: str, sides: Iterable[bytes | None]) -> bytes:
    """A tracked file that both sides changed, from its base, ours and theirs."""
    name = path.rpartition("/")[2].removesuffix(".json")
    base, ours, theirs = (_totals(local.parse_json(data or b"")) for data in sides)
    if _is_of_our_log(workspace, name, ours) and _is_of_our_log(workspace, name, theirs):
        return _encode(max(ours, theirs, key=lambda side: side.folded))  # Two branches of one clone.
    for memory, times in (theirs.usage.counts - base.usage.counts).items():
        ours.usage.add(memory, times, theirs.usage.last[memory], theirs.usage.fingerprints.get(memory, ""))
    return _encode(ours)


def _encode(totals: _Totals) -> bytes:
    tables = ", ".join(f'"{name}": {_table(rows)}' for name, rows in totals.usage.tables().items())
    check = json.dumps(totals.check)
    return f'{{"format": 1, "folded": {totals.folded}, "check": {check}, {tables}}}\n'.encode()


def _table(rows: Mapping[str, object]) -> str:
    """One row a line, in order, so that git shows and merges small changes."""
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in sorted(rows.items()))
    return f"{{\n{lines}\n}}" if lines else "{}"
