"""Bringing back a note's full text, and restarting its clock."""

from typing import NamedTuple

from squadmem.decay import moves
from squadmem.errors import SquadmemError
from squadmem.markdown import header
from squadmem.planning import Planning
from squadmem.search import catalogue
from squadmem.workspace.layout import home_of, is_archived


class Restore(NamedTuple):
    id: str

    def plan(self, planning: Planning) -> str:
        rows = catalogue.notes(planning.index())
        note = moves.find_note(planning.ids, rows, self.id)
        path = note.path
        if is_archived(path):
            path = planning.free_path(home_of(note.path), "~")
            planning.put(path, planning.read_bytes(note.path), like=note.path)
            planning.put(note.path, None)
        if note.original:
            if note.original not in rows or not is_archived(note.original):
                raise SquadmemError(
                    f"The original of {path}, {note.original}, is missing. Bring it back from git first."
                )
            moves.regrow(planning, path, note.original, moves.is_sole_owner(note, rows))
        if note.date:
            planning.write(path, header.update(planning.read(path), {"restored": planning.today.isoformat()}))
        return f"Restore {path}"
