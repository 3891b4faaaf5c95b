"""How each Time is doing, which takes building all its briefs. The answer is kept until a source changes."""

import contextlib
import datetime as dt
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from squadmem import l1, overview
from squadmem.brief.squad import Briefs
from squadmem.ids import Ids
from squadmem.l1_checked import CheckedTimes
from squadmem.search import catalogue
from squadmem.search.accesses import accesses
from squadmem.search.index import Index
from squadmem.workspace import local
from squadmem.workspace.layout import time_of
from squadmem.workspace.root import LOCAL
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import Squad, times

_FILE = "health.json"


class Examined(NamedTuple):
    """One Time."""

    quiet: dict[str, int]  # The days since the last close, of each Squad that has gone quiet.
    sizes: dict[str, int]  # Each Squad's brief, in characters, before any cut to the budget.
    has_current_l1: bool


def _sizes(briefs: Briefs, time: l1.L1) -> dict[str, int]:
    return {member.squad.name: len(briefs.of(member.squad, time).whole()) for member in time.members}


def brief_sizes(index: Index, ids: Ids, today: dt.date, preset: Preset) -> dict[str, int]:
    briefs, found = Briefs(ids, today, preset, accesses(index).counts), dict[str, int]()
    for members in times(ids.reader.squads()):
        found |= _sizes(briefs, l1.of(ids, members))
        ids.reader.release()
    return found


def _examine(ids: Ids, briefs: Briefs, time: l1.L1) -> Examined:
    glances = (overview.glance(squad, state, briefs.today) for squad, state, _ in time.members)
    quiet = {glance.squad.name: glance.idle_days or 0 for glance in glances if glance.quiet}
    return Examined(quiet, _sizes(briefs, time), l1.is_current(ids, time))


def _recalled(kept: object, stamp: int | None) -> Examined | None:
    with contextlib.suppress(TypeError, ValueError, AttributeError):  # The file is damaged.
        if stamp is not None and isinstance(kept, list) and kept[:1] == [stamp]:
            quiet, sizes = ({name: int(number) for name, number in part.items()} for part in kept[1:])
            return Examined(quiet, sizes, True)
    return None


def examined(
    index: Index, ids: Ids, today: dt.date, counts: Counter[str]
) -> Iterator[tuple[Squad, Examined]]:
    workspace, checked, briefs = index.workspace, CheckedTimes(ids), Briefs(ids, today, counts=counts)
    kept, rules, uses = local.load(workspace, _FILE), catalogue.checksums_of_rules(index), _by_time(counts)
    keeping = {}
    for members in times(checked.squads):
        name, stamp = members[0].name, checked.stamps.get(members[0].name)
        if stamp is not None:
            stamp = zlib.crc32(ascii((stamp, rules, uses[name], briefs.sources_outside(name))).encode())
        found = _recalled(kept.get(name), stamp)
        if not found:
            time = l1.of(ids, members)
            found = _examine(ids, briefs, time)
            if not time.is_saved(ids.reader):  # Then the answer depends on what git ignores.
                stamp = None
            ids.reader.release()
        keeping[name] = [stamp, found.quiet, found.sizes]
        yield members[0], found
    if keeping != kept and workspace.exists(LOCAL):
        local.try_to_save(workspace, _FILE, keeping)


def _by_time(counts: Counter[str]) -> defaultdict[str | None, list[tuple[str, int]]]:
    found = defaultdict[str | None, list[tuple[str, int]]](list)
    for memory_id, count in sorted(counts.items()):
        found[time_of(memory_id.rpartition("#")[0])].append((memory_id, count))
    return found
