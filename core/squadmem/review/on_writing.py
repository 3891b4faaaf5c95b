"""Telling a writer, at once, of earlier entries that say nearly the same or the opposite."""

import contextlib
import sqlite3
from collections.abc import Sequence

from squadmem.errors import SquadmemError
from squadmem.model import Memory
from squadmem.review.likeness import KINDS, Likeness
from squadmem.search.at_once import index_at_once
from squadmem.text import clip
from squadmem.workspace.root import Workspace

_MOST = 3


def _earlier(likeness: Likeness, new: Memory) -> list[Memory]:
    return [old for _, old in likeness.to(new) if (old.key, old.body) != (new.key, new.body)][:_MOST]


def notices(workspace: Workspace, written: Sequence[Memory]) -> list[str]:
    """It never fails or waits, so while the index is being built it may know of none."""

    def said(db: sqlite3.Connection) -> list[str]:
        likeness = Likeness(index, db)
        return [
            f"“{clip(new.title, 80)}” says nearly the same as, or the opposite of, "
            f"“{clip(old.title, 80)}”: {old.id}"
            for new in comparable
            for old in _earlier(likeness, new)
        ]

    if comparable := [one for one in written if one.kind in KINDS][:20]:
        with contextlib.suppress(SquadmemError):
            index, _ = index_at_once(workspace)
            if found := index.read(said):
                return [*found, "If an earlier one no longer holds, retire it."]
    return []
