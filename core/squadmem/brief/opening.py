"""Opening a Squad: bring its L1 up to date, then give the brief and what its reader should be told."""

import datetime as dt
from collections.abc import Callable, Sequence

from squadmem import l1
from squadmem.brief.budget import Contents, Measure
from squadmem.brief.parts import Part, Worth, draft_parts
from squadmem.errors import SquadmemError
from squadmem.ids import Ids
from squadmem.ids.names import clean_name
from squadmem.model import Brief
from squadmem.trails.drafts import Draft
from squadmem.workspace.tree import Squad, times

SaveL1 = Callable[[list[str]], Sequence[str]]  # Writes these Times' L1, and gives its notices.


class Opening:
    """The name `stamper` gives the brief across Squads."""

    def __init__(
        self, ids: Ids, name: str | None, today: dt.date, save_l1: SaveL1, loaded: Sequence[str] = ()
    ) -> None:
        self._ids, self.reader, self._save_l1 = ids, ids.reader, save_l1
        self._happened: list[str] = []
        self.squad = None if clean_name(name or "").lower() == "stamper" else ids.squad(name)
        self._contents = self._of_squad(self.squad, today, loaded) if self.squad else self._of_stamper()

    def brief(
        self, budget: int, notices_inside: bool = False, measure: Measure = len, drafts: Sequence[Draft] = ()
    ) -> Brief:
        """An agent sees nothing but the text, so there the notices are part of it."""
        doubts = self._doubts()
        name = self.squad.name if self.squad else None
        unreviewed = draft_parts([draft for draft in drafts if draft.squad == name])
        contents = self._contents._replace(parts=[*unreviewed, *self._contents.parts])
        if notices_inside:
            said = {part.text for part in contents.parts}
            unsaid = "\n".join(f"- {doubt}" for doubt in doubts if f"- {doubt}" not in said)
            parts = [
                Part("Notices", f"- {text}", Worth.NOTICE, "squadmem history") for text in self._happened
            ]
            if unsaid:
                parts.append(Part("Notices", unsaid, Worth.DOUBT, "squadmem check"))
            contents = contents._replace(parts=[*parts, *contents.parts])
        text = contents.within(budget, measure)
        whole = tuple(part.key for part in contents.parts if part.key and part.text in text)
        return Brief(name, text, len(contents.whole()), (*self._happened, *doubts), whole)

    def _doubts(self) -> list[str]:
        problems = self.reader.problems()
        if self.squad:
            folder = f"times/{self.squad.time}/"
            lost = self._ids.supersessions().lost
            ours = (c for c in lost if c.source.startswith(folder) or c.reference.id.startswith(folder))
            problems += [claim.problem() for claim in ours]
        return [str(problem) for problem in problems]

    def _of_squad(self, squad: Squad, today: dt.date, loaded: Sequence[str]) -> Contents:
        from squadmem.brief.squad import Briefs

        current = l1.of(self._ids, self.reader.squads(squad.time))
        if not l1.is_current(self._ids, current):
            self._save([squad.time])
        return Briefs(self._ids, today).of(squad, current, loaded)

    def _of_stamper(self) -> Contents:
        from squadmem.brief.stamper import stamper_brief
        from squadmem.l1_checked import CheckedTimes

        checked, sections = CheckedTimes(self._ids), {}
        right, stale = list[str](), list[str]()
        for members in times(checked.squads):
            time = members[0]
            if time.name in checked:
                sections[time] = l1.sections_in(self.reader.glimpse(time.path("l1")))
            else:
                current = l1.of(self._ids, members)
                sections[time] = current.sections()
                if current.is_saved(self.reader):
                    right.append(time.name)
                elif not l1.is_current(self._ids, current):
                    stale.append(time.name)
        if stale:
            self._save(stale)
        checked.add(right)
        return stamper_brief(self._ids, sections)

    def _save(self, names: list[str]) -> None:
        try:
            self._happened += self._save_l1(names)
        except (SquadmemError, OSError) as error:
            self._happened.append(f"L1 is up to date in this brief, but was not saved. {error}")
