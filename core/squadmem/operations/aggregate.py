"""Recomputing L1."""

from typing import NamedTuple

from squadmem import l1
from squadmem.planning import Planning


class Aggregate(NamedTuple):
    times: tuple[str, ...] = ()  # With none, all of them.

    def plan(self, planning: Planning) -> str:
        return l1.recompute(planning, planning.ids, self.times)
