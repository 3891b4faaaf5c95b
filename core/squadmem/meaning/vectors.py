"""A workspace's vectors: a cache beside the index, by each text's checksum. Deleting it loses nothing."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, cast

from squadmem.errors import SquadmemError
from squadmem.meaning import passages
from squadmem.meaning.encoder import Encoder
from squadmem.search.index import Index, delete_database, vectors_file

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

FORMAT = 1  # Raise it when the model, the passages or what is stored changes.
SCALE = 200  # A stored byte is this many times its number.
_OF_THE_WHOLE = 0.3  # Each passage's vector has this much of its entry's.
_TABLE = f"vectors{FORMAT}"
_FEWEST_TO_DROP = 2000  # Until then unused vectors stay, for when a branch or an undo brings their text back.


class Text(NamedTuple):
    checksum: int
    title: str
    body: str


def checksums(index: Index) -> list[int]:
    """Of all that the index holds, the last to be indexed first."""

    def listed(db: sqlite3.Connection) -> list[int]:
        if "checksums" not in index.memo:
            rows = db.execute("SELECT checksum FROM entries ORDER BY n DESC")
            index.memo["checksums"] = list(dict.fromkeys(checksum for (checksum,) in rows))
        return cast(list[int], index.memo["checksums"])

    return index.read(listed)


def texts(index: Index, wanted: list[int]) -> list[Text]:
    query = f"""SELECT checksum, title, body FROM entries JOIN texts USING (n)
                WHERE checksum IN ({", ".join(map(str, wanted))}) GROUP BY checksum"""
    return list(map(Text._make, index.read(lambda db: db.execute(query).fetchall())))


def _packed(vectors: "NDArray[float32]") -> bytes:
    import numpy

    whole = vectors.sum(axis=0)
    mixed = (1 - _OF_THE_WHOLE) * vectors + _OF_THE_WHOLE * whole / numpy.linalg.norm(whole)
    return bytes((mixed * SCALE).round().clip(-127, 127).astype(numpy.int8).tobytes())


class Vectors:
    def __init__(self, index: Index) -> None:
        self.index, self.file = index, vectors_file(index.workspace)

    @contextlib.contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            os.makedirs(os.path.dirname(self.file), mode=0o700, exist_ok=True)
            with contextlib.closing(sqlite3.connect(self.file, timeout=10)) as db, db:
                db.execute("PRAGMA synchronous = NORMAL")
                if not db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (_TABLE,)).fetchone():
                    db.execute("PRAGMA page_size = 16384")
                    db.execute("PRAGMA journal_mode = WAL")
                    db.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}(checksum INTEGER UNIQUE, data BLOB)")
                yield db
        except (sqlite3.DatabaseError, OSError) as error:
            if "locked" not in str(error):
                delete_database(self.file)
            raise SquadmemError(f"The vectors in {self.file} failed: {error}. They are made again.") from None

    def stored(self) -> set[int]:
        with self._opened() as db:
            return {checksum for (checksum,) in db.execute(f"SELECT checksum FROM {_TABLE}")}

    def read(self, wanted: list[int]) -> Iterator[tuple[int, bytes]]:
        """Those that there are: a row of bytes for each passage."""
        with self._opened() as db:
            for at in range(0, len(wanted), 5000):
                among = ", ".join(map(str, wanted[at : at + 5000]))
                yield from db.execute(f"SELECT checksum, data FROM {_TABLE} WHERE checksum IN ({among})")

    def missing(self) -> list[int]:
        stored = self.stored()
        return [checksum for checksum in checksums(self.index) if checksum not in stored]

    def make(self, encoder: Encoder, given: list[Text]) -> None:
        """They are stored together, so a kill loses only this batch."""
        if not given:
            return
        cut = [passages.titled(text.title, text.body) for text in given]
        vectors = encoder.vectors([passage for own in cut for passage in own])
        rows, at = [], 0
        for text, own in zip(given, cut, strict=True):
            rows.append((text.checksum, _packed(vectors[at : at + len(own)])))
            at += len(own)
        with self._opened() as db:
            db.executemany(f"INSERT OR IGNORE INTO {_TABLE} VALUES(?, ?)", rows)

    def drop_unused(self) -> None:
        if len(unused := self.stored().difference(checksums(self.index))) >= _FEWEST_TO_DROP:
            with self._opened() as db:
                db.executemany(f"DELETE FROM {_TABLE} WHERE checksum = ?", zip(unused))
