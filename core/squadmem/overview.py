"""Every Squad at a glance: what it is doing, what is blocked, what has gone quiet."""

import datetime as dt
import time
from typing import NamedTuple

from squadmem import open_sessions
from squadmem.ids import Ids
from squadmem.model import State
from squadmem.trails import drafts
from squadmem.workspace.tree import Squad

QUIET_DAYS = 14


class Glance(NamedTuple):
    squad: Squad
    state: State
    idle_days: int | None  # Since its last close.
    left_open: bool

    @property
    def quiet(self) -> bool:
        """It has open work, and no close for two weeks."""
        working = self.state.in_progress or self.state.problems or self.state.next
        return (
            bool(working)
            and not self.state.retirement
            and self.idle_days is not None
            and self.idle_days >= QUIET_DAYS
        )

    def fields(self) -> dict[str, object]:
        place = {"name": self.squad.name, "path": f"times/{self.squad.name}", "is_time": self.squad.is_time}
        last = self.state.last_session
        return (
            place
            | self.state._asdict()
            | {"last_session": last and last.isoformat(), "left_open": self.left_open}
        )


def glance(squad: Squad, state: State, today: dt.date, left_open: bool = False) -> Glance:
    idle_days = max(0, (today - state.last_session).days) if state.last_session else None
    return Glance(squad, state, idle_days, left_open)


def glances(ids: Ids, squads: list[Squad], today: dt.date) -> list[Glance]:
    left_open = {
        *open_sessions.left_open(ids),
        *(one.squad for one in drafts.waiting(ids, time.time()) if one.is_over),
    }
    return [glance(squad, ids.reader.state(squad), today, squad.name in left_open) for squad in squads]
