"""Adding a note to the knowledge, or a note for Stamper."""

import re
from collections.abc import Sequence

from squadmem.errors import SquadmemError
from squadmem.markdown import header
from squadmem.model import STAMPER_TYPES
from squadmem.planning import Planning
from squadmem.text import clip, one_line, slug, typed
from squadmem.workspace.layout import KNOWLEDGE, STAMPER, check_name


def add_note(planning: Planning, category: str, title: str, body: str, tags: Sequence[str]) -> None:
    title, body = _titled(title, body)
    folder = "/".join(check_name(part, "category") for part in category.split("/"))
    values = {
        "title": title,
        "created": planning.today.isoformat(),
        "tags": ", ".join(one_line(typed(tag)) for tag in tags) or None,
    }
    _add_file(planning, f"{KNOWLEDGE}/{folder}/{_file_name(title)}.md", values, body)


def add_stamper_note(planning: Planning, kind: str, title: str, body: str) -> None:
    """Plan the note and its line in MEMORY.md."""
    if kind not in STAMPER_TYPES:
        raise SquadmemError(f"A Stamper note's type is one of {', '.join(STAMPER_TYPES)}, not {kind!r}.")
    title, body = _titled(title, body)
    description = clip(body or title, 100)
    values: dict[str, str | None] = {
        "name": title,
        "description": description,
        "type": kind,
        "created": planning.today.isoformat(),
    }
    prefix = f"session_{planning.today}" if kind == "session" else kind
    path = _add_file(planning, f"{STAMPER}/{prefix}_{_file_name(title).replace('-', '_')}.md", values, body)
    if path:
        label = re.sub(r"([\[\]])", r"\\\1", clip(title, 80))
        _list_for_stamper(planning, f"- [{label}]({path.rpartition('/')[2]}) — {description}")


def _list_for_stamper(planning: Planning, line: str) -> None:
    path = planning.workspace.file_in(STAMPER, "MEMORY.md")
    text = planning.read(path)
    gap = "\n" if text and not text.endswith("\n") else ""
    planning.write(path, f"{text}{gap}{line}\n")


def _titled(title: str, body: str) -> tuple[str, str]:
    body = typed(body)
    title = one_line(typed(title)) or clip(body.partition("\n")[0], 60)
    if not title:
        raise SquadmemError("The note needs a title.")
    return title, body


def _file_name(title: str) -> str:
    return slug(title).encode()[:60].decode(errors="ignore").strip("-") or "note"


def _add_file(planning: Planning, path: str, values: dict[str, str | None], body: str) -> str | None:
    """Plan a new note under a free name, and give that name. The same note sent twice is written once."""
    text = header.update("", values) + f"\n{body}\n"
    check_name(path.rpartition("/")[2], "note")
    free = planning.free_path(path)
    for other in (path, *(f"{path[:-3]}-{n}.md" for n in range(2, 100))):
        if other == free:
            break
        if planning.read_bytes(other) == text.encode():
            return None
    planning.write(free, text)
    return free
