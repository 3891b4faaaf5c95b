"""Exempting a note from decay, which also brings back its full text, or keeping an entry in every brief."""

from typing import NamedTuple

from squadmem.decay import moves
from squadmem.errors import SquadmemError
from squadmem.ids import split_id
from squadmem.markdown import header
from squadmem.planning import Planning
from squadmem.recording.standing import amending
from squadmem.search import catalogue
from squadmem.workspace.layout import is_archived


class Pin(NamedTuple):
    id: str
    pinned: bool = True

    def plan(self, planning: Planning) -> str:
        if all(split_id(self.id)):
            return self._pin_entry(planning)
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

    def _pin_entry(self, planning: Planning) -> str:
        memory = planning.ids.memory(self.id)
        if not memory.is_entry or memory.kind == "journal":
            raise SquadmemError("Only a note, a decision or a gotcha can be pinned.")
        entry = amending(planning, memory)
        planning.write(memory.path, entry.marked(entry.entry.marks._replace(pinned=self.pinned)))
        return f"{'Pin' if self.pinned else 'Unpin'} {memory.id}"
