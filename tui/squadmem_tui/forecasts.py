"""The decay screen's figures: read once, then worked out for each preset and horizon as asked."""

import datetime as dt
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from squadmem import usage
from squadmem.brief.squad import LATEST_DECISIONS, at_stage
from squadmem.decay import forecast, shorten
from squadmem.decay.forecast import Standing
from squadmem.model import STAGES, Memory
from squadmem.workspace.reader import Reader
from squadmem.workspace.settings import Preset
from squadmem_tui.memory import OpenMemory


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
    return sorted((Row(memory, *move) for memory, move in moves if move[0] != move[1]), key=ORDERS[order])


def text_after(row: Row, memory: Memory, reader: Reader) -> str:
    """What a reader would see of this memory once it has moved."""
    stage = STAGES[row.end]
    if not row.memory.sizes:
        left_out = "*The brief leaves it out. It stays in its ledger, and search still finds it.*"
        return at_stage(memory, stage) or left_out
    if stage == "archived":
        return "*It moves to `archive/`, whole. Search finds it with `in:archive`, and `r` restores it.*"
    return shorten.at_stage((reader.original(memory) or memory).body, stage, memory.title)


class Forecasts:
    """Outcomes are of the notes or, in a workspace that has none, of the ledgers' entries."""

    def __init__(self, notes: list[Standing], entries: list[Standing], archive: list[Row]) -> None:
        self.notes, self.archive = notes, archive
        # Not bound methods: a cycle would keep these large lists alive after the screen lets go.
        self.outcome = lru_cache(32)(partial(forecast.outcome, notes or entries))
        self.moves = lru_cache(5)(partial(_moves, [*notes, *entries]))

    @staticmethod
    def read(memory: OpenMemory) -> "Forecasts":
        index, today, counts = memory.index, memory.today, usage.read(memory.workspace).counts
        archive = [
            Row(Standing(row.path, row.title, dt.date.fromisoformat(row.date) if row.date else None, None, 0))
            for row in reversed(forecast.archived(forecast.note_rows(index)))
        ]
        return Forecasts(
            forecast.notes(index, today, counts),
            forecast.decisions(index, today, counts, LATEST_DECISIONS),
            archive,
        )
