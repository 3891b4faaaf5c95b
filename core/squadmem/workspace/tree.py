"""The tree of Times and Squads, and finding one by name."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import fold
from squadmem.workspace.layout import DEFAULT_FILES, MANUALS, kind_of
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


def squads(workspace: Workspace, time: str | None = None) -> list[Squad]:
    """Every Time and Squad, or those of one Time, parents first."""
    return [
        Squad(name, tuple(sorted(f"{folder}/{entry.name}" for folder, files in listing for entry in files)))
        for name, listing in listings(Walk(workspace), time)
    ]


def times(workspace: Workspace) -> Iterator[tuple[Squad, list[Squad]]]:
    """Each Time with its members, of which it is the first."""
    for _, group in groupby(squads(workspace), lambda squad: squad.time):
        members = list(group)
        if members[0].is_time:
            yield members[0], members


def clean_name(name: str) -> str:
    return name.replace("\\", "/").strip().removeprefix("./").strip("/").removeprefix("times/")


def squad_at(workspace: Workspace, folder: Path) -> Squad | None:
    """The Squad that a folder on disk belongs to."""
    path = workspace.relative(folder) or ""
    if not path.startswith("times/"):
        return None
    name = path.removeprefix("times/")
    return next((s for s in reversed(squads(workspace, name.partition("/")[0])) if s.holds(name)), None)


def find_squad(workspace: Workspace, name: str | None = None) -> Squad:
    """A Squad by its whole name or any unique tail. With no name, the current folder's."""
    if not name or name == ".":
        if squad := squad_at(workspace, Path.cwd()):
            return squad
        raise SquadmemError("This folder is in no Squad. Name one; `squadmem tree` lists them.")
    name = clean_name(name)
    # A whole name is found without walking the other Times.
    near = squads(workspace, name.partition("/")[0])
    found = [s for s in near if s.name == name] or [s for s in near if fold(s.name) == fold(name)]
    everyone = near if found else squads(workspace)
    found = found or [squad for squad in everyone if fold(squad.name).endswith("/" + fold(name))]
    if len(found) == 1:
        return found[0]
    if found:
        raise SquadmemError(
            f"{name!r} is ambiguous. Name one of: {', '.join(squad.name for squad in found[:12])}."
        )
    raise unknown("Squad", name, [squad.name for squad in everyone], "`squadmem tree` lists them all.")


def unknown(what: str, name: str, names: Sequence[str], remedy: str) -> SquadmemError:
    """The error for a wrong name, with the closest right ones."""
    from rapidfuzz import fuzz, process

    closest = process.extract(name[:200], names, scorer=fuzz.WRatio, processor=fold, limit=3)
    hint = f"Closest: {', '.join(match[0] for match in closest)}. " if closest else ""
    return SquadmemError(f"No {what} is called {name[:200]!r}. {hint}{remedy}")
