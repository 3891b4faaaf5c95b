"""Change sets that shorten, archive, regrow, restore and pin notes. No text is ever dropped."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Collection

from squadmem import usage
from squadmem.changes.apply import Applied, commit
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.decay import forecast, shorten
from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, header
from squadmem.markdown import note as note_text
from squadmem.markdown.document import decode
from squadmem.model import STAGES, OnProgress
from squadmem.search.index import Index
from squadmem.text import checksum, plural
from squadmem.workspace import local, settings
from squadmem.workspace.layout import has_tail, home_of
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import unknown

DUE_DAYS = 30
_UNMARK: dict[str, str | None] = dict.fromkeys(note_text.DECAY_KEYS)


def fold_usage(planner: Planner) -> None:
    for path, data in usage.unshared(planner.workspace).items():
        planner.put(path, data)


def plan_decay(
    index: Index, preset: Preset, today: dt.date, save_preset: bool = False, leave: Collection[str] = ()
) -> ChangeSet:
    """Move every note to its stage, except those in `leave`."""
    workspace, planner = index.workspace, Planner(index.workspace)
    index.refresh()
    notes = forecast.notes(index, today, usage.read(workspace).counts)
    owners = Counter(note.original for note in notes)
    # A note whose original is missing must not come to point at another note's.
    planner.reserved = {row.original for row in forecast.note_rows(index).values()}
    notes = [note for note in notes if note.id not in leave and note.original not in leave]
    for note in notes:
        start, end = note.move(preset)
        if start != end and not _is_alias(workspace, note.id):
            _move(planner, note, STAGES[end], end == note.floor, owners[note.original] == 1)
    _keep_private(planner)
    moved = forecast.outcome(notes, preset).moving
    if save_preset and preset != workspace.settings.preset:
        path = workspace.settings_file
        planner.write(path, settings.with_preset(planner.read(path), preset))
    fold_usage(planner)
    return planner.done(f"Decay ({preset.name}): {plural(moved, 'note')} moved")


def _keep_private(planner: Planner) -> None:
    """A note that git ignores must not be published through its archived original."""
    from squadmem.workspace import git

    copies = {edit.like: edit.path for edit in planner.edits() if edit.like}
    root = planner.workspace.root
    private = git.ignored(root, list(copies)) if copies and git.top(root) else set()
    if private:
        names = (
            re.sub(r"([\[\]*?\\ ])", r"\\\1", copies[path].removeprefix("archive"))
            for path in sorted(private)
        )
        rules = planner.read("archive/.gitignore") or "# Originals of notes that git ignores.\n/.gitignore\n"
        planner.write("archive/.gitignore", "\n".join([rules.rstrip("\n"), *names, ""]))


def _is_alias(workspace: Workspace, path: str) -> bool:
    """A link to another note, which decays under its own name."""
    real = workspace.relative(workspace.root / path) or ""
    return real != path and real.startswith("knowledge/")


def _archive_path(planner: Planner, path: str, date: dt.date | None) -> str:
    quarter = f"{date.year:04}-Q{(date.month + 2) // 3}" if date else "undated"
    return planner.free_path(f"archive/{quarter}/{home_of(path).removeprefix('knowledge/')}", "~")


def _body(text: str) -> str:
    return text[header.read(text).end :].strip("\n").rstrip()


def _move(planner: Planner, note: forecast.Standing, stage: str, fullest: bool, sole_owner: bool) -> None:
    path, data = note.id, planner.read_bytes(note.id)
    text = planner.read(path)
    now = note_text.parse(text, path).ageing if note.original else None
    if data is None or (now and (now.edited != note.frozen or now.original != note.original)):
        return  # It changed since the index read it; the next run sees it afresh.

    if stage == "archived":
        # An untouched shortened note holds nothing that its original lacks.
        if not note.original or note.frozen or not same_header(text, planner.read(note.original)):
            planner.put(_archive_path(planner, path, note.date), data, like=path)
        planner.put(path, None)
    elif note.original and fullest:
        _regrow(planner, path, note.original, sole_owner)
    else:
        original = note.original or _archive_path(planner, path, note.date)
        if not note.original:
            planner.put(original, data, like=path)
        short = shorten.at_stage(_body(planner.read(original)), stage, note.title)
        marks = {"decay_stage": stage, "decay_original": original, "decay_check": checksum(short)}
        head = text[: header.read(text).end].rstrip("\n")
        # A date in the body may not survive shortening, and without one the note would stop ageing.
        if note.date and note_text.parse(f"{head}\n{short}", path).date != note.date:
            marks["decay_created"] = note.date.isoformat()
        planner.write(path, header.update(f"{head}\n\n{short}\n" if head else f"\n{short}\n", marks))


def _plain_header(text: str) -> str:
    text = header.update(text, _UNMARK)
    return text[: header.read(text).end]


def same_header(shortened: str, original: str) -> bool:
    return _plain_header(shortened).strip() == _plain_header(original).strip()


def _regrow(planner: Planner, path: str, original: str, sole_owner: bool) -> None:
    """The original's text under the note's own header: the same bytes, unless someone edited the note."""
    text, data = planner.read(path), planner.read_bytes(original)
    full = decode(data, original)
    grown = full.text
    if not same_header(text, full.text):
        grown = _plain_header(text) + full.text[header.read(full.text).end :]
    if note_text.parse(text, path).ageing.edited and _body(text):
        grown = blocks.append(grown, f"## Edited while shortened\n\n{_body(text)}")
    planner.put(path, full.encode(grown))
    if sole_owner:
        planner.put(original, None)


def _owners(rows: dict[str, forecast.NoteRow], original: str) -> int:
    return sum(row.original == original for row in rows.values())


def _find(index: Index, name: str) -> tuple[forecast.NoteRow, dict[str, forecast.NoteRow]]:
    """A note by its path, by the path it had before it was archived, or by a unique end of either."""
    index.refresh()
    rows, name = forecast.note_rows(index), name.strip().replace("\\", "/").removeprefix("./")
    active = [row for row in rows.values() if row.path.startswith("knowledge/")]
    found = [row for row in active if name in (row.path, row.original)] or (
        [rows[name]] if name in rows else []
    )
    found = found or [row for row in (*active, *forecast.archived(rows)) if has_tail(row.path, name)]
    # An edited note and its original, archived together, are one note.
    found = [row for row in found if not any(other.original == row.path for other in found)]
    if len(found) > 1:
        raise SquadmemError(
            f"{name!r} is ambiguous. Name one of: {', '.join(row.path for row in found[:8])}."
        )
    if not found:
        raise unknown("note", name, list(rows), "Only notes in knowledge/ and archive/ decay.")
    return found[0], rows


def plan_restore(index: Index, name: str, today: dt.date) -> ChangeSet:
    """Bring back a note's full text and restart its clock."""
    row, rows = _find(index, name)
    planner, path = Planner(index.workspace), row.path
    if path.startswith("archive/"):
        row = next((other for other in rows.values() if other.original == row.path), row)
        path = planner.free_path(home_of(row.path), "~")
        planner.put(path, planner.read_bytes(row.path), like=row.path)
        planner.put(row.path, None)
    if row.original:
        if row.original not in rows or not row.original.startswith("archive/"):
            raise SquadmemError(
                f"The original of {path}, {row.original}, is missing. Bring it back from git first."
            )
        _regrow(planner, path, row.original, _owners(rows, row.original) == 1)
    if row.date:
        planner.write(path, header.update(planner.read(path), {"restored": today.isoformat()}))
    return planner.done(f"Restore {path}")


def plan_pin(index: Index, name: str, pinned: bool = True) -> ChangeSet:
    """Exempt a note from decay, which also brings back its full text, or let it age again."""
    row, rows = _find(index, name)
    if row.path.startswith("archive/"):
        raise SquadmemError(f"{row.path} is archived. Run `squadmem restore {row.path}` first.")
    planner = Planner(index.workspace)
    if pinned and row.original in rows and row.original.startswith("archive/"):
        _regrow(planner, row.path, row.original, _owners(rows, row.original) == 1)
    if pinned != bool(row.pinned):
        planner.write(row.path, header.update(planner.read(row.path), {"pinned": "true" if pinned else None}))
    return planner.done(f"{'Pin' if pinned else 'Unpin'} {row.path}")


def archived_on(workspace: Workspace) -> dict[str, str]:
    """The day on which this clone archived each note."""
    days = local.load(workspace, "decay.json").get("archived")
    return {path: str(day) for path, day in days.items()} if isinstance(days, dict) else {}


def is_due(workspace: Workspace, today: dt.date) -> bool:
    return str(local.load(workspace, "decay.json").get("last_run", "")) < str(today - dt.timedelta(DUE_DAYS))


def run_decay(
    index: Index,
    preset: Preset,
    today: dt.date,
    actor: str,
    save_preset: bool = False,
    leave: Collection[str] = (),
    progress: OnProgress | None = None,
) -> Applied:
    """Apply decay, and remember the day for `--if-due` and for health."""
    workspace = index.workspace
    applied = commit(
        workspace, lambda: plan_decay(index, preset, today, save_preset, leave), actor, progress=progress
    )
    days = {path: day for path, day in archived_on(workspace).items() if day[:7] == str(today)[:7]}
    days |= {edit.path: str(today) for edit in applied.change.edits if edit.after is None}
    local.save(workspace, "decay.json", {"last_run": str(today), "archived": days})
    return applied
