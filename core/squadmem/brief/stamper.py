"""Stamper's notes, and the brief across Squads: every Time's L1, but no Squad's details."""

import contextlib
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator

from squadmem import __version__, l1, open_sessions
from squadmem.brief.budget import Part
from squadmem.brief.squad import l1_part, plan_parts
from squadmem.errors import SquadmemError
from squadmem.markdown import blocks
from squadmem.model import Memory
from squadmem.workspace import local
from squadmem.workspace.layout import STAMPER
from squadmem.workspace.reader import Reader, newest_first
from squadmem.workspace.scan import Signature, is_settled, signatures
from squadmem.workspace.tree import listings, times
from squadmem.workspace.walk import Walk

LATEST_SESSIONS = 5
_SECTIONS = {
    "user": ("The user", 75),
    "feedback": ("Feedback", 70),
    "project": ("Projects", 50),
    "session": ("Latest sessions", 40),
}


def stamper_notes(reader: Reader) -> dict[str, list[Memory]]:
    """Stamper's notes by type, newest first. A note's header says its type, or else its file name."""
    found: dict[str, list[Memory]] = {}
    for memory in newest_first(reader.memories(reversed(Walk(reader.workspace).paths(STAMPER)))):
        note, name = reader.file(memory.path)[1].note, memory.path.rpartition("/")[2].lower()
        if name != "memory.md":
            kind = (note and note.header.get("type", "").lower()) or (
                name.partition("_")[0] if "_" in name else "other"
            )
            found.setdefault(kind, []).append(memory)
    return found


def unchecked_times(reader: Reader) -> dict[str, int | None]:
    """The Times in which some file changed since their L1 was last found right, each with its fingerprint.

    Comparing every L1 would read every ledger in the workspace, at the start of every agent's session.
    """
    now, files = time.time_ns(), defaultdict[str, list[Signature]](list)
    for name, listing in listings(Walk(reader.workspace)):
        files[name.partition("/")[0]] += [
            (f"{folder}/{f[0]}", *f[1:]) for folder, entries in listing for f in signatures(entries)
        ]
        files[name.partition("/")[0]].append((name, 0, 0, 0))
    checked, unchecked = local.load(reader.workspace, "l1.json"), {}
    for name, found in files.items():
        fingerprint = zlib.crc32(ascii((__version__, reader.settings, found)).encode())
        if checked.get(name) != fingerprint:
            unchecked[name] = fingerprint if all(is_settled(file, now) for file in found) else None
    return unchecked


def mark_checked(reader: Reader, fingerprints: dict[str, int | None]) -> None:
    if fingerprints:
        with contextlib.suppress(OSError, SquadmemError):
            local.save(reader.workspace, "l1.json", local.load(reader.workspace, "l1.json") | fingerprints)


def stamper_parts(reader: Reader, unchecked: dict[str, int | None]) -> Iterator[Part]:
    notes, workspace = stamper_notes(reader), reader.workspace
    for kind, (section, value) in _SECTIONS.items():
        for n, memory in enumerate(notes.get(kind, [])[: LATEST_SESSIONS if kind == "session" else None]):
            yield Part(
                section,
                blocks.demote(memory.markdown(1), 3),
                value - n / 100,
                "squadmem lookup kind:stamper --limit 100",
            )
    yield from plan_parts(workspace, None)
    for one, members in times(workspace):
        yield l1_part(
            one,
            l1.render(reader, members) if one.name in unchecked else reader.text(one.path("l1")),
            55,
        )
    for name, day in open_sessions.left_open(workspace).items():
        yield Part("Left open", f"- {name} was opened on {day} and not closed.", 60, "squadmem tree")
