"""Refiling an entry in another Squad, or renaming or moving a Squad."""

import contextlib
import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from squadmem.errors import SquadmemError
from squadmem.markdown import appending, blocks
from squadmem.markdown.appending import New
from squadmem.markdown.ledger import Ledger
from squadmem.model import Memory
from squadmem.operations.new_squad import checked_name, make_time_of
from squadmem.planning import Planning
from squadmem.recording import squads
from squadmem.recording.entries import ledger_of
from squadmem.recording.standing import as_it_stands, no_longer_recent, retirement_now, set_retirement
from squadmem.text import checksum, clip
from squadmem.workspace.private import would_leak
from squadmem.workspace.tree import Squad

_RELATIVE_LINK = r"(?<=\]\()[^\s):#/][^\s):#]*(?=[#)])"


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
    return (
        name
        if squad.is_time or "/" in name.replace("\\", "/")
        else f"{squad.name.rpartition('/')[0]}/{name.strip()}"
    )


def _refile(planning: Planning, entry: Memory, target: Squad) -> None:
    path = target.path(entry.kind)
    if would_leak(planning.workspace, entry.path, path):
        raise SquadmemError(f"git keeps {entry.path} back, and {path} would publish the entry.")
    _spell_out_supersessions(planning, entry)
    entry = planning.ids.memory(entry.id)
    source = as_it_stands(planning, entry)
    marks = source.entry.marks._replace(was=(*entry.was, checksum(source.entry.slug)))
    moved = New(entry.date, entry.title, _with_links_from(planning, entry, path), marks, is_a_document=True)
    body = _append(planning, ledger_of(planning, target, entry.kind), path, moved)
    planning.write(entry.path, source.removed())
    no_longer_recent(planning, entry)
    planning.reviewed.append(entry._replace(body=body))


def _append(planning: Planning, ledger: Ledger, path: str, moved: New) -> str:
    """Its headings go only as much deeper as that ledger needs. Gives the text that it then has."""

    def from_level(top: int) -> str:
        body = blocks.demote(moved.body, top)
        planning.write(path, appending.add(ledger, path, moved._replace(body=body, top=top)))
        return body

    if all(block.depth != 3 for block in ledger.blocks if block.label):
        with contextlib.suppress(SquadmemError):
            return from_level(3)
    return from_level(4)


def _with_links_from(planning: Planning, entry: Memory, path: str) -> str:
    """Its text, with each relative link to a file leading there from the new ledger."""

    def rebased(link: re.Match[str]) -> str:
        file = posixpath.normpath(posixpath.join(posixpath.dirname(entry.path), link[0]))
        is_ours = not file.startswith("..") and planning.workspace.exists(unquote(file))
        return posixpath.relpath(file, posixpath.dirname(path)) if is_ours else link[0]

    pieces = blocks.pieces(entry.body)
    return "".join(text if fenced else re.sub(_RELATIVE_LINK, rebased, text) for _, text, fenced in pieces)


def _spell_out_supersessions(planning: Planning, entry: Memory) -> None:
    """A number such as ADR-1 holds only within one ledger, so the older of a pair gets the newer's id."""
    held = {one.id: one for one in planning.reader.file(entry.path).memories}
    for old, new in list(planning.ids.supersessions().successors.items()):
        is_loose = old in held and new in held and old not in held[new].body
        if entry.id in (old, new) and is_loose and not held[old].retirement:
            set_retirement(planning, held[old], retirement_now(planning, "", new))
