"""The decay screen's figures: read once, then worked out for each preset and horizon as asked."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from squadmem.model import STAGES, Memory
from squadmem.store.decay import Forecast, Preset, Standing, outcome


class Row(NamedTuple):
    memory: Standing  # In the Briefs tab: a Squad's name, with the brief's length as its size.
    start: int = 0
    end: int = 0


ORDERS: dict[str, Callable[[Row], Any]] = {
    "stage": lambda row: (not row.memory.sizes, -row.end, -(row.memory.age or 0)),
    "age": lambda row: -(row.memory.age or 0),
    "accesses": lambda row: -row.memory.accesses,
    "title": lambda row: row.memory.title.lower(),
}


def _moves(memories: list[Standing], preset: Preset, ahead: int, order: str) -> list[Row]:
    moves = ((memory, memory.move(preset, ahead)) for memory in memories)
    return sorted((Row(memory, *move) for memory, move in moves if memory.changes(*move)), key=ORDERS[order])


class Forecasts:
    """Outcomes are of the notes or, in a workspace that has none, of the ledgers' entries."""

    def __init__(self, forecast: Forecast | None = None) -> None:
        """It is empty until the files have been read."""
        self.forecast = forecast
        self.notes, entries = (forecast.notes, forecast.decisions()) if forecast else ([], [])
        self.archive = [Row(note) for note in forecast.archive()] if forecast else []
        # Not bound methods: a cycle would keep these large lists alive after the screen lets go.
        self.outcome = lru_cache(32)(partial(outcome, self.notes or entries))
        self.moves = lru_cache(5)(partial(_moves, [*self.notes, *entries]))


def text_after(row: Row, memory: Memory, forecast: Forecast) -> str:
    """What a reader would see of this memory once it has moved."""
    if text := forecast.text_at(memory, STAGES[row.end]):
        return text
    if memory.is_entry:
        return "*The brief leaves it out. It stays in its ledger, and search still finds it.*"
    return "*It moves to `archive/`, whole. Search finds it with `in:archive`, and `r` restores it.*"
