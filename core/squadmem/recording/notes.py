"""Adding a note to the knowledge, or a note for Stamper."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import header
from squadmem.markdown.note import DECAY_KEYS
from squadmem.model import INDEX_BYTES, INDEX_LINES, STAMPER_TYPES
from squadmem.planning import Planning
from squadmem.text import clip, one_line, slug, typed
from squadmem.workspace.layout import KNOWLEDGE, STAMPER, check_name, is_reserved
from squadmem.workspace.private import would_leak


class NewNote(NamedTuple):
    title: str
    text: str  # It may start with a header of its own, whose keys are kept.
    summary: str = ""


def add_note(planning: Planning, category: str, note: NewNote, tags: Sequence[str]) -> None:
    head, given, title, body = _parts(note)
    folder = "/".join(check_name(part, "category") for part in category.split("/"))
    all_tags = (
        tag.strip() for tag in (*given.get("tags", "").split(","), *(one_line(typed(tag)) for tag in tags))
    )
    values = {"title": title} | _created(planning, given)
    if tags:
        values["tags"] = ", ".join(dict.fromkeys(filter(None, all_tags)))
    if summary := one_line(typed(note.summary)):
        values["summary"] = summary
    wanted = f"{KNOWLEDGE}/{folder}/{_file_name(title)}.md"
    if path := _add_file(planning, wanted, _merged(head, given, values), body):
        planning.recorded += planning.reader.file(path).memories


def add_stamper_note(planning: Planning, kind: str, note: NewNote) -> None:
    """Plan the note and its line in MEMORY.md."""
    head, given, title, body = _parts(note)
    kind = kind or given.get("type") or "session"
    if kind not in STAMPER_TYPES:
        raise SquadmemError(f"A Stamper note's type is one of {', '.join(STAMPER_TYPES)}, not {kind!r}.")
    description = one_line(typed(note.summary) or given.get("description", "")) or clip(body or title, 100)
    values = {"name": title, "description": description, "type": kind}
    head = _merged(head, given, values | _created(planning, given))
    prefix = f"session_{planning.today}" if kind == "session" else kind
    path = _add_file(planning, f"{STAMPER}/{prefix}_{_file_name(title).replace('-', '_')}.md", head, body)
    if path:
        label = re.sub(r"([\[\]])", r"\\\1", clip(title, 80))
        list_for_stamper(planning, path, f"- [{label}]({path.rpartition('/')[2]}) — {description}")


def list_for_stamper(planning: Planning, note: str, line: str) -> None:
    path = planning.workspace.file_in(STAMPER, "MEMORY.md")
    if would_leak(planning.workspace, note, path):
        planning.notices.append(f"git ignores {note}, so {path} does not list it.")
        return
    text = planning.read(path)
    gap = "\n" if text and not text.endswith("\n") else ""
    text += f"{gap}{line}\n"
    planning.write(path, text)
    if text.count("\n") > INDEX_LINES or len(text.encode(errors="replace")) > INDEX_BYTES:
        planning.notices.append(
            f"This note's line is past the {INDEX_LINES} lines or {INDEX_BYTES // 1000} KB of {path} that "
            "Claude Code loads, so a session will not see it there. Remove or shorten earlier lines."
        )


def _parts(note: NewNote) -> tuple[str, Mapping[str, str], str, str]:
    """The header that came with the text, its values, the title and the body."""
    text = typed(note.text).removeprefix("\ufeff") + "\n"
    given = header.read(text)
    head, body = text[: given.end], text[given.end :].strip()
    values = given.values if head else {}
    title = one_line(typed(note.title)) or values.get("title") or values.get("name")
    title = title or clip(body.partition("\n")[0], 60)
    if not title:
        raise SquadmemError("The note needs a title.")
    return header.update(head, dict.fromkeys(DECAY_KEYS)), values, title, body


def _created(planning: Planning, given: Mapping[str, str]) -> dict[str, str]:
    """When, and by whom, unless its own header says."""
    when = {} if given.get("created") or given.get("date") else {"created": planning.today.isoformat()}
    return when | {"by": given.get("by") or planning.author}


def _merged(head: str, given: Mapping[str, str], values: Mapping[str, str]) -> str:
    """One header. Where the text's own gave another title or summary, that stays under another key."""
    keys = ("title", "name", "summary", "description")
    differing = {
        f"also_{key}": given[key]
        for key in keys
        if key in values and given.get(key, "") not in ("", values[key])
    }
    return header.update(head, {**values, **differing})


def _file_name(title: str) -> str:
    name = slug(title).encode()[:60].decode(errors="ignore").strip("-") or "note"
    return f"{name}-note" if is_reserved(name) else name


def _add_file(planning: Planning, path: str, head: str, body: str) -> str | None:
    """Plan a new note under a free name, and give that name. The same note sent twice is written once."""
    text = f"{head}\n{body}\n"
    check_name(path.rpartition("/")[2], "note")
    free = planning.free_path(path)
    for other in (path, *(f"{path[:-3]}-{n}.md" for n in range(2, 100))):
        if other == free:
            break
        if planning.read_bytes(other) == text.encode():
            return None
    planning.write(free, text)
    return free
