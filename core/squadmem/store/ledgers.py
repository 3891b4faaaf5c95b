"""The ledgers' entries as lists: a log, a timeline, and each Squad's activity."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

from squadmem import timeline
from squadmem.ids import Ids
from squadmem.ids.names import clean_name
from squadmem.model import LEDGER_KINDS, Shown
from squadmem.search import catalogue
from squadmem.store import Store
from squadmem.timeline import WEEKS, Pulse, happening
from squadmem.workspace.tree import Squad

__all__ = ["WEEKS", "Ledgers", "Log", "Pulse", "happening"]


class Log(NamedTuple):
    entries: list[Shown]  # Newest first.
    doubts: list[str]  # About their files.
    scope: str

    def markdown(self) -> str:
        return timeline.report(self.entries, self.scope)


def _under(ids: Ids, name: str) -> tuple[str, list[Squad]]:
    """A whole name, and the Squads at or below it. It may be a folder that is no Squad itself."""

    def within(folder: str) -> list[Squad]:
        members = ids.reader.squads(folder.partition("/")[0])
        return [squad for squad in members if f"{squad.name}/".startswith(folder + "/")]

    folder = clean_name(name)
    if not within(folder):
        folder = ids.squad(name).name
    return folder, within(folder)


class Ledgers:
    def __init__(self, store: Store) -> None:
        self._store = store

    def log(
        self,
        name: str | None,
        kinds: Sequence[str] = LEDGER_KINDS,
        deep: bool = False,
        since: dt.date | None = None,
    ) -> Log:
        """Of every Squad, or of one. `deep` takes in those below it."""
        ids = self._store.ids()
        if not name:
            scope, squads = self._store.root.name, ids.reader.squads()
        elif deep:
            scope, squads = _under(ids, name)
        else:
            squad = ids.squad(name)
            scope, squads = squad.name, [squad]
        if since:  # The index has these without reading every ledger.
            index, files = self._store.index(), {path for squad in squads for path in squad.files}
            shown = catalogue.entries_since(index, since, kinds, {squad.name for squad in squads})
            doubts = [problem for problem in catalogue.problems(index) if problem.path in files]
            return Log(shown, list(map(str, doubts)), f"{scope}, since {since}")
        entries = ids.reader.entries(squads, *kinds)
        successors = ids.successors_of(entries)
        shown = [Shown(entry, successors.get(entry.id)) for entry in entries]
        return Log(shown, list(map(str, ids.reader.problems())), scope)

    def pulses(self) -> dict[str, Pulse]:
        """By Squad, for those that have any entry."""
        return timeline.pulses(self._store.index(), self._store.today)
