"""Where every memory stands on the curve, and where a preset would take it. It reads only the index."""

import datetime as dt
import sqlite3
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from squadmem import usage
from squadmem.decay import curve, shorten
from squadmem.model import STAGES
from squadmem.search import catalogue
from squadmem.search.index import Index
from squadmem.workspace.settings import Preset

_ARCHIVED = STAGES.index("archived")


class Standing(NamedTuple):
    """An active note, or a ledger's decision, with all that decides its stage."""

    id: str
    title: str
    date: dt.date | None
    age: int | None  # Whole days since it was created or last restored.
    accesses: int
    stage: int = 0  # An index into STAGES, as are the next two.
    floor: int = 0  # The fullest stage whose text we have.
    frozen: bool = False  # Its shortened text was edited by hand, so only archiving moves it.
    pinned: bool = False
    size: int = 0
    sizes: tuple[int, ...] = ()  # Its length at each stage. Empty for a ledger entry.
    original: str = ""

    def move(self, preset: Preset, ahead: int = 0) -> tuple[int, int]:
        """The stages from and to. They are equal where nothing would change."""
        age = None if self.age is None or self.pinned else self.age + ahead
        to = curve.stage_number(age, self.accesses, preset)
        if to == _ARCHIVED or not self.sizes:
            return self.stage, to
        if self.frozen:
            return self.stage, self.stage
        to = max(to, self.floor)
        # A note that is already that short is at that stage just as it is.
        same = self.sizes[to] == self.size and (to > self.floor or not self.original)
        return to if same else self.stage, to

    def fields(self, preset: Preset) -> dict[str, object]:
        start, end = self.move(preset)
        return {
            "path": self.id,
            "age_days": self.age,
            "access_count": self.accesses,
            "salience": curve.salience(self.accesses),
            "effective_age": None
            if self.age is None
            else round(curve.effective_age(self.age, self.accesses), 4),
            "from": STAGES[start],
            "to": STAGES[end],
        }


class Outcome(NamedTuple):
    """What one preset does to a set of notes."""

    counts: dict[str, int]  # Those kept as they are or regrown to full, and those moved to each later stage.
    stages: list[int]  # How many end at each stage.
    moving: int
    saved: int  # Characters.


def outcome(notes: Iterable[Standing], preset: Preset, ahead: int = 0) -> Outcome:
    moves, stages, moving, saved = [0] * 4, [0] * 4, 0, 0
    for note in notes:
        start, end = note.move(preset, ahead)
        stages[end] += 1
        moves[end if start != end else 0] += 1
        if start != end:
            moving += 1
            saved += note.size - note.sizes[end] if note.sizes else 0
    return Outcome(dict(zip(("kept", *STAGES[1:]), moves, strict=True)), stages, moving, saved)


class NoteRow(NamedTuple):
    """A note in `knowledge/` or `archive/`, as the index has it."""

    path: str
    title: str
    date: str | None
    access_count: int
    pinned: int
    stage: str
    original: str
    restored: str | None
    edited: int
    size: int
    summary_size: int | None
    oneliner_size: int | None


def note_rows(index: Index) -> dict[str, NoteRow]:
    return index.read(lambda db: {row[0]: NoteRow(*row) for row in db.execute("SELECT * FROM notes")})


def archived(rows: dict[str, NoteRow]) -> list[NoteRow]:
    """The notes that left `knowledge/`, without the originals of those that are only shortened."""
    originals = {row.original for row in rows.values() if row.path.startswith("knowledge/")}
    return [row for row in rows.values() if row.path.startswith("archive/") and row.path not in originals]


def notes(index: Index, today: dt.date, counts: Counter[str]) -> list[Standing]:
    rows = note_rows(index)
    active = [row for row in rows.values() if row.path.startswith("knowledge/")]
    sources = {
        row.path: rows.get(row.original, row) if row.original.startswith("archive/") else row
        for row in active
    }
    sizes = _sizes(index, sources.values())
    # A broken header may hide `pinned`, and half a conflict makes no summary.
    doubtful, found = {problem.path for problem in catalogue.problems(index)}, []
    for row in active:
        source, since = sources[row.path], max(row.date or "", row.restored or "")
        date = dt.date.fromisoformat(row.date) if row.date else None
        age = max(0, (today - dt.date.fromisoformat(since)).days) if since else None
        floor = STAGES.index(source.stage)
        lengths = (*[source.size] * (floor + 1), *sizes[source.path][floor:], 0)
        accesses = row.access_count + counts.get(usage.key(row.path, row.date), 0)
        original = "" if source is row else source.path
        frozen = bool(row.edited or (row.original and not original)) or row.path in doubtful
        stage = STAGES.index(row.stage)
        found.append(
            Standing(
                row.path,
                source.title,
                date,
                age,
                accesses,
                stage,
                floor,
                frozen,
                bool(row.pinned) or row.path in doubtful,
                row.size,
                lengths,
                original,
            )
        )
    return found


def _sizes(index: Index, sources: Iterable[NoteRow]) -> dict[str, tuple[int, int]]:
    """The length of each note's summary and one-liner: worked out once, then kept in the index."""
    known, missing = {}, []
    for row in sources:
        if row.summary_size is None or row.oneliner_size is None:
            missing.append(row.path)
        else:
            known[row.path] = row.summary_size, row.oneliner_size

    def measure(db: sqlite3.Connection, paths: list[str]) -> list[tuple[object, ...]]:
        measured: list[tuple[object, ...]] = []
        for path in paths:
            row = db.execute(
                "SELECT body, title FROM entries JOIN texts USING (n) WHERE path = ?", (path,)
            ).fetchone()
            body, title = row or ("", "")
            known[path] = len(shorten.summary(body, title)), len(shorten.oneliner(body, title))
            measured.append((*known[path], path, len(body)))
        return measured

    # In batches, so that a search in another thread never waits long.
    for start in range(0, len(missing), 200):
        batch = index.read(partial(measure, paths=missing[start : start + 200]))
        index.write("UPDATE notes SET summary_size = ?, oneliner_size = ? WHERE path = ? AND size = ?", batch)
    return known


def decisions(index: Index, today: dt.date, counts: Counter[str], latest: int) -> list[Standing]:
    """The decisions that age in a brief: all but each Squad's `latest`."""
    query = (
        "SELECT id, title, date, squad FROM entries "
        "WHERE kind = 'decision' AND date IS NOT NULL ORDER BY date DESC, n DESC"
    )
    found, seen = [], Counter[str]()
    for memory_id, title, day, squad in index.read(lambda db: db.execute(query).fetchall()):
        seen[squad] += 1
        if seen[squad] > latest:
            date = dt.date.fromisoformat(day)
            found.append(
                Standing(memory_id, title, date, max(0, (today - date).days), counts.get(memory_id, 0))
            )
    return found
