"""Refiling an entry in another Squad, or renaming or moving a Squad."""

from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import appending
from squadmem.markdown.appending import New
from squadmem.model import Memory
from squadmem.operations.new_squad import checked_name, make_time_of
from squadmem.planning import Planning
from squadmem.recording import squads
from squadmem.recording.entries import ledger_of
from squadmem.recording.standing import amending, no_longer_recent, retirement_now, set_retirement
from squadmem.text import checksum, clip
from squadmem.workspace.private import would_leak
from squadmem.workspace.tree import Squad


class Move(NamedTuple):
    id: str  # An entry's, or a Squad's name.
    to: str

    def plan(self, planning: Planning) -> str:
        if not self.to.strip():
            raise SquadmemError("Name the Squad that it goes to.")
        if squad := squads.named(planning, self.id):
            name = checked_name(planning, _beside(squad, self.to))
            squads.move(planning, squad, name)
            make_time_of(planning, name)
            return f"Move {squad.name} to {name}"
        entry, target = planning.ids.memory(self.id), planning.ids.squad(self.to)
        if not entry.is_entry:
            raise SquadmemError(f"{entry.id} is a whole file. Move it with any tool: references follow it.")
        if entry.squad != target.name:
            _refile(planning, entry, target)
        return f"Move {entry.kind} to {target.name}: {clip(entry.title, 60)}"


def _beside(squad: Squad, name: str) -> str:
    """A bare name renames it where it is."""
    return name if "/" in name.replace("\\", "/") else f"{squad.name.rpartition('/')[0]}/{name.strip()}"


def _refile(planning: Planning, entry: Memory, target: Squad) -> None:
    path = target.path(entry.kind)
    if would_leak(planning.workspace, entry.path, path):
        raise SquadmemError(f"git keeps {entry.path} back, and {path} would publish the entry.")
    _spell_out_supersessions(planning, entry)
    entry = planning.ids.memory(entry.id)
    source = amending(planning, entry)
    marks = source.entry.marks._replace(was=(*entry.was, checksum(source.entry.slug)))
    moved = New(entry.date, entry.title, entry.body, marks, is_a_document=True)
    planning.write(path, appending.add(ledger_of(planning, target, entry.kind), path, moved))
    planning.write(entry.path, source.removed())
    no_longer_recent(planning, entry)
    planning.reviewed.append(entry)


def _spell_out_supersessions(planning: Planning, entry: Memory) -> None:
    """A number such as ADR-1 holds only within one ledger, so the older of a pair gets the newer's id."""
    held = {one.id: one for one in planning.reader.file(entry.path).memories}
    for old, new in list(planning.ids.supersessions().successors.items()):
        is_loose = old in held and new in held and old not in held[new].body
        if entry.id in (old, new) and is_loose and not held[old].retirement:
            set_retirement(planning, held[old], retirement_now(planning, "", new))
