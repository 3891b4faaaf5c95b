"""Which Squads each agent session opened, so that one that ended without a close can be pointed out."""

import contextlib
import datetime as dt
import os
from typing import Any

from squadmem.errors import SquadmemError
from squadmem.markdown import state
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, Workspace
from squadmem.workspace.tree import find_squad

_MOST_SESSIONS = 40


def _file(session: str) -> str:
    return f"sessions/{slug(session, 64) or 'session'}.json"


def _files(workspace: Workspace) -> list[str]:
    """Newest first."""
    found = []
    for name in workspace.names(f"{LOCAL}/sessions"):
        with contextlib.suppress(OSError, SquadmemError):
            found.append(
                (os.stat(workspace.locate(f"{LOCAL}/sessions/{name}")).st_mtime_ns, f"sessions/{name}")
            )
    return [name for _, name in sorted(found, reverse=True) if name.endswith(".json")]


def _opened(record: dict[str, Any]) -> dict[str, dict[str, Any]]:
    opened = record.get("opened")
    return {k: v for k, v in opened.items() if isinstance(v, dict)} if isinstance(opened, dict) else {}


def _closed_at(workspace: Workspace, path: object) -> float | None:
    try:
        return state.closed_at(workspace.read(str(path)).text)
    except SquadmemError:
        return None


def mark_open(workspace: Workspace, session: str | None, squad: str | None, today: dt.date) -> None:
    """Note that a session runs, and the Squad it opened. With no id, the newest running one, if any."""
    running = (name for name in _files(workspace) if not local.load(workspace, name).get("ended"))
    if name := _file(session) if session else next(running, None):
        opened = _opened(local.load(workspace, name))
        with contextlib.suppress(OSError, SquadmemError):  # A read-only workspace can still be opened.
            if squad:
                path = find_squad(workspace, squad).path("state")
                opened.pop(squad, None)
                opened[squad] = {
                    "day": today.isoformat(),
                    "state": path,
                    "closed_at": _closed_at(workspace, path),
                }
            local.save(workspace, name, {"opened": opened})
            for old in _files(workspace)[_MOST_SESSIONS:]:
                local.forget(workspace, old)


def last_opened(workspace: Workspace, session: str) -> str | None:
    return next(reversed(_opened(local.load(workspace, _file(session)))), None)


def mark_ended(workspace: Workspace, session: str) -> None:
    if record := local.load(workspace, _file(session)):
        local.save(workspace, _file(session), record | {"ended": True})


def left_open(workspace: Workspace) -> dict[str, str]:
    """The day on which an ended session opened each Squad that no one has closed since."""
    found: dict[str, str] = {}
    for name in _files(workspace):
        record = local.load(workspace, name)
        for squad, mark in _opened(record).items() if record.get("ended") else ():
            if squad not in found and _closed_at(workspace, mark.get("state")) == mark.get("closed_at"):
                found[squad] = str(mark.get("day"))
    return found
