"""The places as a tree: which are folded, and how each is drawn."""

from collections.abc import Iterator, Mapping

from rich.text import Text

from squadmem.store.browse import KNOWLEDGE, STAMPER, Glance
from squadmem_tui.shell.places import Place
from squadmem_tui.widgets.spans import RIGHT, Span, spans

_MOST_UNFOLDED = 120


class PlaceTree:
    def __init__(self, places: list[Place]) -> None:
        self.glances: Mapping[str, Glance] = {}  # By each Squad's key.
        self.doubtful: set[str] = set()  # The places that hold a doubtful file.
        self.folded = {STAMPER, KNOWLEDGE}
        self.replace(places)
        if len(places) > _MOST_UNFOLDED:
            self.folded |= {place.key for place in places if place.depth == 0}

    def replace(self, places: list[Place]) -> None:
        self.places = places
        self.parents = {place.key.rpartition("/")[0] for place in places if place.depth}

    def visible(self) -> list[Place]:
        shown: list[Place] = []
        for place in self.places:
            if not (shown and shown[-1].key in self.folded and shown[-1].holds(place.key)):
                shown.append(place)
        return shown

    def reveal(self, key: str) -> None:
        self.folded -= {place.key for place in self.places if place.holds(key)}

    def draw(self, place: Place) -> Text:
        arrow = "  "
        if place.key in self.parents:
            arrow = "▸ " if place.key in self.folded else "▾ "
        return spans(
            "  " * place.depth, (arrow, "muted"), (place.label, _role(place)), RIGHT, *self._marks(place)
        )

    def _marks(self, place: Place) -> Iterator[Span]:
        if place.key in self.doubtful:
            yield "? ", "error"
        if not (glance := self.glances.get(place.key)):
            return
        if glance.state.retirement:
            yield "retired", "muted"
            return
        if glance.left_open:
            yield "… ", "secondary"
        if glance.state.problems:
            yield "! ", "warning"
        if glance.idle_days is not None:
            yield f"{glance.idle_days}d".rjust(3), "warning" if glance.quiet else "muted"


def _role(place: Place) -> str:
    if not place.depth:
        return "title" if place.squad else "secondary"
    is_a_group = place.squad_path and not place.squad
    return "muted" if is_a_group else ""
