"""Keeping the text that a correction replaces, in a file that syncs and that a search finds."""

from squadmem.changes import secrets
from squadmem.markdown import header
from squadmem.model import Memory
from squadmem.planning import Planning
from squadmem.recording.standing import retirement_now
from squadmem.text import checksum, slug
from squadmem.workspace.private import would_leak

FOLDER = "sessions/corrected"


def keep(planning: Planning, old: Memory, new: Memory) -> None:
    """It is retired in favour of the corrected one, so it is never taken for current."""
    if old.body in new.body and old.title in new.title:
        return
    retirement = retirement_now(planning, "This is its text before a correction.", new.id)
    values = {
        "title": old.title,
        "created": str(old.date) if old.date else None,
        "by": old.by or None,
        "retired": retirement,
    }
    text = secrets.masked(header.update("", values) + f"\n{old.body}\n")
    # Named after all of its text, so that two clones never conflict over it.
    words, digits = slug(secrets.masked(old.title), 40) or "text", checksum(text).removeprefix("c")
    name = f"{planning.today}-{words}-{digits}.md"
    is_private = would_leak(planning.workspace, old.path, f"{FOLDER}/{name}")
    folder = planning.private_folder(FOLDER) if is_private else FOLDER
    planning.put(planning.free_path(f"{folder}/{name}"), text.encode(), like=old.path)
