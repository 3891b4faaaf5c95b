"""Imported files that stay files: notes, and Claude Code's memory as Stamper's."""

import posixpath
import re

from squadmem.errors import SquadmemError
from squadmem.importing.intake import CHANGED, Intake, unlinked
from squadmem.importing.sources import Source
from squadmem.markdown import note
from squadmem.recording.notes import list_for_stamper
from squadmem.text import slug
from squadmem.workspace.layout import ARCHIVE, KNOWLEDGE, STAMPER, check_name, home_of
from squadmem.workspace.walk import Walk

_SAYS_NOTHING = ("doc", "docs", "notes", "notas", "wiki", "memory")
_INDEX_LINE = r"\s*[-*+] .*?\]\((?:\./)?([^()]+\.md)\)"


def _portable(file: str) -> str:
    """With only names that every system allows, and that squadmem reads."""

    def allowed(name: str) -> str:
        try:
            return check_name(name, "note")
        except SquadmemError:
            return slug(name, 40) + "-file"

    return "/".join(map(allowed, posixpath.splitext(file)[0].split("/"))) + ".md"


def _texts(intake: Intake, source: Source) -> dict[str, str]:
    """Links between them stay links."""
    read = {file: text for file in source.files if (text := intake.read(source, file))}
    kept = {file for file in read if _portable(file) == file}
    return {file: unlinked(text, posixpath.dirname(file), kept) for file, text in read.items()}


def _copy(intake: Intake, noun: str, origin: str, text: str, path: str, elsewhere: str | None = None) -> bool:
    """`elsewhere` is where decay has put the full text of a note that was at `path`."""
    planning = intake.planning
    held = [
        planning.reader.glimpse(one)
        for one in (path, elsewhere)
        if one and planning.read_bytes(one) is not None
    ]
    if not held:
        planning.write(path, text)
        intake.count(noun, origin, text)
    elif any(note.parse(old, path).body == note.parse(text, path).body for old in held):
        intake.already += 1
    else:
        intake.left_out[f"{CHANGED}, or another note has its name"].append(origin)
    return not held


def add_notes(intake: Intake, source: Source) -> None:
    name = source.folder.name
    category = (
        slug(f"{source.folder.parent.name} {name}" if name.lower() in _SAYS_NOTHING else name) or "imported"
    )
    archived = {home_of(path): path for path in Walk(intake.planning.workspace).paths(ARCHIVE)}
    for file, text in _texts(intake, source).items():
        path = f"{KNOWLEDGE}/{category}/{_portable(file)}"
        _copy(intake, "note", source.name_of(file), text, path, archived.get(path))


def add_auto_memory(intake: Intake, source: Source, project: str) -> None:
    texts = _texts(intake, source)
    index = texts.pop("MEMORY.md", "").split("\n")
    lines = {found[1]: line.strip() for line in index if (found := re.match(_INDEX_LINE, line))}
    origins = {file: source.name_of(file) for file in texts}
    if any(
        line.strip() and not re.match(f"#|{_INDEX_LINE}", line) for line in index
    ):  # It holds memory itself.
        file = f"project_{slug(project, 40).replace('-', '_')}_memory.md"
        texts[file], origins[file] = "\n".join(index), source.name_of("MEMORY.md")
    for file, text in texts.items():
        name = _portable(file)
        if _copy(intake, "Stamper note", origins[file], text, f"{STAMPER}/{name}"):
            read = note.parse(text, name)
            made = f"- [{read.title}]({name}) — {read.gist.abstract}".removesuffix(" — ")
            line = lines.get(name, made)
            intake.planning.typed[origins[file]] += f"\n{line}"
            list_for_stamper(intake.planning, f"{STAMPER}/{name}", line)
