"""This clone's record of what was offered, and for what."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from squadmem.model import Memory
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

_FILE, _MOST_BYTES = "recall/offers.jsonl", 1 << 20


class Offered(NamedTuple):
    occasion: str
    matched: str
    times: int


def add(workspace: Workspace, offers: Iterable[tuple[Memory, str, str]], today: dt.date) -> None:
    """Past its size, it forgets the older half."""
    records = (
        {
            "day": str(today),
            "key": memory.key,
            "text": memory.reference.fingerprint,
            "for": [occasion, matched],
        }
        for memory, occasion, matched in offers
    )
    local.append(workspace, _FILE, records)
    if len(local.read(workspace, _FILE) or b"") > _MOST_BYTES:
        kept = local.records(workspace, _FILE)
        local.rewrite(workspace, _FILE, kept[len(kept) // 2 :])


def of(workspace: Workspace, memory: Memory) -> list[Offered]:
    """The commonest first. An entry that was moved or retitled is known by its text."""
    marks = [f'"{mark}"'.encode() for mark in (memory.key, memory.reference.fingerprint) if mark]
    log = local.read(workspace, _FILE) or b""
    lines = log.splitlines() if any(mark in log for mark in marks) else []
    reasons = (local.parse_json(line).get("for") for line in lines if any(mark in line for mark in marks))
    counts = Counter((str(one[0]), str(one[1])) for one in reasons if isinstance(one, list) and len(one) == 2)
    return [Offered(*reason, times) for reason, times in counts.most_common()]
