"""Exempting a note from decay, which also brings back its full text, or letting it age again."""

from typing import NamedTuple

from squadmem.decay import moves
from squadmem.errors import SquadmemError
from squadmem.markdown import header
from squadmem.planning import Planning
from squadmem.search import catalogue
from squadmem.workspace.layout import is_archived


class Pin(NamedTuple):
    id: str
    pinned: bool = True

    def plan(self, planning: Planning) -> str:
        rows = catalogue.notes(planning.index())
        note = moves.find_note(planning.ids, rows, self.id)
        path = note.path
        if is_archived(path):
            raise SquadmemError(f"{path} is archived. Run `squadmem restore {path}` first.")
        if self.pinned and note.original in rows and is_archived(note.original):
            moves.regrow(planning, path, note.original, moves.is_sole_owner(note, rows))
        if self.pinned != bool(note.pinned):
            planning.write(
                path, header.update(planning.read(path), {"pinned": "true" if self.pinned else None})
            )
        return f"{'Pin' if self.pinned else 'Unpin'} {path}"
