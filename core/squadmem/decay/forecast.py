"""Where every memory stands on the curve, and where a preset would take it. It reads no note."""

import contextlib
import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from squadmem import usage
from squadmem.decay import curve
from squadmem.errors import SquadmemError
from squadmem.markdown.note import Gist
from squadmem.model import STAGES
from squadmem.search import catalogue
from squadmem.search.catalogue import NoteRow
from squadmem.search.index import Index
from squadmem.text import plural
from squadmem.workspace import settings
from squadmem.workspace.layout import archive_place, is_active_note, is_archived, quarter_of
from squadmem.workspace.private import kept_back
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Preset

_ARCHIVED = STAGES.index("archived")
# The stages in words. Only a note is ever archived: a decision stays whole in its ledger.
OF_A_NOTE = ("full", "summary", "one-liner", "archived")
IN_A_BRIEF = ("full", "summary", "one-liner", "left out")


class Standing(NamedTuple):
    """An active note, or a ledger's decision, with all that decides its stage."""

    id: str
    title: str
    date: dt.date | None
    age: int | None  # Whole days since it was created or last restored or updated.
    accesses: int
    stage: int = 0  # An index into STAGES, as is the next.
    floor: int = 0  # The fullest stage whose text we have.
    frozen: bool = False  # Its shortened text was edited by hand, so only archiving moves it.
    pinned: bool = False
    size: int = 0
    sizes: tuple[int, ...] = ()  # Its length at each stage. Empty for a ledger entry.
    original: str = ""
    unmarked: bool = False  # It is shortened and does not say so, as 0.1.0 left its notes.
    held: bool = False  # Git carries it and would not carry its original, so other clones would lose text.

    def changes(self, start: int, end: int) -> bool:
        """Whether a run that takes it between these stages writes anything."""
        return start != end or self.unmarked

    def move(self, preset: Preset, ahead: int = 0) -> tuple[int, int]:
        """The stages from and to. They are equal where nothing would change."""
        age = None if self.age is None or self.pinned else self.age + ahead
        to = curve.stage_number(age, self.accesses, preset)
        if self.held and to >= self.stage:
            return self.stage, self.stage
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

    def in_words(self, names: tuple[str, ...]) -> str:
        return ", ".join(f"{count:,} {name}" for name, count in zip(names, self.stages, strict=True))


def outcome(notes: Iterable[Standing], preset: Preset, ahead: int = 0) -> Outcome:
    moves, stages = [0] * len(STAGES), [0] * len(STAGES)
    moving = saved = 0
    for note in notes:
        start, end = note.move(preset, ahead)
        changes = note.changes(start, end)
        stages[end if changes else note.stage] += 1  # One that is short enough already stays as it is.
        moves[end if changes else 0] += 1
        if changes:
            moving += 1
            if note.sizes:
                saved += note.size - note.sizes[end]
    return Outcome(dict(zip(("kept", *STAGES[1:]), moves, strict=True)), stages, moving, saved)


def archived(rows: dict[str, NoteRow]) -> list[NoteRow]:
    """The notes that are no longer active, without the originals of those that are only shortened."""
    originals = {row.original for row in rows.values() if is_active_note(row.path)}
    return [row for row in rows.values() if is_archived(row.path) and row.path not in originals]


def unmeasured(
    index: Index, rows: dict[str, NoteRow], today: dt.date, counts: Counter[str]
) -> list[Standing]:
    """The active notes' ages, uses and stages. It takes `notes` to tell how they would move."""
    # A broken header may hide `pinned`, and half a conflict makes no summary.
    doubtful = {problem.path for problem in catalogue.problems(index)}
    return [
        _standing(row, _source(row, rows), today, counts, row.path in doubtful)
        for row in rows.values()
        if is_active_note(row.path)
    ]


def _source(row: NoteRow, rows: dict[str, NoteRow]) -> NoteRow:
    """The fullest text that there is of a note: its original, or the note itself."""
    return rows.get(row.original, row) if row.original and is_archived(row.original) else row


def notes(
    index: Index, rows: dict[str, NoteRow], today: dt.date, counts: Counter[str], preset: Preset | None
) -> list[Standing]:
    """With a preset, they answer only for that one and for today, which saves shortening most of them."""
    found = unmeasured(index, rows, today, counts)
    shortened = [
        _source(rows[note.id], rows)
        for note in found
        if not preset or 0 < curve.stage_number(note.age, note.accesses, preset) < _ARCHIVED
    ]
    if measured := dict(measure(index, shortened)):
        rows = rows | {
            path: rows[path]._replace(summary_size=summary, oneliner_size=oneliner)
            for path, (summary, oneliner) in measured.items()
        }
        found = unmeasured(index, rows, today, counts)
    held = _held(index.workspace, found)
    return [note._replace(held=True) if note.id in held else note for note in found]


def _held(workspace: Workspace, notes: list[Standing]) -> set[str]:
    """Git is asked about every note only if it ignores one that stands for its folder and quarter."""
    dated = [note for note in notes if note.date]
    samples = {(note.id.rpartition("/")[0], quarter_of(note.date)): note for note in dated}
    with contextlib.suppress(SquadmemError):  # Without git, nothing is shared.
        if kept_back(workspace, map(_place_of, samples.values()), settings.FILE):
            places = {note.id: _place_of(note) for note in dated}
            private = kept_back(workspace, [*places, *places.values()], settings.FILE)
            return {path for path, place in places.items() if place in private and path not in private}
    return set()


def _place_of(note: Standing) -> str:
    return note.original or archive_place(note.id, note.date)


def held_back(notes: Iterable[Standing]) -> list[str]:
    """A notice, if git's rules keep any note from decaying."""
    if not (held := [note for note in notes if note.held]):
        return []
    return [
        f"{plural(len(held), 'note')} cannot decay, because git would leave the full text behind: it keeps "
        f"back {_place_of(held[0])}. Add `!/archive/` to the workspace's .gitignore."
    ]


def _standing(
    row: NoteRow,
    source: NoteRow,
    today: dt.date,
    counts: Counter[str],
    doubtful: bool,
) -> Standing:
    since = row.date and max(row.date, row.renewed or "")
    floor = STAGES.index(source.stage)
    original = "" if source is row else source.path
    original_is_missing = bool(row.original) and not original
    at_each_stage: tuple[int, ...] = (source.size, source.summary_size or 0, source.oneliner_size or 0, 0)
    if floor:
        at_each_stage = tuple(source.size if n <= floor else size for n, size in enumerate(at_each_stage))
    return Standing(
        row.path,
        source.title,
        dt.date.fromisoformat(row.date) if row.date else None,
        age=max(0, (today - dt.date.fromisoformat(since)).days) if since else None,
        accesses=row.access_count + counts.get(usage.key(row.path, row.date), 0),
        stage=STAGES.index(row.stage),
        floor=floor,
        frozen=bool(row.edited) or original_is_missing or doubtful,
        pinned=bool(row.pinned) or doubtful,
        size=row.size,
        sizes=at_each_stage,
        original=original,
        unmarked=bool(original) and not row.says_so and not doubtful,
    )


def measure(index: Index, rows: Iterable[NoteRow]) -> Iterator[tuple[str, tuple[int, int]]]:
    """The lengths of a summary and a one-liner, for the notes of which the index does not have them yet."""
    return catalogue.measure_notes(index, [row.path for row in rows if row.summary_size is None], _measure)


def _measure(body: str, gist: Gist) -> tuple[int, int]:
    from squadmem.decay import shorten

    return len(shorten.summary(body, gist)), len(shorten.oneliner(body, gist))


def decisions(index: Index, today: dt.date, counts: Counter[str]) -> list[Standing]:
    """Those that age in a brief."""
    found = []
    for memory_id, title, day in catalogue.earlier_decisions(index, curve.LATEST_DECISIONS):
        date = dt.date.fromisoformat(day)
        found.append(Standing(memory_id, title, date, max(0, (today - date).days), counts.get(memory_id, 0)))
    return found
