"""The edits that shorten, archive and regrow one note. No text is ever dropped."""

import datetime as dt
import re

from squadmem.changes.changeset import Planner
from squadmem.decay import forecast, shorten
from squadmem.errors import SquadmemError, unknown
from squadmem.ids import Ids
from squadmem.markdown import blocks, header
from squadmem.markdown import note as note_text
from squadmem.markdown.document import decode
from squadmem.model import STAGES
from squadmem.search.catalogue import NoteRow
from squadmem.text import checksum
from squadmem.workspace import settings
from squadmem.workspace.layout import ARCHIVE, archive_place, is_archived
from squadmem.workspace.private import kept_back

_UNMARK: dict[str, str | None] = dict.fromkeys(note_text.DECAY_KEYS)


def find_note(ids: Ids, rows: dict[str, NoteRow], name: str) -> NoteRow:
    """A note that decays. The name of its original means the note."""
    path = ids.file(name, among=rows)
    if not path:
        raise unknown("note", name, list(rows), "Only notes in knowledge/ and archive/ decay.")
    owners = sorted(
        (row for row in rows.values() if row.original == path), key=lambda row: is_archived(row.path)
    )
    return owners[0] if owners else rows[path]


def move(planner: Planner, note: forecast.Standing, to: int, sole_owner: bool) -> bool:
    """Take a note to a stage. False if it changed since the index read it; the next run sees it afresh."""
    if planner.read_bytes(note.id) is None:
        return False
    if note.original:
        now = note_text.parse(planner.read(note.id), note.id).ageing
        if (now.edited, now.original) != (note.frozen, note.original):
            return False
    if STAGES[to] == "archived":
        _archive(planner, note)
    elif note.frozen:
        _say_so(planner, note.id, note.original)
    elif note.original and note.sizes[to] == note.sizes[note.floor]:  # No shorter form is safe.
        regrow(planner, note.id, note.original, sole_owner)
    else:
        _shorten(planner, note, STAGES[to])
    return True


def _copy_to_archive(planner: Planner, path: str, date: dt.date | None) -> str:
    copy = planner.free_path(archive_place(path, date), "~")
    planner.put(copy, planner.read_bytes(path), like=path)
    return copy


def _archive(planner: Planner, note: forecast.Standing) -> None:
    text = planner.read(note.id)
    # An untouched shortened note holds nothing that its original lacks.
    if not note.original or note.frozen or not same_header(text, planner.read(note.original)):
        _copy_to_archive(planner, note.id, note.date)
    planner.put(note.id, None)


def _shorten(planner: Planner, note: forecast.Standing, stage: str) -> None:
    path, text = note.id, planner.read(note.id)
    original = note.original or _copy_to_archive(planner, path, note.date)
    full = note_text.parse(planner.read(original), original)
    short = shorten.at_stage(full.body, stage, full.gist)
    marks = {"decay_stage": stage, "decay_original": original, "decay_check": checksum(short)}
    head = text[: header.read(text).end].rstrip("\n")
    # A date in the body may not survive shortening, and without one the note would stop ageing.
    if note.date and note_text.parse(f"{head}\n{short}", path).date != note.date:
        marks["decay_created"] = note.date.isoformat()
    planner.write(path, header.update(f"{head}\n\n{short}\n" if head else f"\n{short}\n", marks))
    _say_so(planner, path, original)


def _say_so(planner: Planner, path: str, original: str) -> None:
    notice = note_text.notice(original, planner.reader.settings.language)
    planner.write(path, blocks.append(planner.read(path).rstrip("\n"), notice))


def regrow(planner: Planner, path: str, original: str, sole_owner: bool) -> None:
    """The original's text under the note's own header: the same bytes, unless someone edited the note."""
    text, full = planner.read(path), decode(planner.read_bytes(original), original)
    grown = full.text
    if not same_header(text, full.text):
        grown = _plain_header(text) + full.text[header.read(full.text).end :]
    short = note_text.parse(text, path)
    if short.ageing.edited and short.body:
        grown = blocks.append(grown, f"## Edited while shortened\n\n{short.body}")
    planner.put(path, full.encode(grown))
    if sole_owner:
        planner.put(original, None)


def is_sole_owner(note: NoteRow, rows: dict[str, NoteRow]) -> bool:
    """A copy of a shortened note needs the same original."""
    return sum(row.original == note.original for row in rows.values()) == 1


def keep_private(planner: Planner) -> None:
    """A note that git ignores must not be published through its archived original."""
    copies = {edit.like: edit.path for edit in planner.edits() if edit.like}
    try:
        private = kept_back(planner.workspace, copies, settings.FILE)
    except SquadmemError as error:
        raise SquadmemError(f"Decay must ask git which notes are private. {error}") from None
    if private:
        inside = (copies[path].removeprefix(ARCHIVE) for path in sorted(private))
        patterns = (re.sub(r"([\[\]*?\\ ])", r"\\\1", path) for path in inside)
        file = f"{ARCHIVE}/.gitignore"
        rules = planner.read(file) or "# Originals of notes that git ignores.\n/.gitignore\n"
        planner.write(file, "\n".join([rules.rstrip("\n"), *patterns, ""]))


def _plain_header(text: str) -> str:
    text = header.update(text, _UNMARK)
    return text[: header.read(text).end]


def same_header(shortened: str, original: str) -> bool:
    return _plain_header(shortened).strip() == _plain_header(original).strip()
