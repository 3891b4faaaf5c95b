"""What the index can list without a query."""

import datetime as dt
import sqlite3
from typing import Any, cast

from squadmem.model import Memory, Problem
from squadmem.search.index import Index
from squadmem.text import slug

COLUMNS = "id, kind, squad, path, line, date, title, body, supersedes"


def memory_of(row: tuple[Any, ...]) -> Memory:
    """A row that starts with COLUMNS."""
    date = dt.date.fromisoformat(row[5]) if row[5] else None
    return Memory(
        row[0], row[1], row[2], row[3], row[4], date, row[6], row[7], tuple(filter(None, row[8].split("\n")))
    )


def successors(index: Index, db: sqlite3.Connection) -> dict[str, str]:
    if "successors" not in index.memo:
        rows = db.execute("SELECT id, supersedes FROM entries WHERE supersedes != ''")
        index.memo["successors"] = {old: new for new, olds in rows for old in olds.split("\n") if old != new}
    return cast(dict[str, str], index.memo["successors"])


def superseded(index: Index) -> dict[str, str]:
    """For each superseded id, in any Time, the id of the decision that replaced it."""
    return index.read(lambda db: successors(index, db))


def problems(index: Index) -> list[Problem]:
    """What was doubtful when each file was last read."""
    return index.read(
        lambda db: [Problem(*row) for row in db.execute("SELECT * FROM problems ORDER BY path, line")]
    )


def files_under(index: Index, folder: str) -> list[tuple[Memory, str | None]]:
    """A folder's memories without their bodies, newest first, each with its stage if it is a note."""
    query = """SELECT id, kind, squad, e.path, line, e.date, e.title, '', '', stage
               FROM entries e LEFT JOIN notes USING (path)
               WHERE e.path > ?1 || '/' AND e.path < ?1 || '0' ORDER BY e.date DESC, e.path"""
    return [
        (memory_of(row), row[9]) for row in index.read(lambda db: db.execute(query, (folder,)).fetchall())
    ]


def linked(index: Index, target: str) -> Memory | None:
    """What a `[[wiki link]]` names: a file of that name, else a memory with that title, else a Squad."""
    name = slug(target.removesuffix(".md").rpartition("/")[2])

    def find(db: sqlite3.Connection) -> Memory | None:
        rows = db.execute(
            "SELECT n, id, title, squad FROM entries ORDER BY archived, kind != 'state'"
        ).fetchall()
        ways = (
            (
                n
                for n, path, *_ in rows
                if path[-3:].lower() == ".md" and slug(path.rpartition("/")[2][:-3]) == name
            ),
            (n for n, _, title, *_ in rows if slug(title) == name),
            (n for n, *_, squad in rows if squad and slug(squad.rpartition("/")[2]) == name),
        )
        found = next((n for way in ways for n in way), None)
        row = db.execute(
            f"SELECT {COLUMNS} FROM entries JOIN texts USING (n) WHERE n = ?", (found,)
        ).fetchone()
        return memory_of(row) if row else None

    return index.read(find)
