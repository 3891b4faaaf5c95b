"""Making a Time, or a Squad with its Time if that is new too. Folders in between stay plain groups."""

from typing import NamedTuple

from squadmem.errors import SquadmemError, UnknownError
from squadmem.ids.names import clean_name
from squadmem.markdown import state
from squadmem.planning import Planning
from squadmem.text import fold, typed
from squadmem.workspace.layout import MANUALS, check_name
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad
from squadmem.workspace.walk import MAX_DEPTH

_RESERVED = ("memory", "foundation", "node_modules")


class NewSquad(NamedTuple):
    name: str
    purpose: str = ""  # The first lines of its manual.

    def plan(self, planning: Planning) -> str:
        name = checked_name(planning, self.name)
        time = name.partition("/")[0]
        existing = {squad.name: squad for squad in planning.reader.squads(time)}
        if name in existing and _has_its_own_files(existing[name]):
            raise SquadmemError(f"{name} exists already. Open it with `squadmem open {name}`.")
        if name != time and time not in existing:
            _make_time(planning, time)
        what, purpose = "Time" if name == time else "Squad", typed(self.purpose)
        planning.write(
            f"times/{name}/CLAUDE.md", f"# {what} {name}\n" + (f"\n{purpose}\n" if purpose else "")
        )
        if name != time:
            planning.write(f"times/{name}/memory/STATE.md", state.empty(name))
        return f"New {what} {name}"


def checked_name(planning: Planning, name: str) -> str:
    return _as_on_disk(planning.workspace, _checked_parts(name))


def _make_time(planning: Planning, time: str) -> None:
    planning.write(f"times/{time}/CLAUDE.md", f"# Time {time}\n")


def make_time_of(planning: Planning, name: str) -> None:
    time = name.partition("/")[0]
    if name != time and not planning.workspace.exists(f"times/{time}"):
        _make_time(planning, time)


def found_or_made(planning: Planning, name: str) -> Squad:
    """The Squad of this name, or a new one if the name is a whole TIME/SQUAD."""
    try:
        return planning.ids.squad(name)
    except UnknownError:
        if "/" not in clean_name(name):
            raise
    NewSquad(name).plan(planning)
    name = checked_name(planning, name)
    return next(squad for squad in planning.reader.squads(name.partition("/")[0]) if squad.name == name)


def _checked_parts(name: str) -> list[str]:
    if not name.strip():
        raise SquadmemError("The Squad needs a name.")
    parts = [name] if name.startswith(("/", "\\")) else clean_name(name).split("/")
    if len(parts) >= MAX_DEPTH - 2:
        raise SquadmemError(f"A Squad lies at most {MAX_DEPTH - 3} folders deep.")
    for depth, part in enumerate(parts):
        folded = fold(check_name(part, "Squad"))
        if folded in _RESERVED or folded.endswith(".md") or (folded == "stamper" and depth == 0):
            raise SquadmemError(f"{part!r} has its own meaning in a workspace, so it cannot name a Squad.")
    return parts


def _as_on_disk(workspace: Workspace, parts: list[str]) -> str:
    """Names that differ only in capitals or accents would be one folder on other machines."""
    found: list[str] = []
    for part in parts:
        beside = workspace.names("/".join(["times", *found]))
        alike = (other for other in beside if fold(other) == fold(part))
        found.append(part if part in beside else next(alike, part))
    return "/".join(found)


def _has_its_own_files(squad: Squad) -> bool:
    """A Time may be no more than the folder above its Squads."""
    return any(path.lower().endswith(MANUALS) or "/memory/" in path for path in squad.files)
