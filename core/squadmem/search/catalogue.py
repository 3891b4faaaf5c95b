"""What the index can list without a query."""

import datetime as dt
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

from squadmem.markdown.note import Gist
from squadmem.model import LEDGER_KINDS, Memory, Problem, Shown
from squadmem.search.index import Index
from squadmem.workspace.layout import ARCHIVE, KNOWLEDGE, RULE, STAMPERS_RULE, is_archived

COLUMNS = "id, kind, squad, path, line, date, title, body, retired, author, retirement"
# The active notes that have been shortened, each with the path of its original.
SHORTENED = f"(SELECT path, original FROM notes WHERE path LIKE '{KNOWLEDGE}/%')"
_IN_A_LEDGER = f"kind IN {LEDGER_KINDS} AND id != path AND NOT archived"
NOT_REPLACED = "retired = '' AND id NOT IN (SELECT old FROM successors)"


class NoteRow(NamedTuple):
    """A note that decays, active or archived."""

    path: str
    title: str
    date: str | None
    access_count: int
    pinned: int
    stage: str
    original: str
    renewed: str | None
    edited: int
    says_so: int
    size: int
    summary_size: int | None
    oneliner_size: int | None


class Heading(NamedTuple):
    """A memory without its text."""

    id: str
    kind: str
    squad: str | None
    path: str
    date: str | None
    title: str


def memory_of(columns: Sequence[Any]) -> Memory:
    memory_id, kind, squad, path, line, day, title, body, retired, by, retirement = columns
    date = dt.date.fromisoformat(day) if day else None
    return Memory(
        memory_id, kind, squad, path, line, date, title, body, retired=retired, by=by, retirement=retirement
    )


def active_note(db: sqlite3.Connection, memory: Memory) -> Memory:
    """A match in a shortened note's original is a match of that note."""
    if is_archived(memory.path):
        owner = f"(SELECT path FROM {SHORTENED} WHERE original = ?)"
        query = f"SELECT {COLUMNS} FROM entries JOIN texts USING (n) WHERE path = {owner}"
        if row := db.execute(query, (memory.path,)).fetchone():
            return memory_of(row)
    return memory


def _rows(index: Index, query: str, *values: object) -> list[Any]:
    return index.read(lambda db: db.execute(query, values).fetchall())


def successors(index: Index, db: sqlite3.Connection) -> dict[str, str]:
    """For each superseded id, the id of the entry that replaced it."""
    if "successors" not in index.memo:
        index.memo["successors"] = dict(db.execute("SELECT old, new FROM successors"))
    return cast(dict[str, str], index.memo["successors"])


def chain_from(memory_id: str, successors: dict[str, str]) -> list[str]:
    """It, and each that replaced the one before."""
    chain = [memory_id]
    while (newer := successors.get(chain[-1])) and newer not in chain:
        chain.append(newer)
    return chain


def memories(index: Index, where: str, *values: object) -> list[Memory]:
    query = f"SELECT {COLUMNS} FROM entries JOIN texts USING (n) WHERE {where}"
    return list(map(memory_of, _rows(index, query, *values)))


def entry(index: Index, memory_id: str) -> Memory | None:
    path = re.sub(r"(?i)(?<=\.md)#[^/]*$", "", memory_id)
    return next(iter(memories(index, "path = ? AND id = ?", path, memory_id)), None)


def is_shortened(index: Index, path: str) -> bool:
    return bool(_rows(index, "SELECT 1 FROM notes WHERE path = ? AND original != ''", path))


def problems(index: Index) -> list[Problem]:
    """What was doubtful when each file was last read."""
    return [Problem(*row) for row in _rows(index, "SELECT * FROM problems ORDER BY path, line")]


def _headings(index: Index, rest: str, *values: object) -> list[Heading]:
    query = f"SELECT {', '.join(Heading._fields)} FROM entries {rest}"
    return list(map(Heading._make, _rows(index, query, *values)))


def count_active(index: Index, month: str) -> tuple[int, int]:
    """How many active memories there are, and how many are of this month. A ledger's preamble is none."""
    query = f"""SELECT count(), total(kind != 'state' AND date LIKE ? || '%') FROM entries
                WHERE NOT archived AND (kind NOT IN {LEDGER_KINDS} OR id != path)"""
    ((count, new),) = _rows(index, query, month)
    return count, int(new)


def checksums_of_rules(index: Index) -> list[int]:
    query = "SELECT checksum FROM entries INDEXED BY entries_path WHERE instr(path, ?) OR instr(path, ?)"
    return [checksum for (checksum,) in _rows(index, query + " ORDER BY path", RULE, STAMPERS_RULE)]


def everything(index: Index) -> list[Heading]:
    """The archive comes last."""
    return _headings(index, "ORDER BY archived, path, line")


def in_files(index: Index, paths: Iterable[str]) -> list[Heading]:
    return [heading for path in paths for heading in _headings(index, "WHERE path = ?", path)]


def earlier_decisions(index: Index, latest: int) -> list[tuple[str, str, str]]:
    """The id, title and date of those that are in force, not pinned, and not among a Squad's `latest`."""
    query = f"""SELECT squad, pinned OR NOT ({NOT_REPLACED}), id, title, date FROM entries
                WHERE kind = 'decision' AND id != path AND date IS NOT NULL AND retirement = ''
                ORDER BY date DESC, n DESC"""
    found, seen = [], Counter[str]()
    for squad, is_exempt, memory_id, title, date in _rows(index, query):
        seen[squad] += 1
        if seen[squad] > latest and not is_exempt:
            found.append((memory_id, title, date))
    return found


def entries_since(index: Index, day: dt.date, kinds: Sequence[str], squads: Container[str]) -> list[Shown]:
    """Newest first."""
    query = f"""SELECT {COLUMNS}, new FROM entries JOIN texts USING (n) LEFT JOIN successors ON old = id
                WHERE {_IN_A_LEDGER} AND date >= ? ORDER BY date DESC, path, n DESC"""
    found = (Shown(memory_of(columns), successor) for *columns, successor in _rows(index, query, str(day)))
    return [one for one in found if one.memory.kind in kinds and one.memory.squad in squads]


def entries_by_day(index: Index, first: dt.date, last: dt.date) -> list[tuple[str, dt.date, int]]:
    """How many each Squad has on each day."""
    query = f"""SELECT squad, date, count() FROM entries
                WHERE date BETWEEN ? AND ? AND {_IN_A_LEDGER} GROUP BY squad, date"""
    rows = _rows(index, query, str(first), str(last))
    return [(squad, dt.date.fromisoformat(day), count) for squad, day, count in rows]


def latest_entries(index: Index, most: int) -> list[Heading]:
    """Of each Squad, those in force, newest first."""
    placed = f"""SELECT n, row_number() OVER (PARTITION BY squad ORDER BY date DESC, path, n DESC) AS place
                 FROM entries WHERE {_IN_A_LEDGER} AND {NOT_REPLACED}"""
    return _headings(index, f"JOIN ({placed}) USING (n) WHERE place <= ? ORDER BY place", most)


def that_may_link(index: Index) -> list[Memory]:
    """The active memories whose text has something like a link in it."""
    return memories(index, "may_link AND NOT archived ORDER BY path, line")


def files_under(index: Index, folder: str) -> list[tuple[Memory, str | None]]:
    """A folder's memories without their bodies, newest first, each with its stage if it is an active note."""
    query = f"""SELECT id, kind, squad, e.path, line, e.date, e.title, '', retired, author, retirement, stage
                FROM entries e LEFT JOIN notes ON notes.path = e.path AND e.path NOT LIKE '{ARCHIVE}/%'
                WHERE e.path > ?1 || '/' AND e.path < ?1 || '0' ORDER BY e.date DESC, e.path"""
    return [(memory_of(columns), stage) for *columns, stage in _rows(index, query, folder)]


def notes(index: Index) -> dict[str, NoteRow]:
    rows = map(NoteRow._make, _rows(index, f"SELECT {', '.join(NoteRow._fields)} FROM notes"))
    return {row.path: row for row in rows}


def unmeasured_notes(index: Index) -> list[NoteRow]:
    """The active ones, and the originals of those that are shortened."""
    query = f"""SELECT {", ".join(NoteRow._fields)} FROM notes WHERE summary_size IS NULL
                AND (path LIKE '{KNOWLEDGE}/%' OR path IN (SELECT original FROM {SHORTENED}))"""
    return list(map(NoteRow._make, _rows(index, query)))


def measure_notes(
    index: Index, paths: list[str], measure: Callable[[str, Gist], tuple[int, int]]
) -> Iterator[tuple[str, tuple[int, int]]]:
    """The sizes of each note's summary and one-liner, from its body and gist. The index keeps them."""

    def texts(db: sqlite3.Connection, batch: list[str]) -> list[tuple[str, ...]]:
        query = """SELECT body, given_title, abstract, status
                   FROM notes JOIN entries USING (path) JOIN texts USING (n) WHERE path = ?"""
        return [(path, *(db.execute(query, (path,)).fetchone() or ("",))) for path in batch]

    # In batches, so that a search in another thread never waits long.
    for start in range(0, len(paths), 200):
        measured: list[tuple[object, ...]] = []
        for path, body, *gist in index.read(partial(texts, batch=paths[start : start + 200])):
            sizes = measure(body, Gist(*gist))
            measured.append((*sizes, path, len(body)))
            yield path, sizes
        index.write(
            "UPDATE notes SET summary_size = ?, oneliner_size = ? WHERE path = ? AND size = ?", measured
        )
