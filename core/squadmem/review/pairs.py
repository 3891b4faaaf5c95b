"""Every pair of alike entries. Each is compared once, with a few others, and the index keeps the result."""

import itertools
import sqlite3
import sys
from collections.abc import Iterator
from functools import partial

from squadmem.model import Memory, OnProgress
from squadmem.review.likeness import IN_FORCE, Likeness
from squadmem.search.catalogue import COLUMNS, memory_of
from squadmem.search.child_refresh import in_child_if_large
from squadmem.search.index import Index
from squadmem.workspace.background import command_for
from squadmem.workspace.root import Workspace

LATEST = 2000  # Only these are compared, though with all the others.
_BATCH = 10  # So that a search in another thread never waits long.
_MANY = 200
Pair = tuple[Memory, Memory]


def _with_texts(db: sqlite3.Connection, checksums: list[int]) -> list[Memory]:
    among = ", ".join(map(str, checksums))
    query = f"SELECT {COLUMNS} FROM entries JOIN texts USING (n) WHERE checksum IN ({among}) AND {IN_FORCE}"
    return list(map(memory_of, db.execute(query + " ORDER BY date, path, line")))


def _compared(index: Index, db: sqlite3.Connection, checksums: list[int]) -> list[tuple[object, ...]]:
    """A row with no other says that it was compared."""
    likeness, rows = Likeness(index, db), list[tuple[object, ...]]((one, 0, 0.0) for one in checksums)
    for memory in _with_texts(db, checksums):
        rows += [(memory.checksum, other.checksum, score) for score, other in likeness.to(memory)]
    return rows


def _catch_up(index: Index, progress: OnProgress) -> None:
    query = f"""SELECT DISTINCT checksum FROM (
                    SELECT checksum FROM entries WHERE {IN_FORCE} ORDER BY date DESC, n DESC LIMIT {LATEST}
                ) WHERE checksum NOT IN (SELECT one FROM likeness)"""
    new = [checksum for (checksum,) in index.read(lambda db: db.execute(query).fetchall())]
    for at in range(0, len(new), _BATCH):
        progress(at, len(new))
        rows = index.read(partial(_compared, index, checksums=new[at : at + _BATCH]))
        index.write("INSERT OR REPLACE INTO likeness VALUES(?, ?, ?)", rows)


def alike(index: Index, progress: OnProgress) -> list[Pair]:
    """The most alike first, and in each the older first."""

    def read(db: sqlite3.Connection) -> Iterator[Pair]:
        rows = db.execute(
            "SELECT one, other FROM likeness WHERE other != 0 ORDER BY score DESC, one"
        ).fetchall()
        by_text: dict[int, list[Memory]] = {}
        for memory in _with_texts(db, list({checksum for row in rows for checksum in row})):
            by_text.setdefault(memory.checksum, []).append(memory)
        for one, other in rows:
            twins = by_text.get(one, [])
            if one == other:
                yield from itertools.pairwise(twins)
            elif twins and other in by_text:
                older, newer = sorted(
                    (twins[0], by_text[other][0]), key=lambda m: (str(m.date or ""), m.path, m.line)
                )
                yield older, newer

    in_child_if_large(partial(_catch_up, index), command_for(index.workspace, __name__), _MANY, progress)
    return index.read(lambda db: list(dict.fromkeys(read(db))))


def groups(pairs: list[Pair]) -> list[list[Pair]]:
    """The fewest pairs that join each group of entries which are alike through one another."""
    group_of: dict[str, list[Pair]] = {}
    for pair in pairs:
        ours, theirs = (group_of.get(memory.id, []) for memory in pair)
        if ours is not theirs:
            ours += [*theirs, pair]
            group_of |= {memory.id: ours for joined in (*theirs, pair) for memory in joined}
    return list({id(group): group for group in group_of.values()}.values())


if __name__ == "__main__":
    _catch_up(Index(Workspace(sys.argv[1])), lambda done, total: print(done, total, flush=True))
