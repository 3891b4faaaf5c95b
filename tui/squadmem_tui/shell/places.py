"""Every place that can be browsed."""

from typing import NamedTuple

from squadmem.model import STAMPER_TYPES
from squadmem.store.browse import KNOWLEDGE, STAMPER, Squad, Tree

OVERVIEW = "overview"
PLANS = "plans"


class Place(NamedTuple):
    key: str  # Its folder, where it has one. A place lies under those whose key starts its own.
    label: str
    depth: int
    squad: Squad | None = None
    folder: str = ""  # Whose files it lists, if that is what it shows.

    @property
    def squad_path(self) -> str:
        """The name of the Time, Squad or group that it is. Empty for any other place."""
        return self.key.removeprefix("times/") if self.key.startswith("times/") else ""

    def holds(self, key: str) -> bool:
        return key.startswith(self.key + "/")


def squad_key(name: str) -> str:
    return f"times/{name}"


def places(tree: Tree) -> list[Place]:
    groups: dict[str, Place] = {}
    for squad in tree.squads:
        parts = squad.name.split("/")
        for depth, label in enumerate(parts):
            key = squad_key("/".join(parts[: depth + 1]))
            groups.setdefault(key, Place(key, label, depth, squad if depth == len(parts) - 1 else None))
    categories = {f"{KNOWLEDGE}/{name}": name for name in tree.categories}
    return [
        Place(OVERVIEW, "Overview", 0),
        *groups.values(),
        Place(STAMPER, "Stamper", 0),
        *(Place(f"{STAMPER}/{kind}", kind, 1) for kind in STAMPER_TYPES),
        Place(KNOWLEDGE, "Knowledge", 0, folder=KNOWLEDGE),
        *(Place(folder, name, 1, folder=folder) for folder, name in categories.items()),
        *(Place(folder, folder.capitalize(), 0, folder=folder) for folder in tree.folders),
        Place(PLANS, "Plans", 0, folder=tree.plans),
    ]


def place_of(path: str, known: list[Place]) -> str:
    """The deepest place that holds a file."""
    holders = [place.key for place in known if path.startswith(f"{place.folder or place.key}/")]
    return max(holders, key=len, default=OVERVIEW)
