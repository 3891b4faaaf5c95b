"""What a path means: which kind of memory it holds, and whose."""

import datetime as dt
import re
from functools import lru_cache
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import printable

KNOWLEDGE, ARCHIVE = "knowledge", "archive"
STAMPER = "stamper/memory"
PLAN_FOLDERS = (".apothem/plans", ".plans")
USAGE = ".squadmem/usage"
RECEIPT = ".receipt"  # How the name of an import's list of checksums ends.
BY_HAND = "memory/state-by-hand-"  # In a Time: how the notes begin that hold text typed into its L1.
RULE, STAMPERS_RULE = "foundation/rule-", "feedback_rule_"  # How the files of promoted rules begin.
VERDICTS = ".squadmem/verdicts"
MANUALS = ("claude.md", "agents.md")
DEFAULT_FILES = {
    "state": "memory/STATE.md",
    "decision": "memory/decisions.md",
    "journal": "memory/journal.md",
    "gotcha": "gotchas.md",
}
FOLDER_KINDS = {
    KNOWLEDGE: "note",
    ARCHIVE: "note",
    STAMPER: "stamper",
    "incidents": "incident",
    "sessions": "session",
    **dict.fromkeys(PLAN_FOLDERS, "plan"),
}
_SQUAD_FOLDERS = {"memory": "note", "foundation": "foundation"}
_SQUAD_FILES = {name.lower(): kind for kind, name in DEFAULT_FILES.items()} | {
    "memory/gotchas.md": "gotcha",
    **dict.fromkeys((*MANUALS, "soul.md"), "foundation"),
}


class Role(NamedTuple):
    """What a file is to the workspace."""

    kind: str  # A kind of memory, or "l1".
    squad: str | None = None


def classify(path: str, extra_folders: tuple[str, ...] = ()) -> Role | None:
    """None for a file that is not memory."""
    if not path.lower().endswith(".md") or "/../" in path:
        return None
    if path.startswith("times/") and path.count("/") > 1:
        return _role_in_a_squad(path.split("/")[1:])
    for folder, kind in FOLDER_KINDS.items():
        if path.startswith(folder + "/"):
            return Role(kind)
    return Role("note") if path.startswith(tuple(folder + "/" for folder in extra_folders)) else None


def _role_in_a_squad(parts: list[str]) -> Role | None:
    lowered = [part.lower() for part in parts]
    own_folders = (n for n in range(1, len(parts) - 1) if lowered[n] in _SQUAD_FOLDERS)
    cut = next(own_folders, len(parts) - 1)
    squad, inner = "/".join(parts[:cut]), "/".join(lowered[cut:])
    if inner == "state.md" and cut == 1:
        return Role("l1", squad)
    kind = _SQUAD_FILES.get(inner) or _SQUAD_FOLDERS.get(lowered[cut])
    return Role(kind, squad) if kind else None


@lru_cache(maxsize=4096)  # A Squad's files are sorted by kind again for each part of a brief.
def kind_of(path: str) -> str | None:
    role = classify(path)
    return role.kind if role else None


def time_of(path: str) -> str | None:
    """The Time whose memory holds this file."""
    role = classify(path)
    return role.squad.partition("/")[0] if role and role.squad else None


def is_active_note(path: str) -> bool:
    return path.startswith(KNOWLEDGE + "/")


def is_archived(path: str) -> bool:
    return path.startswith(ARCHIVE + "/")


def decays(path: str) -> bool:
    """Whether this is one of the notes that age, active or archived."""
    return is_active_note(path) or is_archived(path)


def home_of(path: str) -> str:
    """Where a note lives while it is active, without the `~2` that a name clash added."""
    if is_archived(path):
        path = re.sub(rf"^{ARCHIVE}/(?:\d{{4}}-Q\d/|undated/)?", KNOWLEDGE + "/", path)
    return re.sub(r"~\d+(?=\.md$)", "", path, flags=re.IGNORECASE) if "~" in path else path


def quarter_of(day: dt.date | None) -> str:
    return f"{day.year:04}-Q{(day.month + 2) // 3}" if day else "undated"


def archive_place(path: str, created: dt.date | None) -> str:
    """Where a note's original goes: under the quarter of its creation."""
    return f"{ARCHIVE}/{quarter_of(created)}/{home_of(path).removeprefix(KNOWLEDGE + '/')}"


def is_reserved(name: str) -> bool:
    """Windows takes it for a device."""
    return bool(re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE))


def check_name(name: str, what: str) -> str:
    """Refuse a new file or folder name that some machine could not check out."""
    illegal = re.search(r'[<>:"/\\|?*\t\n]|^[.\s]|[.\s]$', name) or printable(name) != name
    if not name or is_reserved(name) or illegal or len(name.encode()) > 120:
        raise SquadmemError(
            f"{name!r} cannot name a {what}: it must work as a file name on Windows too. "
            "Use up to 120 letters, digits and hyphens."
        )
    return name
