"""Moving every note to the stage that its age and its use call for."""

from collections import Counter
from typing import NamedTuple

from squadmem import usage
from squadmem.decay import forecast, moves, runs
from squadmem.planning import Planning
from squadmem.search import catalogue
from squadmem.search.accesses import accesses
from squadmem.text import plural
from squadmem.workspace import settings
from squadmem.workspace.layout import is_active_note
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
        notes = forecast.notes(index, rows, planning.today, accesses(index).counts, preset)
        planning.notices += forecast.held_back(notes)
        owners = Counter(note.original for note in notes)
        # A note whose original is missing must not come to point at another note's.
        planning.reserved = {row.original for row in rows.values()}
        left_alone, moved = set(self.leave) - {""}, 0
        for note in notes:
            start, end = note.move(preset)
            if (
                not note.changes(start, end)
                or {note.id, note.original} & left_alone
                or _is_alias(planning.workspace, note.id)
            ):
                continue
            if moves.move(planning, note, end, sole_owner=owners[note.original] == 1):
                moved += 1
        return moved


def _is_alias(workspace: Workspace, path: str) -> bool:
    """A link to another note, which decays under its own name."""
    real = workspace.relative(workspace.root / path) or ""
    return real != path and is_active_note(real)
