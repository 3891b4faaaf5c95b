"""Correcting a memory's title or text."""

import re
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import header, marks
from squadmem.model import LEDGER_KINDS, Memory
from squadmem.planning import Planning
from squadmem.recording import corrections
from squadmem.recording.standing import amending, no_longer_recent
from squadmem.text import clip, one_line, typed


class Edit(NamedTuple):
    """What is left out stays as it is."""

    id: str
    title: str | None = None
    text: str | None = None

    def plan(self, planning: Planning) -> str:
        old = planning.ids.memory(self.id)
        _refuse_what_is_not_one_text(planning, old)
        title = old.title if self.title is None else one_line(typed(self.title))
        body = old.body if self.text is None else marks.read(typed(self.text))[0].strip()
        if not title:
            raise SquadmemError("It needs a title.")
        if (title, body) != (old.title, old.body):
            line = old.line
            if old.is_entry:
                entry = amending(planning, old)
                planning.write(old.path, entry.reworded(title, body))
                line = entry.entry.line
            else:
                planning.write(old.path, _reworded_note(planning.read(old.path), old, title, body))
            new = next(one for one in planning.reader.file(old.path).memories if one.line == line)
            corrections.keep(planning, old, new)
            no_longer_recent(planning, old)
            planning.reviewed.append(new)
        return f"Edit {old.kind}: {clip(title, 60)}"


def _refuse_what_is_not_one_text(planning: Planning, memory: Memory) -> None:
    if memory.kind in ("state", "l1", "plan") or (memory.kind in LEDGER_KINDS and not memory.is_entry):
        raise SquadmemError(
            f"{memory.id} is not one entry or note. Use a close, a checkpoint or your editor."
        )
    if planning.reader.original_path(memory.path):
        raise SquadmemError(f"{memory.id} is shortened. Restore it first, so that you edit its full text.")


def _reworded_note(text: str, old: Memory, title: str, body: str) -> str:
    """The title changes where it stands: in the header, as the first heading, or both."""
    head = header.read(text)
    if title != old.title:
        body, in_the_body = re.subn(
            rf"\A(\s*#+ +){re.escape(old.title)}$", lambda found: found[1] + title, body, flags=re.M
        )
        key = next((key for key in ("title", "name") if key in head.values), "" if in_the_body else "title")
    else:
        key = ""
    if body != old.body:
        if header.span(body) and not head.end:
            raise SquadmemError("The text starts with a header, which would not read as text.")
        text = text[: head.end] + ("\n" if head.end else "") + body + "\n"
    return header.update(text, {key: title}) if key else text
