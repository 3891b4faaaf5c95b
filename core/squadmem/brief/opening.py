"""Opening a Squad (mechanism B): refresh L1 if it is out of date, then give the brief."""

import datetime as dt
from typing import NamedTuple

from squadmem import l1
from squadmem.brief import stamper
from squadmem.brief.budget import fit
from squadmem.brief.squad import Briefs
from squadmem.errors import SquadmemError
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import MIN_BUDGET
from squadmem.workspace.tree import clean_name, find_squad, squads


class Brief(NamedTuple):
    squad: str | None  # None for Stamper's.
    text: str
    full_size: int
    notices: tuple[str, ...]


def open_brief(
    workspace: Workspace, name: str | None, today: dt.date, budget: int | None = None, actor: str = "script"
) -> Brief:
    """The name `stamper` gives the brief across Squads."""
    reader, notices = Reader(workspace), list[str]()
    budget = reader.settings.budget if budget is None else budget
    if budget < MIN_BUDGET:
        raise SquadmemError(f"A brief needs a budget of at least {MIN_BUDGET} characters.")

    def was_right(time: str) -> bool:
        try:
            change = l1.aggregate(workspace, actor, time, reader).change
        except (SquadmemError, OSError) as error:
            notices.append(f"L1 is up to date in this brief, but was not saved. {error}")
            return False
        notices.extend(change.notices)
        return not change.edits and not change.notices

    if clean_name(name or "").lower() == "stamper":
        squad, unchecked = None, stamper.unchecked_times(reader)
        stamper.mark_checked(
            reader, {time: fingerprint for time, fingerprint in unchecked.items() if was_right(time)}
        )
        fitted = fit(
            "# Brief: Stamper",
            list(stamper.stamper_parts(reader, unchecked)),
            budget,
            "squadmem open stamper",
            {},
        )
    else:
        squad = find_squad(workspace, name)
        was_right(squad.time)
        fitted = Briefs(reader, today).of(squad, squads(workspace, squad.time), budget)
    return Brief(squad and squad.name, *fitted, (*notices, *map(str, reader.problems())))
