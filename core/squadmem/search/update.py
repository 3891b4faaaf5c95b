"""Bringing the index's rows in line with the files that changed."""

import os
import sqlite3
from collections import Counter

from squadmem.markdown.note import DECAY_KEYS
from squadmem.model import OnProgress, Problem
from squadmem.search import words
from squadmem.text import printable
from squadmem.workspace.reader import Reader, Reading
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import is_settled, pack, unpack

# Past this, asking FTS5 for its whole vocabulary is quicker than counting each entry's words.
_MANY_FILES = 500


def update(
    db: sqlite3.Connection,
    workspace: Workspace,
    found: dict[bytes, bytes],
    scanned_at: int,
    everything: bool,
    progress: OnProgress | None,
) -> None:
    stored: dict[bytes, bytes] = dict(db.execute("SELECT path, signatures FROM folders"))
    changed: dict[str, bool] = {}  # Each path, and whether the index has it already.
    gone = []
    for folder in sorted(found.keys() | stored.keys()):
        if found.get(folder) == stored.get(folder) and not everything:
            continue
        now, then = ({file[0]: file for file in unpack(side.get(folder))} for side in (found, stored))
        prefix = os.fsdecode(folder) + "/"
        changed |= {prefix + name: name in then for name in now if everything or now[name] != then.get(name)}
        gone += [prefix + name for name in then if name not in now]
        db.execute("DELETE FROM folders WHERE path = ?", (folder,))
        if now:
            settled = [file if is_settled(file, scanned_at) else (file[0], -1, 0, 0) for file in now.values()]
            db.execute("INSERT INTO folders VALUES(?, ?)", (folder, pack(settled)))

    rows, reader = _Rows(db, recount=len(changed) + len(gone) > _MANY_FILES), Reader(workspace)
    for path in gone:
        rows.replace(path, Reading([], []), True)
    for done, (path, known) in enumerate(changed.items(), 1):
        rows.replace(path, reader.read(path)[1], known)
        if progress and (done % 64 == 0 or done == len(changed)):
            progress(done, len(changed))
    rows.finish()
    db.execute("UPDATE meta SET value = ? WHERE key = 'date_order'", (reader.settings.date_order or "",))


class _Rows:
    """Writes one file's rows at a time, touching only the entries that differ."""

    def __init__(self, db: sqlite3.Connection, recount: bool) -> None:
        self.db, self.recount = db, recount
        self.first = self.last = db.execute("SELECT coalesce(max(n), 0) FROM entries").fetchone()[0]
        self.holding = Counter[str]()  # The change in how many entries hold each word.
        self.entries = self.length = 0

    def replace(self, path: str, reading: Reading, known: bool) -> None:
        db = self.db
        if not path.isascii() and any("\ud800" <= char <= "\udfff" for char in path):
            path = printable(path)
            reading, known = Reading([], [Problem(path, 1, "its name is not UTF-8", "Rename it.")]), True
        old = {}
        if known:
            query = (
                "SELECT id, n, title_tokens, body_tokens, body "
                "FROM entries JOIN texts USING (n) WHERE path = ?"
            )
            old = {row[0]: row[1:] for row in db.execute(query, (path,))}
            for table in ("entries", "notes", "problems"):
                db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
        if reading.problems:
            db.executemany("INSERT INTO problems VALUES(?, ?, ?, ?)", reading.problems)

        extra = ""
        if note := reading.note:
            extra = " ".join(["", *(value for key, value in note.header.items() if key not in _BOOKKEEPING)])
            if path.startswith(("knowledge/", "archive/")):
                count, pinned, stage, original, restored, edited = note.ageing
                row = (
                    path,
                    note.title,
                    _iso(note.date),
                    count,
                    pinned,
                    stage,
                    original,
                    _iso(restored),
                    edited,
                )
                db.execute(
                    "INSERT INTO notes VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
                    (*row, len(note.body)),
                )

        entries, texts = [], []
        for memory in filter(None, [reading.preamble, *reversed(reading.memories)]):
            if memory.kind == "l1":  # It only repeats its sources.
                continue
            text = (words.tokens(memory.title), words.tokens(memory.body + extra), memory.body)
            if memory.id in old and old[memory.id][1:] == text:
                n = old.pop(memory.id)[0]
            else:
                n = self.last = self.last + 1
                texts.append((n, *text))
                self._count(text[0], text[1], 1)
            place = (
                memory.kind,
                memory.squad,
                _iso(memory.date),
                path.startswith("archive/"),
                path,
                memory.id,
            )
            entries.append((n, *place, memory.line, memory.title, "\n".join(memory.supersedes)))
        for n, title, body, _ in old.values():
            db.execute("INSERT INTO fts(fts, rowid, title, body) VALUES('delete', ?, ?, ?)", (n, title, body))
            db.execute("DELETE FROM texts WHERE n = ?", (n,))
            self._count(title, body, -1)
        db.executemany("INSERT INTO entries VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", entries)
        db.executemany("INSERT INTO texts VALUES(?, ?, ?, ?)", texts)

    def _count(self, title: str, body: str, sign: int) -> None:
        self.entries += sign
        self.length += sign * (title.count(" ") + body.count(" ") + 2)
        if not self.recount:
            (self.holding.update if sign > 0 else self.holding.subtract)(set(f"{title} {body}".split()))

    def finish(self) -> None:
        new = "SELECT n, title_tokens, body_tokens FROM texts WHERE n > ?"
        self.db.execute(f"INSERT INTO fts(rowid, title, body) {new}", (self.first,))
        changes = sorted((word, change) for word, change in self.holding.items() if change)
        indexes = []
        if self.recount:
            # Sorting once into fresh indexes is quicker than keeping them in order row by row.
            indexes = self.db.execute(
                "SELECT name, sql FROM sqlite_master WHERE name GLOB 'words_*'"
            ).fetchall()
            for name, _ in indexes:
                self.db.execute(f"DROP INDEX {name}")
            self.db.execute("DELETE FROM words")
            changes = self.db.execute("SELECT term, doc FROM fts_words").fetchall()
        self.db.executemany(
            "INSERT INTO words VALUES(?, ?, ?, ?) "
            "ON CONFLICT(word) DO UPDATE SET entries = entries + excluded.entries",
            ((word, change, *words.stems(word)) for word, change in changes),
        )
        self.db.executemany(
            "DELETE FROM words WHERE word = ? AND entries <= 0",
            [(word,) for word, change in changes if change < 0],
        )
        for _, statement in indexes:
            self.db.execute(statement)
        totals = ((self.entries, "entries"), (self.length, "length"), (1, "generation"))
        self.db.executemany("UPDATE meta SET value = value + ? WHERE key = ?", totals)
        words.chunks.clear()


_BOOKKEEPING = {"title", "name", "created", "date", "access_count", "pinned", "restored", *DECAY_KEYS}


def _iso(date: object) -> str | None:
    return str(date) if date else None
