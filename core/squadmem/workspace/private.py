"""Text that git keeps back, which must reach no file that it carries."""

import contextlib
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from squadmem.errors import SquadmemError
from squadmem.workspace.root import Workspace, repository_at


def kept_back(workspace: Workspace, sources: Iterable[str], target: str) -> set[str]:
    """The sources that do not travel with `target`: ignored, or in another repository. Raises without git."""
    top_of, places = cache(repository_at), _real_places(workspace, (target, *sources))
    top = top_of(os.path.dirname(places[target]))
    if not top or len(places) == 1:
        return set()
    from squadmem.workspace import git

    start = len(os.path.join(top, ""))
    inside = {
        path: place[start:].replace(os.sep, "/")
        for path, place in places.items()
        if top_of(os.path.dirname(place)) == top
    }
    ignored = git.ignored(Path(top), inside.values())
    if inside[target] in ignored:
        return set()
    return {path for path in places if path not in inside or inside[path] in ignored}


def _real_places(workspace: Workspace, paths: Iterable[str]) -> dict[str, str]:
    """With links followed, and each folder looked up only once."""
    real_folder, places = cache(os.path.realpath), {}
    for path in paths:
        folder, _, name = f"{workspace.root}/{path}".rpartition("/")
        place = os.path.join(real_folder(folder), name)
        places[path] = os.path.realpath(place) if os.path.islink(place) else place
    return places


def would_leak(workspace: Workspace, source: str, target: str) -> bool:
    """For text that has to be written somewhere, so it goes to its usual place if git cannot be asked."""
    with contextlib.suppress(SquadmemError):
        return bool(kept_back(workspace, [source], target))
    return False
