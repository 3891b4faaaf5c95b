"""Moving every note to the stage that its age and its use call for."""

from collections import Counter
from typing import NamedTuple

from squadmem import usage
from squadmem.decay import forecast, moves, runs
from squadmem.decay.forecast import Standing
from squadmem.planning import Planning
from squadmem.search import catalogue
from squadmem.search.accesses import accesses
from squadmem.text import plural
from squadmem.workspace import settings
from squadmem.workspace.layout import archive_place, is_active_note
from squadmem.workspace.private import kept_back
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Preset


class Decay(NamedTuple):
    preset: Preset | None = None  # With none, the workspace's own.
    save_preset: bool = False
    leave: tuple[str, ...] = ()  # Files that must not be touched.

    def plan(self, planning: Planning) -> str:
        workspace = planning.workspace
        preset = self.preset or workspace.settings.preset
        moved = self._move_notes(planning, preset)
        moves.keep_private(planning)
        if self.save_preset and preset != workspace.settings.preset:
            path = workspace.settings_file
            planning.write(path, settings.with_preset(planning.read(path), preset))
        usage.fold(planning)
        removed = [edit.path for edit in planning.edits() if edit.after is None]
        planning.remembered[runs.FILE] = runs.after_a_run(workspace, planning.today, removed)
        return f"Decay ({preset.name}): {plural(moved, 'note')} moved"

    def _move_notes(self, planning: Planning, preset: Preset) -> int:
        index = planning.index()
        rows = catalogue.notes(index)
        notes = forecast.notes(index, rows, planning.today, accesses(index).counts)
        owners = Counter(note.original for note in notes)
        # A note whose original is missing must not come to point at another note's.
        planning.reserved = {row.original for row in rows.values()}
        left_alone = set(self.leave) - {""}
        due = [
            note
            for note in notes
            if note.changes(*note.move(preset))
            and not {note.id, note.original} & left_alone
            and not _is_alias(planning.workspace, note.id)
        ]
        return sum(
            moves.move(planning, note, note.move(preset)[1], sole_owner=owners[note.original] == 1)
            for note in _with_a_shared_archive(planning, due, preset)
        )


def _with_a_shared_archive(planning: Planning, due: list[Standing], preset: Preset) -> list[Standing]:
    """Without the notes that git carries and whose originals it would not: other clones would lose those."""
    ageing = (note for note in due if note.move(preset)[1] > note.move(preset)[0])
    places = {note.id: note.original or archive_place(note.id, note.date) for note in ageing}
    private = kept_back(planning.workspace, [*places, *places.values()], settings.FILE)
    stuck = {path for path, place in places.items() if place in private and path not in private}
    if stuck:
        planning.notices.append(
            f"{plural(len(stuck), 'note')} did not decay, because git would leave the full text behind: "
            f"it ignores {places[min(stuck)]}. Add `!/archive/` to the workspace's .gitignore."
        )
    return [note for note in due if note.id not in stuck]


def _is_alias(workspace: Workspace, path: str) -> bool:
    """A link to another note, which decays under its own name."""
    real = workspace.relative(workspace.root / path) or ""
    return real != path and is_active_note(real)
