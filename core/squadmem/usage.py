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
from collections.abc import Iterable
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.layout import USAGE, home_of
from squadmem.workspace.root import LOCAL, Workspace


class Usage(NamedTuple):
    counts: Counter[str]
    last: dict[str, str]  # The ISO date of each memory's last access.


def key(memory_id: str, date: dt.date | str | None) -> str:
    """A note keeps its key in the archive and back. Its date tells it from a later note of the same name."""
    if memory_id.startswith(("knowledge/", "archive/")):
        return f"{home_of(memory_id)}@{date or ''}"
    return memory_id


def _machine(workspace: Workspace) -> str:
    host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    place = zlib.crc32(os.fsencode(workspace.root)) & 0xFFFF
    return f"{slug(host.partition('.')[0], 24) or 'machine'}-{place:04x}"


def _logs(workspace: Workspace, prefix: str = "") -> list[str]:
    return [
        name[:-4]
        for name in workspace.names(f"{LOCAL}/usage")
        if name.startswith(prefix) and name.endswith(".log")
    ]


def count(workspace: Workspace, memories: Iterable[Memory], today: dt.date) -> None:
    """Count one access each. In a read-only workspace nothing is counted."""
    data = "".join(f"{today} {json.dumps(key(memory.id, memory.date))}\n" for memory in memories).encode()
    if data:
        machine = _machine(workspace)
        # A new log gets a new name: a fresh clone must not overwrite what an earlier one shared.
        name = next(iter(_logs(workspace, machine)), f"{machine}{os.urandom(2).hex()}")
        with (
            contextlib.suppress(OSError, SquadmemError),
            open(local.place(workspace, f"usage/{name}.log"), "ab", 0) as log,
        ):
            log.write(data)


def _read_one(workspace: Workspace, name: str) -> tuple[Usage, int, int]:
    """One clone's usage, how much of its log the tracked file holds, and how long the log is."""
    shared = local.load_json(workspace, f"{USAGE}/{name}.json")
    usage, folded, accesses = Usage(Counter(), {}), shared.get("folded"), shared.get("accesses")
    for memory, value in accesses.items() if isinstance(accesses, dict) else ():
        if isinstance(value, list) and len(value) == 2 and type(value[0]) is int and 0 < value[0] < 10**9:
            usage.counts[memory], usage.last[memory] = value[0], str(value[1])
    folded = folded if type(folded) is int and 0 <= folded < 1 << 40 else 0
    tail, path = b"", f"{LOCAL}/usage/{name}.log"
    with contextlib.suppress(OSError, SquadmemError):
        if os.path.isfile(real := workspace.locate(path)):
            with open(real, "rb") as log:
                log.seek(folded)
                tail = log.read()
    tail = tail[: tail.rfind(b"\n") + 1]
    for line, times in Counter(tail.split(b"\n")).items():
        with contextlib.suppress(ValueError):
            memory = json.loads(line[11:]) if b"\\" in line else line[12:-1].decode()
            if memory and isinstance(memory, str):
                usage.counts[memory] += times
                usage.last[memory] = line[:10].decode()
    return usage, folded, folded + len(tail)


def read(workspace: Workspace) -> Usage:
    """Every machine's counts, with those not shared yet."""
    total = Usage(Counter(), {})
    for name in {
        *(name[:-5] for name in workspace.names(USAGE) if name.endswith(".json")),
        *_logs(workspace),
    }:
        one = _read_one(workspace, name)[0]
        total.counts.update(one.counts)
        total.last.update(
            {memory: day for memory, day in one.last.items() if day > total.last.get(memory, "")}
        )
    return total


def unshared(workspace: Workspace) -> dict[str, bytes]:
    """This clone's tracked file with the latest counts folded in, if there are any."""
    files = {}
    for name in _logs(workspace, _machine(workspace)):
        usage, folded, length = _read_one(workspace, name)
        if length > folded:
            rows = ",\n".join(
                f"  {json.dumps(m)}: [{n}, {json.dumps(usage.last[m])}]"
                for m, n in sorted(usage.counts.items())
            )
            files[f"{USAGE}/{name}.json"] = (
                f'{{"format": 1, "folded": {length}, "accesses": {{\n{rows}\n}}}}\n'.encode()
            )
    return files
