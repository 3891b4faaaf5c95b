"""Which Squads each agent session opened, so that one that ended without a close can be pointed out."""

import contextlib
import datetime as dt
from typing import Any

from squadmem.errors import SquadmemError
from squadmem.ids import Ids
from squadmem.markdown import state
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad

_MOST_SESSIONS = 40


def _file(session: str) -> str:
    return f"sessions/{slug(session, 64) or 'session'}.json"


def _files(workspace: Workspace) -> list[str]:
    return local.newest_first(workspace, "sessions")[:_MOST_SESSIONS]


def _opened(record: dict[str, Any]) -> dict[str, dict[str, Any]]:
    opened = record.get("opened")
    if not isinstance(opened, dict):
        return {}
    return {name: mark for name, mark in opened.items() if isinstance(mark, dict)}


def _closed_at(reader: Reader, squad: Squad) -> float:
    return state.closed_at(reader.glimpse(squad.path("state")))


def mark_open(reader: Reader, session: str, squad: Squad | None, today: dt.date) -> None:
    """Note that a session runs, and the Squad that it opened."""
    workspace, name = reader.workspace, _file(session)
    opened = _opened(local.load(workspace, name))
    if squad:
        opened.pop(squad.name, None)
        opened[squad.name] = {"day": today.isoformat(), "closed_at": _closed_at(reader, squad)}
    with contextlib.suppress(OSError, SquadmemError):  # A read-only workspace can still be opened.
        local.save(workspace, name, {"opened": opened})
        local.keep_newest(workspace, "sessions", _MOST_SESSIONS)


def last_opened(ids: Ids, session: str) -> Squad | None:
    name = next(reversed(_opened(local.load(ids.reader.workspace, _file(session)))), None)
    return ids.former_squad(name) if name else None


def mark_ended(workspace: Workspace, session: str, has_a_trail: bool) -> None:
    """A trail tells better what, if anything, the session left unrecorded."""
    if record := local.load(workspace, _file(session)):
        local.save(workspace, _file(session), record | {"ended": True, "trail": has_a_trail})


def has_ended(workspace: Workspace, session: str) -> bool:
    return bool(local.load(workspace, _file(session)).get("ended"))


def left_open(ids: Ids) -> dict[str, str]:
    """The day on which an ended session opened each Squad that no one has closed since."""
    workspace, found = ids.reader.workspace, dict[str, str]()
    records = (local.load(workspace, name) for name in _files(workspace))
    ended = (record for record in records if record.get("ended") and not record.get("trail"))
    marks = (pair for record in ended for pair in _opened(record).items())
    for name, mark in marks:
        squad = ids.former_squad(name)
        if squad and squad.name not in found and _closed_at(ids.reader, squad) == mark.get("closed_at"):
            found[squad.name] = str(mark.get("day"))
    return found
