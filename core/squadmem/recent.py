"""STATE's list of recent decisions, which follows the Squad's ledger."""

import datetime as dt

from squadmem.ids import Ids
from squadmem.markdown import state
from squadmem.model import Memory
from squadmem.text import one_line

_DAYS, _MOST = 14, 10


def lines(decisions: list[Memory], ids: Ids, today: dt.date) -> list[str]:
    superseded, since = ids.supersessions().successors, today - dt.timedelta(_DAYS)
    recent = (decision for decision in decisions if decision.date and decision.date >= since)
    return [decision.headline() for decision in recent if decision.id not in superseded][:_MOST]


def without_superseded(text: str, decisions: list[Memory], ids: Ids) -> str:
    """A STATE whose recent decisions leave out those of its Squad that have been superseded since."""
    superseded = ids.supersessions().successors
    gone = {decision.headline() for decision in decisions if decision.id in superseded}
    if not gone:
        return text
    gone -= {decision.headline() for decision in decisions if decision.id not in superseded}
    listed = state.items(state.bodies(text).get("recent", ""))
    standing = [item for item in listed if one_line(item) not in gone]
    return text if len(standing) == len(listed) else state.update(text, {"recent": standing}, "en")
