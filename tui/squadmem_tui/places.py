"""The tree: every place that can be browsed, and how each is drawn."""

from collections.abc import Mapping
from typing import NamedTuple

from rich.text import Text

from squadmem.model import STAMPER_TYPES
from squadmem.overview import Glance
from squadmem.workspace.layout import STAMPER, kind_of
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad, squads
from squadmem_tui import paint

OVERVIEW, PLANS = "overview", "plans"


class Place(NamedTuple):
    key: str  # Its folder, where it has one. A place lies under those whose key starts its own.
    label: str
    depth: int
    squad: Squad | None = None

    def holds(self, key: str) -> bool:
        return key.startswith(self.key + "/")


def places(workspace: Workspace) -> list[Place]:
    found = {OVERVIEW: Place(OVERVIEW, "Overview", 0)}
    for squad in squads(workspace):
        parts = squad.name.split("/")
        for depth, label in enumerate(parts):
            key = "/".join(["times", *parts[: depth + 1]])
            found.setdefault(key, Place(key, label, depth, squad if depth == len(parts) - 1 else None))
    rest = [Place(STAMPER, "Stamper", 0), *(Place(f"{STAMPER}/{kind}", kind, 1) for kind in STAMPER_TYPES)]
    categories = [name for name in workspace.names("knowledge") if "." not in name]
    rest += [
        Place("knowledge", "Knowledge", 0),
        *(Place(f"knowledge/{name}", name, 1) for name in categories),
    ]
    others = ("incidents", "sessions", "archive", *workspace.settings.extra_folders)
    rest += [Place(folder, folder.capitalize(), 0) for folder in others if workspace.exists(folder)]
    return [*found.values(), *rest, Place(PLANS, "Plans", 0)]


def place_of(path: str, known: list[Place]) -> str:
    """The deepest place that holds a file."""
    holders = [place.key for place in known if place.holds(path)]
    return PLANS if kind_of(path) == "plan" else max(holders, key=len, default=OVERVIEW)


class Tree:
    def __init__(self, found: list[Place]) -> None:
        self.glances: Mapping[str, Glance] = {}
        self.doubtful: set[str] = set()  # The places that hold a doubtful file.
        self.folded = {STAMPER, "knowledge"}
        self.replace(found)
        if len(found) > 120:
            self.folded |= {place.key for place in found if place.depth == 0}

    def replace(self, found: list[Place]) -> None:
        self.places = found
        self.parents = {place.key.rpartition("/")[0] for place in found if place.depth}

    def visible(self) -> list[Place]:
        shown: list[Place] = []
        for place in self.places:
            if not (shown and shown[-1].key in self.folded and shown[-1].holds(place.key)):
                shown.append(place)
        return shown

    def reveal(self, key: str) -> None:
        self.folded -= {place.key for place in self.places if place.holds(key)}

    def draw(self, place: Place) -> Text:
        arrow = "  " if place.key not in self.parents else "▸ " if place.key in self.folded else "▾ "
        glance = self.glances.get(place.key)
        role = (
            "secondary"
            if not place.depth and not place.squad
            else "title"
            if not place.depth
            else ""
            if place.squad or not place.key.startswith("times/")
            else "muted"
        )
        marks: list[paint.Span] = [("? ", "error")] * (place.key in self.doubtful)
        if glance:
            marks += [("… ", "secondary")] * glance.left_open + [("! ", "warning")] * bool(
                glance.state.problems
            )
            marks.append(
                (
                    "" if glance.idle_days is None else f"{glance.idle_days}d".rjust(3),
                    "warning" if glance.quiet else "muted",
                )
            )
        return paint.spans("  " * place.depth, (arrow, "muted"), (place.label, role), paint.RIGHT, *marks)
