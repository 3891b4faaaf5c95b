"""From what was found to what is said: only what is in force, and only once."""

import datetime as dt
from collections.abc import Sequence

from squadmem import usage
from squadmem.had import Had
from squadmem.model import Memory
from squadmem.outdated_marks import OutdatedMarks
from squadmem.recall import record, wording
from squadmem.recall.finding import Found
from squadmem.search import catalogue
from squadmem.search.index import Index
from squadmem.text import clip


def _in_force(index: Index, memory: Memory) -> tuple[Memory, str] | None:
    """The entry or its last successor, with what its reader should know."""
    chain = catalogue.chain_from(memory.id, index.read(lambda db: catalogue.successors(index, db)))
    latest = catalogue.entry(index, chain[-1]) if chain[1:] else memory
    if not latest or latest.retired:
        return None
    if chain[1:]:
        return latest, "it replaced an earlier one on this"
    shortened = "shortened" if catalogue.is_shortened(index, memory.path) else ""
    return memory, clip(OutdatedMarks(index.workspace).of(memory), 160) or shortened


def offer(index: Index, found: Sequence[Found], had: Had, today: dt.date) -> str:
    """Each counts as an access."""
    known, new = had.keys(), dict[str, tuple[Found, str]]()
    for one in found:
        standing = _in_force(index, one.memory) if len(new) < wording.MOST_ENTRIES else None
        if standing and standing[0].key not in known:
            memory, remark = standing
            new.setdefault(memory.key, (one._replace(memory=memory), remark))
    count = wording.fitting([(one.memory, remark) for one, remark in new.values()])
    if not (offered := [new[key] for key in had.claim(list(new)[:count])]):
        return ""
    usage.count(index.workspace, (one.memory for one, _ in offered), today)
    record.add(index.workspace, [(one.memory, one.occasion, one.matched) for one, _ in offered], today)
    return wording.text_of([(one.memory, remark, one.matched) for one, remark in offered])
