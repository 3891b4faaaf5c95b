"""What a path means: which kind of memory it holds, and whose."""

import re
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import printable
from squadmem.workspace.root import PLAN_FOLDERS

STAMPER = "stamper/memory"
USAGE = ".squadmem/usage"
MANUALS = ("claude.md", "agents.md")
DEFAULT_FILES = {
    "state": "memory/STATE.md",
    "decision": "memory/decisions.md",
    "journal": "memory/journal.md",
    "gotcha": "gotchas.md",
}
FOLDER_KINDS = {
    "knowledge": "note",
    "archive": "note",
    STAMPER: "stamper",
    "incidents": "incident",
    "sessions": "session",
    **dict.fromkeys(PLAN_FOLDERS, "plan"),
}
_SQUAD_FILES = {name.lower(): kind for kind, name in DEFAULT_FILES.items()} | {
    "memory/gotchas.md": "gotcha",
    **dict.fromkeys((*MANUALS, "soul.md"), "foundation"),
}


class Role(NamedTuple):
    kind: str  # A kind of memory, or "l1".
    squad: str | None = None


def classify(path: str, extra_folders: tuple[str, ...] = ()) -> Role | None:
    """None for a file that is not memory."""
    if not path.lower().endswith(".md") or "/../" in path:
        return None
    if path.startswith("times/") and path.count("/") > 1:
        parts = path.split("/")[1:]
        lowered = [part.lower() for part in parts]
        cut = next(
            (n for n in range(1, len(parts) - 1) if lowered[n] in ("memory", "foundation")), len(parts) - 1
        )
        inner, squad = "/".join(lowered[cut:]), "/".join(parts[:cut])
        if inner == "state.md" and cut == 1:
            return Role("l1", squad)
        folder_kind = {"memory": "note", "foundation": "foundation"}.get(lowered[cut])
        kind = _SQUAD_FILES.get(inner, folder_kind)
        return Role(kind, squad) if kind else None
    for folder, kind in FOLDER_KINDS.items():
        if path.startswith(folder + "/"):
            return Role(kind)
    return Role("note") if path.startswith(tuple(folder + "/" for folder in extra_folders)) else None


def kind_of(path: str) -> str | None:
    role = classify(path)
    return role.kind if role else None


def home_of(path: str) -> str:
    """Where a note lives while it is active, without the `~2` that a name clash added."""
    if path.startswith("archive/"):
        path = "knowledge/" + re.sub(r"^archive/(?:\d{4}-Q\d/|undated/)?", "", path)
    return re.sub(r"~\d+(?=\.md$)", "", path, flags=re.IGNORECASE) if "~" in path else path


def split_id(memory_id: str) -> tuple[str, str]:
    """A memory's file and, for a ledger's entry, its slug. A file's own name may hold a `#`."""
    return (memory_id, "") if memory_id.lower().endswith(".md") else memory_id.rpartition("#")[::2]


def has_tail(path: str, name: str) -> bool:
    """Whether `name`, with or without its `.md`, is the end of the file's active path."""
    return f"/{home_of(path)}".endswith(f"/{name.removesuffix('.md')}.md")


def check_name(name: str, what: str) -> str:
    """Refuse a new file or folder name that some machine could not check out."""
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE)
    illegal = re.search(r'[<>:"/\\|?*\t\n]|^[.\s]|[.\s]$', name) or printable(name) != name
    if not name or reserved or illegal or len(name.encode()) > 120:
        raise SquadmemError(
            f"{name!r} cannot name a {what}: it must work as a file name on Windows too. "
            "Use up to 120 letters, digits and hyphens."
        )
    return name
