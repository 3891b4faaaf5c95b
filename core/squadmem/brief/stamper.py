"""Stamper's notes, and the brief across Squads: every Time's L1, but no Squad's details."""

from collections.abc import Iterator, Mapping

from squadmem import open_sessions
from squadmem.brief.budget import Contents
from squadmem.brief.parts import Part, Worth, l1_part, plan_parts
from squadmem.ids import Ids
from squadmem.markdown import blocks
from squadmem.model import Memory
from squadmem.plans.suite import suites
from squadmem.workspace.layout import STAMPER
from squadmem.workspace.reader import Reader, newest_first
from squadmem.workspace.tree import Squad
from squadmem.workspace.walk import Walk

LATEST_SESSIONS = 5
_SECTIONS = {
    "user": ("The user", Worth.USER_NOTE),
    "feedback": ("Feedback", Worth.FEEDBACK_NOTE),
    "project": ("Projects", Worth.PROJECT_NOTE),
    "session": ("Latest sessions", Worth.SESSION_NOTE),
}


def stamper_notes(reader: Reader) -> dict[str, list[Memory]]:
    """Stamper's notes by type, newest first. A note's header says its type, or else its file name."""
    found: dict[str, list[Memory]] = {}
    for memory in newest_first(reader.memories(reversed(Walk(reader.workspace).paths(STAMPER)))):
        note, name = reader.file(memory.path).note, memory.path.rpartition("/")[2].lower()
        if name != "memory.md":
            declared = note.header.get("type", "").lower() if note else ""
            named = name.partition("_")[0] if "_" in name else "other"
            found.setdefault(declared or named, []).append(memory)
    return found


def stamper_brief(ids: Ids, l1s: Mapping[Squad, str]) -> Contents:
    """`l1s` has each Time with the sections of its L1."""
    parts = [
        *_notes(ids.reader),
        *plan_parts(suite for suite in suites(ids.reader.workspace) if suite.active),
        *(l1_part(time, sections, Worth.L1_FOR_STAMPER) for time, sections in l1s.items()),
    ]
    for name, day in open_sessions.left_open(ids).items():
        text = f"- {name} was opened on {day} and not closed."
        parts.append(Part("Left open", text, Worth.LEFT_OPEN_ELSEWHERE, "squadmem tree"))
    return Contents("# Brief: Stamper", "squadmem open stamper", parts)


def _notes(reader: Reader) -> Iterator[Part]:
    notes = stamper_notes(reader)
    notes["session"] = notes.get("session", [])[:LATEST_SESSIONS]
    for kind, (section, worth) in _SECTIONS.items():
        for newer, memory in enumerate(one for one in notes.get(kind, []) if not one.retirement):
            text = blocks.demote(memory.markdown(1), 3)
            yield Part(section, text, worth - newer / 100, "squadmem lookup kind:stamper --limit 100")
