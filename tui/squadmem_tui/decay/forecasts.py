"""The decay screen's figures: read once, then worked out for each preset and horizon as asked."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from squadmem.model import STAGES, Memory
from squadmem.store.decay import Forecast, Preset, Standing, outcome


class Row(NamedTuple):
    memory: Standing  # In the tab of sizes: a Squad's name, with the brief's length as its size.
    start: int = 0
    end: int = 0


ORDERS: dict[str, Callable[[Row], Any]] = {
    "stage": lambda row: (-row.end, -(row.memory.age or 0)),
    "age": lambda row: -(row.memory.age or 0),
    "accesses": lambda row: -row.memory.accesses,
    "title": lambda row: row.memory.title.lower(),
}


def _moves(memories: list[Standing], preset: Preset, ahead: int, order: str) -> list[Row]:
    moves = ((memory, memory.move(preset, ahead)) for memory in memories)
    return sorted((Row(memory, *move) for memory, move in moves if memory.changes(*move)), key=ORDERS[order])


class Ageing:
    """The notes, or else the decisions that age in briefs."""

    def __init__(self, memories: list[Standing]) -> None:
        self.memories = memories
        self.ages = Counter(
            (one.age, one.accesses) for one in memories if one.age is not None and not one.pinned
        )
        # Not bound methods: a cycle would keep these large lists alive after the screen lets go.
        self.outcome = lru_cache(32)(partial(outcome, memories))
        self.moves = lru_cache(5)(partial(_moves, memories))


class Forecasts:
    def __init__(self, forecast: Forecast | None = None) -> None:
        """It is empty until the files have been read."""
        self.forecast = forecast
        self.notes = Ageing(forecast.notes if forecast else [])
        self.entries = Ageing(forecast.decisions() if forecast else [])
        self.archive = [Row(note) for note in forecast.archive()] if forecast else []


def text_after(row: Row, memory: Memory, forecast: Forecast) -> str:
    """What a reader would see of this memory once it has moved."""
    if text := forecast.text_at(memory, STAGES[row.end]):
        return text
    if memory.is_entry:
        return "*The brief leaves it out. It stays in its ledger, and search still finds it.*"
    return "*It moves to `archive/`, whole. Search finds it with `in:archive`, and `X` restores it.*"
