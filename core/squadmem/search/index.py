"""The index: a SQLite cache of the workspace, one row per entry or note. Deleting it loses nothing."""

import contextlib
import math
import os
import sqlite3
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from squadmem import usage
from squadmem.errors import SquadmemError
from squadmem.model import OnProgress, Problem
from squadmem.workspace import local
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import changed_bytes, scan
from squadmem.workspace.walk import Walk

T = TypeVar("T")

# Raise this when parsing, tokenising, shortening or the schema changes.
FORMAT = 9
_SCHEMA = """
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE folders(path BLOB PRIMARY KEY, signatures BLOB);
CREATE TABLE entries(
    n INTEGER PRIMARY KEY, kind, squad, date, archived, path, id, line, title, retired, author,
    retirement, pinned, may_link, checksum
);
CREATE INDEX entries_path ON entries(path);
CREATE INDEX entries_squad ON entries(squad);
CREATE INDEX entries_checksum ON entries(checksum);
CREATE INDEX entries_retired ON entries(retirement) WHERE retirement != '';
CREATE INDEX entries_linking ON entries(path, line) WHERE may_link;
CREATE TABLE likeness(one, other, score, PRIMARY KEY(one, other)) WITHOUT ROWID;
CREATE TABLE successors(old TEXT PRIMARY KEY, new) WITHOUT ROWID;
CREATE TABLE texts(n INTEGER PRIMARY KEY, title_tokens, body_tokens, body);
CREATE VIRTUAL TABLE fts USING fts5(title, body, content='', tokenize="ascii tokenchars '+#'");
CREATE VIRTUAL TABLE fts_words USING fts5vocab(fts, row);
INSERT INTO fts(fts, rank) VALUES('hashsize', 33554432);
CREATE TABLE words(word TEXT PRIMARY KEY, entries, english, portuguese) WITHOUT ROWID;
CREATE INDEX words_english ON words(english);
CREATE INDEX words_portuguese ON words(portuguese);
CREATE TABLE notes(
    path TEXT PRIMARY KEY, title, date, access_count, pinned, stage, original, renewed, edited, says_so,
    size, summary_size, oneliner_size, given_title, abstract, status
) WITHOUT ROWID;
CREATE INDEX notes_original ON notes(original);
CREATE TABLE cues(path, line);
CREATE INDEX cues_path ON cues(path);
CREATE TABLE problems(path, line, cause, remedy);
CREATE INDEX problems_path ON problems(path);
INSERT INTO meta VALUES('entries', 0), ('length', 0), ('generation', 0), ('date_order', '')
"""
_NO_FTS5 = (
    "Search needs SQLite's FTS5 extension, and this Python's SQLite was built without it. "
    "Install squadmem with another Python, such as one from python.org or from uv."
)


class LargeJobError(Exception):
    """More has changed than the caller would wait for."""


def cache_file(workspace: Workspace) -> str:
    """In the user's cache folder, because synced drives corrupt SQLite."""
    folder = os.environ.get("SQUADMEM_CACHE")
    if not folder:
        import platformdirs

        folder = platformdirs.user_cache_dir("squadmem", appauthor=False)
    root = os.fsencode(workspace.root)
    return os.path.join(folder, f"{zlib.crc32(root):08x}{zlib.adler32(root):08x}.sqlite")


def vectors_file(workspace: Workspace) -> str:
    """Apart from the index, which is quick to build again."""
    return cache_file(workspace).removesuffix(".sqlite") + ".vectors.sqlite"


def delete_database(file: str) -> None:
    for suffix in ("", "-wal", "-shm"):
        with contextlib.suppress(OSError):
            os.unlink(file + suffix)


class Index:
    """Safe to share between threads, and between processes."""

    def __init__(self, workspace: Workspace, seconds: float = 120) -> None:
        """`seconds` is how long it waits for another process that is writing it."""
        self.workspace, self._seconds = workspace, seconds
        self.memo: dict[str, object] = {}  # Derived from the rows, and emptied when they change.
        self.skipped: list[Problem] = []  # The folders that the last refresh could not enter.
        self._db: sqlite3.Connection | None = None
        self._lock = threading.RLock()
        self._file = cache_file(workspace)
        self._generation = None
        self._filled = False
        self._accesses = 0.0, Counter[str]()

    def refresh(self, progress: OnProgress | None = None, most_bytes: float = math.inf) -> None:
        """Take in every file that changed, unless together they are too large."""
        self._guarded(lambda db: self._refresh(db, progress, most_bytes))

    def take_as_it_stands(self) -> None:
        self._filled = True

    def read(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run queries on one consistent view. Only the first call refreshes the index by itself."""

        def consistent(db: sqlite3.Connection) -> T:
            if not self._filled:
                self._refresh(db, None)
            db.execute("BEGIN")
            with db:
                generation = db.execute("SELECT value FROM meta WHERE key = 'generation'").fetchone()
                if generation != self._generation:
                    self._generation, self.memo = generation, {}
                return work(db)

        return self._guarded(consistent)

    def write(self, statement: str, rows: list[tuple[object, ...]]) -> None:
        """Store something that was worked out from the rows."""

        def store(db: sqlite3.Connection) -> None:
            db.execute("BEGIN IMMEDIATE")
            with db:
                db.executemany(statement, rows)

        self._guarded(store)

    def accesses(self) -> Counter[str]:
        """The counts that every clone has, up to a few seconds old, which is enough for breaking ties."""
        if time.monotonic() >= self._accesses[0]:
            self._accesses = time.monotonic() + 5, usage.shared(self.workspace)
        return self._accesses[1]

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db, self._filled, self._generation = None, False, None

    __del__ = close

    def _guarded(self, work: Callable[[sqlite3.Connection], T]) -> T:
        """A damaged index is deleted and built again. One that cannot be stored lives in memory."""
        with self._lock:
            for attempt in range(3):
                try:
                    self._db = self._db or self._connect()
                    return work(self._db)
                except (sqlite3.DatabaseError, OSError, EOFError) as error:
                    if "fts5" in str(error) and "no such module" in str(error):
                        raise SquadmemError(_NO_FTS5) from None
                    if attempt == 2 or "locked" in str(error):
                        raise SquadmemError(
                            f"The search index {self._file} failed: {error}. Try again."
                        ) from None
                    self.close()
                    delete_database(cache_file(self.workspace))
                    if attempt:
                        self._file = ":memory:"
            raise AssertionError("the last attempt returns or raises")

    def _connect(self) -> sqlite3.Connection:
        if self._file != ":memory:":
            os.makedirs(os.path.dirname(self._file), mode=0o700, exist_ok=True)
        db = self._db = sqlite3.connect(
            self._file, timeout=self._seconds, isolation_level=None, check_same_thread=False
        )
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA cache_size = -8000")
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            _create(db)
        if db.execute("PRAGMA user_version").fetchone()[0] != FORMAT:
            raise sqlite3.DatabaseError("another format")
        return db

    def _refresh(
        self, db: sqlite3.Connection, progress: OnProgress | None, most_bytes: float = math.inf
    ) -> None:
        started, order = time.time_ns(), self.workspace.settings.date_order or ""
        walk = Walk(self.workspace)
        found = {os.fsencode(folder): packed for folder, packed in scan(walk).items()}
        self.skipped = walk.problems
        same_order = db.execute("SELECT value FROM meta WHERE key = 'date_order'").fetchone() == (order,)
        stored = dict(db.execute("SELECT path, signatures FROM folders"))
        if not same_order or found != stored:
            db.execute("BEGIN IMMEDIATE")
            with db:
                if most_bytes < math.inf and changed_bytes(found, stored if same_order else {}) > most_bytes:
                    raise LargeJobError
                from squadmem.search.update import update

                update(db, self.workspace, found, started, not same_order, progress)
            local.forget_cues(self.workspace)
            # Only now, since the log would write the first build twice. A rival in the way will do it.
            with contextlib.suppress(sqlite3.OperationalError):
                db.execute("PRAGMA journal_mode = WAL")
        self._filled = True


def _create(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA page_size = 16384")
    db.execute("BEGIN IMMEDIATE")
    with db:
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {FORMAT}")
