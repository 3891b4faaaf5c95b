"""Previewing decay. The `Decay` operation applies it."""

import datetime as dt
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from squadmem.decay import forecast, runs
from squadmem.decay.curve import effective_age, salience, stage_number
from squadmem.decay.forecast import IN_A_BRIEF, OF_A_NOTE, Outcome, Standing, held_back, outcome
from squadmem.decay.runs import DUE_DAYS
from squadmem.model import Memory
from squadmem.search import catalogue
from squadmem.search.accesses import accesses
from squadmem.store import Store
from squadmem.workspace.settings import PRESETS, Preset, preset_named

if TYPE_CHECKING:
    from squadmem.workspace.reader import Reader

__all__ = [
    "DUE_DAYS",
    "IN_A_BRIEF",
    "OF_A_NOTE",
    "PRESETS",
    "Decay",
    "Forecast",
    "Outcome",
    "Preset",
    "Standing",
    "effective_age",
    "held_back",
    "outcome",
    "salience",
    "stage_number",
]


class Forecast:
    """Where every memory stands on the curve today."""

    def __init__(self, store: Store, preset: Preset | None) -> None:
        self._store, self._index = store, store.index()
        self._counts = accesses(self._index).counts
        rows = catalogue.notes(self._index)
        self.notes = forecast.notes(self._index, rows, store.today, self._counts, preset)
        self._archived = forecast.archived(rows)

    def decisions(self) -> list[Standing]:
        """Those that age in a brief."""
        return forecast.decisions(self._index, self._store.today, self._counts)

    def archive(self) -> list[Standing]:
        return [
            Standing(row.path, row.title, dt.date.fromisoformat(row.date) if row.date else None, None, 0)
            for row in reversed(self._archived)
        ]

    @cached_property
    def _reader(self) -> "Reader":
        return self._store.ids().reader

    def memory(self, standing: Standing) -> Memory | None:
        from squadmem.ids import split_id

        held = self._reader.memories([split_id(standing.id)[0]])
        return next((memory for memory in held if memory.id == standing.id), None)

    def text_at(self, memory: Memory, stage: str) -> str:
        """What would be left of a note in its file, or of a decision in its brief."""
        from squadmem.brief.squad import at_stage
        from squadmem.decay import shorten

        if memory.is_entry:
            return at_stage(memory, stage)
        full = self._reader.file((self._reader.original(memory) or memory).path).note
        return shorten.at_stage(full.body, stage, full.gist) if full and stage != "archived" else ""


class Decay:
    def __init__(self, store: Store) -> None:
        self._store = store

    def preset(self, name: str | None = None) -> Preset:
        """By its name, or as days such as 10/40/120. With no name, the workspace's own."""
        settings = self._store.workspace().settings
        return preset_named(name, settings.custom) if name else settings.preset

    def presets(self) -> list[Preset]:
        """The standard ones, and the workspace's custom one if it has any."""
        settings = self._store.workspace().settings
        custom = settings.custom if settings.preset in PRESETS else settings.preset
        return [*PRESETS, custom] if custom else list(PRESETS)

    def is_due(self) -> bool:
        return runs.is_due(self._store.workspace(), self._store.today)

    def forecast(self, preset: Preset | None = None) -> Forecast:
        """With a preset, it holds only for that one and for today."""
        return Forecast(self._store, preset)

    def prepare(self, after_each: Callable[[], object]) -> None:
        """Do the slow part of a first forecast. `after_each` note may raise to stop it."""
        index = self._store.index()
        for _ in forecast.measure(index, catalogue.unmeasured_notes(index)):
            after_each()

    def brief_sizes(self, preset: Preset, days_ahead: int) -> dict[str, int]:
        """Each Squad's brief, in characters, before any cut to the budget."""
        from squadmem.health.squads import brief_sizes

        day = self._store.today + dt.timedelta(days_ahead)
        return brief_sizes(self._store.index(), self._store.ids(), day, preset)
