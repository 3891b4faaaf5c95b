"""Putting a retired memory or Squad back in force, or else bringing back a note's full text."""

from typing import NamedTuple

from squadmem.decay import moves
from squadmem.errors import SquadmemError
from squadmem.markdown import header
from squadmem.planning import Planning
from squadmem.recording import squads, standing
from squadmem.search import catalogue
from squadmem.text import clip
from squadmem.workspace.layout import home_of, is_archived


class Restore(NamedTuple):
    id: str

    def plan(self, planning: Planning) -> str:
        if squad := squads.named(planning, self.id):
            squads.restore(planning, squad)
            return f"Restore {squad.name}"
        memory = planning.ids.memory(self.id)
        if memory.is_entry or memory.retirement:
            standing.restore(planning, memory)
            planning.reviewed.append(memory._replace(retirement=""))
            return f"Restore {memory.kind}: {clip(memory.title, 60)}"
        return self._in_full(planning)

    def _in_full(self, planning: Planning) -> str:
        """Its clock starts again."""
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
