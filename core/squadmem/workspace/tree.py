"""The tree of Times and Squads."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from squadmem.text import fold
from squadmem.workspace.layout import DEFAULT_FILES, MANUALS, classify, kind_of
from squadmem.workspace.root import Workspace
from squadmem.workspace.walk import File, Walk

Listing = list[tuple[str, list[File]]]


class Squad(NamedTuple):
    """A Squad, or a Time: a Squad whose name has one part."""

    name: str
    files: tuple[str, ...]

    @property
    def time(self) -> str:
        return self.name.partition("/")[0]

    @property
    def is_time(self) -> bool:
        return "/" not in self.name

    def paths(self, kind: str) -> list[str]:
        return [path for path in self.files if kind_of(path) == kind]

    def path(self, kind: str) -> str:
        """The file of this kind that is written to, whether or not it exists yet."""
        default = f"times/{self.name}/{'STATE.md' if kind == 'l1' else DEFAULT_FILES[kind]}"
        paths = self.paths(kind)
        return paths[0] if paths and default not in paths else default

    def holds(self, name: str) -> bool:
        """Whether `name` is this Squad or lies below it."""
        return name == self.name or name.startswith(self.name + "/")


def listings(walk: Walk, time: str | None = None) -> Iterator[tuple[str, Listing]]:
    """Each Squad's name with its folders' files, parents first."""
    if walk.enters("times"):
        for name in walk.listing("times")[1]:
            if time is None or fold(name) == fold(time):
                yield from _listings(walk, name)


def _listings(walk: Walk, name: str) -> list[tuple[str, Listing]]:
    folder = f"times/{name}"
    files, folders = walk.listing(folder)
    own = [child for child in folders if child.lower() in ("memory", "foundation")]
    below = [found for child in folders if child not in own for found in _listings(walk, f"{name}/{child}")]
    marked = "memory" in map(str.lower, own) or any(entry.name.lower() in MANUALS for entry in files)
    if marked or ("/" not in name and (below or own)):
        return [
            (name, [(folder, files), *(pair for child in own for pair in walk.below(f"{folder}/{child}"))]),
            *below,
        ]
    return below


def squad_of(name: str, listing: Listing) -> Squad:
    return Squad(name, tuple(sorted(f"{folder}/{file.name}" for folder, files in listing for file in files)))


def squads(workspace: Workspace, time: str | None = None) -> list[Squad]:
    """Every Time and Squad, or those of one Time, parents first."""
    return [squad_of(name, listing) for name, listing in listings(Walk(workspace), time)]


def times(everyone: list[Squad]) -> Iterator[list[Squad]]:
    """Each Time's members, of which the Time itself is the first."""
    for _, group in groupby(everyone, lambda squad: squad.time):
        members = list(group)
        if members[0].is_time:
            yield members


def squad_at(workspace: Workspace, folder: Path) -> Squad | None:
    """The Squad that a folder on disk belongs to."""
    path = workspace.relative(folder) or ""
    if not path.startswith("times/"):
        return None
    name = path.removeprefix("times/")
    return next((s for s in reversed(squads(workspace, name.partition("/")[0])) if s.holds(name)), None)


def as_planned(members: list[Squad], planned: Mapping[str, bytes | None]) -> list[Squad]:
    """One Time's Squads once these files of it have been written or removed, parents first."""
    files = {squad.name: set(squad.files) for squad in members}
    for path, data in planned.items():
        role = classify(path)
        if not role or not role.squad:
            continue
        if data is not None and (role.squad in files or _makes_a_squad(path)):
            files.setdefault(role.squad.partition("/")[0], set())
            files.setdefault(role.squad, set()).add(path)
        elif data is None and role.squad in files:
            files[role.squad].discard(path)
            if "/" in role.squad and not any(map(_makes_a_squad, files[role.squad])):
                del files[role.squad]
    names = sorted(files, key=lambda name: name.split("/"))
    return [Squad(name, tuple(sorted(files[name]))) for name in names]


def _makes_a_squad(path: str) -> bool:
    folders, _, name = path.lower().rpartition("/")
    return name in MANUALS or "memory" in folders.split("/")[2:]
