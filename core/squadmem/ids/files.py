"""Whole files: naming one by the end of its path, and following one that has moved."""

from collections.abc import Callable, Collection

from squadmem.errors import ambiguous
from squadmem.workspace.layout import classify, home_of, is_archived
from squadmem.workspace.reader import Reader
from squadmem.workspace.tree import Squad


def _file_name(path: str) -> str:
    return home_of(path).rpartition("/")[2]


def _prefer_active(paths: list[str]) -> list[str]:
    return [path for path in paths if not is_archived(path)] or paths


def by_tail(reader: Reader, name: str, paths: Collection[str]) -> str | None:
    """The file whose active path ends in `name`, with or without its `.md`."""
    stem = name.removesuffix(".md")
    last = stem.rpartition("/")[2]
    found = [path for path in paths if last in path and f"/{home_of(path)}".endswith(f"/{stem}.md")]
    found = _prefer_active(found)
    if len(found) > 1:  # An edited note and its original, archived together, are one note.
        originals = {reader.original_path(path) for path in found if is_archived(path)}
        found = [path for path in found if path not in originals]
    if len(found) > 1:
        raise ambiguous(name, found)
    return found[0] if found else None


def moved(path: str, paths: Collection[str], former_squad: Callable[[str], Squad | None]) -> str | None:
    """A Squad's file follows its Squad. A note is known by its file's name, if no other note has it."""
    role = classify(path)
    if not role:
        return None
    if role.squad and (squad := former_squad(role.squad)):
        inside = path.removeprefix(f"times/{role.squad}/")
        if (followed := f"times/{squad.name}/{inside}") in squad.files:
            return followed
    if role.kind not in ("note", "stamper", "incident", "session"):
        return None
    name = _file_name(path)
    namesakes = [other for other in paths if name[:-3] in other and _file_name(other) == name]
    found = _prefer_active([other for other in namesakes if home_of(other) == home_of(path)] or namesakes)
    return found[0] if len(found) == 1 else None
