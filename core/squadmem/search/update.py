"""Bringing the index's rows in line with the files that changed."""

import os
import sqlite3
from collections import Counter

from squadmem.ids import Ids
from squadmem.model import OnProgress
from squadmem.search import words
from squadmem.search.file_rows import FileRows, Text, rows_of_each, storable
from squadmem.text import printable
from squadmem.workspace.layout import time_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import Signature, is_settled, pack, unpack

# Past this, asking FTS5 for its whole vocabulary is quicker than counting each entry's words.
_MANY_FILES = 500
_BATCH = 2000  # Entries that FTS5 takes in at once, while the workers go on reading.


def update(
    db: sqlite3.Connection,
    workspace: Workspace,
    found: dict[bytes, bytes],
    scanned_at: int,
    everything: bool,
    progress: OnProgress | None,
) -> None:
    changed, gone, size = _update_folders(db, found, scanned_at, everything)
    rows = _Rows(db, recount=len(changed) + len(gone) > _MANY_FILES)
    reader = Reader(workspace)
    for path in gone:
        rows.replace(FileRows(storable(path)), known=True)
    if progress and changed:
        progress(0, len(changed))
    with rows_of_each(reader, list(changed), size) as files:
        for done, (file, known) in enumerate(zip(files, changed.values(), strict=True), 1):
            rows.replace(file, known or file.path not in changed)
            if progress and (done % 64 == 0 or done == len(changed)):
                progress(done, len(changed))
    rows.finish()
    retired = db.execute("SELECT id, retirement FROM entries WHERE retirement != ''").fetchall()
    if retired or rows.had_retired or any(map(time_of, [*changed, *gone])):
        _store_successors(db, Ids(reader), retired)
    db.execute("UPDATE meta SET value = ? WHERE key = 'date_order'", (reader.settings.date_order or "",))


def _store_successors(db: sqlite3.Connection, ids: Ids, retired: list[tuple[str, str]]) -> None:
    """So that a query can mark them without looking at a ledger."""
    named = {old: new.id for old, retirement in retired if (new := ids.named_successor(retirement))}
    pairs = [
        (printable(old), printable(new)) for old, new in (named | ids.supersessions().successors).items()
    ]
    db.execute("DELETE FROM successors")
    db.executemany("INSERT OR REPLACE INTO successors VALUES(?, ?)", pairs)


def _update_folders(
    db: sqlite3.Connection, found: dict[bytes, bytes], scanned_at: int, everything: bool
) -> tuple[dict[str, bool], list[str], int]:
    """Store the signatures. Gives the paths to read, each with whether it is indexed; those now gone; and
    how many bytes there are to read."""
    stored: dict[bytes, bytes] = dict(db.execute("SELECT path, signatures FROM folders"))
    changed = {}
    gone = []
    size = 0
    for folder in sorted(found.keys() | stored.keys()):
        if found.get(folder) == stored.get(folder) and not everything:
            continue
        now, then = _by_name(found.get(folder)), _by_name(stored.get(folder))
        prefix = os.fsdecode(folder) + "/"
        for name in now:
            if everything or now[name] != then.get(name):
                changed[prefix + name] = name in then
                size += now[name][1]
        gone += [prefix + name for name in then if name not in now]
        _store_folder(db, folder, now, scanned_at)
    return changed, gone, size


def _by_name(packed: bytes | None) -> dict[str, Signature]:
    return {name: (name, size, modified, changed) for name, size, modified, changed in unpack(packed)}


def _store_folder(
    db: sqlite3.Connection, folder: bytes, files: dict[str, Signature], scanned_at: int
) -> None:
    db.execute("DELETE FROM folders WHERE path = ?", (folder,))
    if files:
        # No file has a size of -1, so one that has not settled is read again next time.
        settled = [file if is_settled(file, scanned_at) else (name, -1, 0, 0) for name, file in files.items()]
        db.execute("INSERT INTO folders VALUES(?, ?)", (folder, pack(settled)))


class _Rows:
    """Writes one file's rows at a time, touching only the entries that differ."""

    def __init__(self, db: sqlite3.Connection, recount: bool) -> None:
        self.db = db
        self.recount = recount
        (self.last,) = db.execute("SELECT coalesce(max(n), 0) FROM entries").fetchone()
        self.searchable = self.last  # FTS5 has the texts up to this one.
        self.had_retired = db.execute("SELECT 1 FROM entries WHERE retirement != ''").fetchone()
        self.holding = Counter[str]()  # The change in how many entries hold each word.
        self.entries = 0
        self.length = 0

    def replace(self, file: FileRows, known: bool) -> None:
        old = self._take_out(file.path) if known else {}
        if file.problems:
            self.db.executemany("INSERT INTO problems VALUES(?, ?, ?, ?)", file.problems)
        if file.note:
            self.db.execute(
                "INSERT INTO notes VALUES(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?, ?, ?)", file.note
            )
        if file.cues:
            self.db.executemany("INSERT INTO cues VALUES(?, ?)", file.cues)
        self._write_entries(file, old)
        if self.last - self.searchable > _BATCH:
            self._make_searchable()

    def _take_out(self, path: str) -> dict[str, tuple[int, Text]]:
        """Delete a file's rows but for its texts, and give each text with its number, by entry id."""
        query = (
            "SELECT id, n, title_tokens, body_tokens, body FROM entries JOIN texts USING (n) WHERE path = ?"
        )
        old = {
            memory_id: (n, (title_tokens, body_tokens, body))
            for memory_id, n, title_tokens, body_tokens, body in self.db.execute(query, (path,))
        }
        for table in ("entries", "notes", "problems", "cues"):
            self.db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))
        return old

    def _write_entries(self, file: FileRows, old: dict[str, tuple[int, Text]]) -> None:
        entries, texts = [], []
        for memory_id, row, text in file.entries:
            n, old_text = old.get(memory_id, (0, None))
            if old_text == text:
                del old[memory_id]
            else:
                self.last += 1
                n = self.last
                texts.append((n, *text))
                self._count(*text[:2], 1)
            entries.append((n, *row))
        for n, (title_tokens, body_tokens, _) in old.values():
            self._delete_text(n, title_tokens, body_tokens)
        self.db.executemany(f"INSERT INTO entries VALUES({'?, ' * 14}?)", entries)
        self.db.executemany("INSERT INTO texts VALUES(?, ?, ?, ?)", texts)

    def _delete_text(self, n: int, title: str, body: str) -> None:
        self.db.execute(
            "INSERT INTO fts(fts, rowid, title, body) VALUES('delete', ?, ?, ?)", (n, title, body)
        )
        self.db.execute("DELETE FROM texts WHERE n = ?", (n,))
        self._count(title, body, -1)

    def _count(self, title: str, body: str, sign: int) -> None:
        self.entries += sign
        self.length += sign * (title.count(" ") + body.count(" ") + 2)
        if self.recount:
            return
        held = set(f"{title} {body}".split())
        if sign > 0:
            self.holding.update(held)
        else:
            self.holding.subtract(held)

    def _make_searchable(self) -> None:
        new = "SELECT n, title_tokens, body_tokens FROM texts WHERE n > ?"
        self.db.execute(f"INSERT INTO fts(rowid, title, body) {new}", (self.searchable,))
        self.searchable = self.last

    def finish(self) -> None:
        self._make_searchable()
        if self.recount:
            self._recount_words()
        else:
            self._change_words(sorted((word, change) for word, change in self.holding.items() if change))
        totals = ((self.entries, "entries"), (self.length, "length"), (1, "generation"))
        self.db.executemany("UPDATE meta SET value = value + ? WHERE key = ?", totals)
        words.chunks.clear()

    def _recount_words(self) -> None:
        # Sorting once into fresh indexes is quicker than keeping them in order row by row.
        indexes = self.db.execute("SELECT name, sql FROM sqlite_master WHERE name GLOB 'words_*'").fetchall()
        for name, _ in indexes:
            self.db.execute(f"DROP INDEX {name}")
        self.db.execute("DELETE FROM words")
        self._change_words(self.db.execute("SELECT term, doc FROM fts_words").fetchall())
        for _, statement in indexes:
            self.db.execute(statement)

    def _change_words(self, changes: list[tuple[str, int]]) -> None:
        self.db.executemany(
            "INSERT INTO words VALUES(?, ?, ?, ?) "
            "ON CONFLICT(word) DO UPDATE SET entries = entries + excluded.entries",
            ((word, change, *words.stems(word)) for word, change in changes),
        )
        self.db.executemany(
            "DELETE FROM words WHERE word = ? AND entries <= 0",
            [(word,) for word, change in changes if change < 0],
        )
