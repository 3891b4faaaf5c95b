"""Access counts for the whole workspace, each under the key that its memory has now."""

import contextlib
from collections import defaultdict
from typing import TYPE_CHECKING

from squadmem import usage
from squadmem.errors import SquadmemError
from squadmem.model import Reference
from squadmem.search import catalogue
from squadmem.search.index import Index
from squadmem.workspace.layout import decays

if TYPE_CHECKING:
    from squadmem.ids import Ids


def accesses(index: Index) -> usage.Usage:
    used = usage.read(index.workspace)
    if not used.counts:
        return used
    from squadmem.ids import Ids, split_id
    from squadmem.workspace.reader import Reader

    paths = {key.rpartition("@")[0] if decays(key) else split_id(key)[0] for key in used.counts}
    present = {usage.key(heading.id, heading.date) for heading in catalogue.in_files(index, paths)}
    absent = [reference for reference in used.references() if reference.id not in present]
    notes = [reference.id for reference in absent if decays(reference.id)]
    others = [reference for reference in absent if not decays(reference.id)]
    return used.rekeyed(_moved_notes(index, notes) | _moved_others(Ids(Reader(index.workspace)), others))


def _moved_notes(index: Index, keys: list[str]) -> dict[str, str]:
    """The end of a note's key is its file's name and its date, which stay the same in any folder."""
    if not keys:
        return {}
    by_end = defaultdict[str, set[str]](set)
    for row in catalogue.notes(index).values():
        key = usage.key(row.path, row.date)
        by_end[key.rpartition("/")[2]].add(key)
    alike = {key: by_end[key.rpartition("/")[2]] for key in keys}
    return {key: min(found) for key, found in alike.items() if len(found) == 1}


def _moved_others(ids: "Ids", references: list[Reference]) -> dict[str, str]:
    entries = [reference for reference in references if not reference.id.lower().endswith(".md")]
    moved = {reference.id: found for reference, found in ids.follow(entries).items()}
    for reference in set(references).difference(entries):
        with contextlib.suppress(SquadmemError):
            if found := ids.file(reference.id):
                moved[reference.id] = found
    return moved
