"""Imported files that stay files: notes, and Claude Code's memory as Stamper's."""

import posixpath
import re
from collections import defaultdict

from squadmem.errors import SquadmemError
from squadmem.importing.intake import CHANGED, DELETED, Intake, unlinked
from squadmem.importing.sources import Source
from squadmem.markdown import note
from squadmem.recording.notes import list_for_stamper
from squadmem.text import slug
from squadmem.workspace.layout import ARCHIVE, KNOWLEDGE, STAMPER, check_name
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


def _is_new(intake: Intake, folder: str, origin: str, text: str, namesakes: list[str]) -> bool:
    """A namesake with much the same text is this very note, since changed on one side."""
    from rapidfuzz import fuzz

    body = note.parse(text, "a.md").body
    others = [note.parse(intake.planning.reader.glimpse(path), path).body for path in namesakes]
    came_before = intake.receipts.came_before(folder, _stem(origin), body)
    if body in others:
        intake.already += 1
    elif any(fuzz.ratio(body[:2000].split(), other[:2000].split()) > 60 for other in others):
        intake.left_out[CHANGED].append(origin)
    elif came_before:
        intake.left_out[DELETED].append(origin)
    else:
        return True
    return False


def _stem(path: str) -> str:
    """Without the number that a clash of names added."""
    return re.sub(r"(?:~\d+)*\.md$", "", posixpath.basename(path).lower())


def _copy_all(
    intake: Intake, source: Source, texts: dict[str, str], folder: str, noun: str
) -> dict[str, str]:
    """Gives where each new one went. One that we have is known by its name, wherever it is by now."""
    planning, walk, copied = intake.planning, Walk(intake.planning.workspace), {}
    namesakes = defaultdict[str, list[str]](list)
    for top in (STAMPER,) if folder == STAMPER else (KNOWLEDGE, ARCHIVE):
        for path in walk.paths(top):
            namesakes[_stem(path)].append(path)
    for file, text in texts.items():
        path, origin = f"{folder}/{_portable(file)}", source.name_of(file)
        if _is_new(intake, folder, origin, text, namesakes[_stem(path)]):
            copied[file] = planning.free_path(path, "~")
            planning.write(copied[file], text)
            intake.count(noun, origin, text)
    return copied


def add_notes(intake: Intake, source: Source) -> None:
    name = source.folder.name
    category = slug(f"{source.folder.parent.name} {name}" if name.lower() in _SAYS_NOTHING else name)
    _copy_all(intake, source, _texts(intake, source), f"{KNOWLEDGE}/{category or 'imported'}", "note")


def add_auto_memory(intake: Intake, source: Source) -> None:
    texts = _texts(intake, source)
    index = texts.pop("MEMORY.md", "").split("\n")
    lines = {found[1]: line.strip() for line in index if (found := re.match(_INDEX_LINE, line))}
    if facts := [line for line in index if line.strip() and not re.match(f"#|{_INDEX_LINE}", line)]:
        texts["project_from_memory_index.md"] = "\n".join(
            line for line in index if line in facts or not line or line.startswith("#")
        )
    for file, path in _copy_all(intake, source, texts, STAMPER, "Stamper note").items():
        name, read = path.removeprefix(STAMPER + "/"), note.parse(texts[file], path)
        made = f"- [{read.title}]({name}) — {read.gist.abstract}".removesuffix(" — ")
        line = lines.get(file, made).replace(f"{file})", f"{name})")
        intake.planning.typed[source.name_of(file)] += f"\n{line}"
        list_for_stamper(intake.planning, path, line)
