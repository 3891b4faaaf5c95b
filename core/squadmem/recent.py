"""STATE's list of recent decisions, which follows the Squad's ledger."""

import datetime as dt

from squadmem.ids import Ids
from squadmem.markdown import items, state
from squadmem.model import Memory
from squadmem.text import one_line

_DAYS, _MOST = 14, 10


def lines(decisions: list[Memory], ids: Ids, today: dt.date) -> list[str]:
    since = today - dt.timedelta(_DAYS)
    recent = (decision for decision in decisions if decision.date and decision.date >= since)
    return [decision.headline() for decision in ids.in_force(recent)[:_MOST]]


def without_superseded(text: str, decisions: list[Memory], ids: Ids) -> str:
    """A STATE whose recent decisions leave out those of its Squad that have been superseded since."""
    in_force = ids.in_force(decisions)
    if len(in_force) == len(decisions):
        return text
    gone = {decision.headline() for decision in decisions} - {decision.headline() for decision in in_force}
    listed = items.every(state.bodies(text).get("recent", ""))
    standing = [item for item in listed if one_line(item) not in gone]
    return text if len(standing) == len(listed) else state.update(text, {"recent": standing}, "en")
