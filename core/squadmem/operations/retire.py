"""Taking a decision, a gotcha, a note or a whole Squad out of force. It stays where it is."""

from typing import Annotated, NamedTuple

from squadmem.errors import SquadmemError
from squadmem.planning import Planning
from squadmem.recording import squads, standing
from squadmem.text import clip


class Retire(NamedTuple):
    """Retire a decision, a gotcha or a note that no longer holds. It leaves briefs and recall, and stays
    in its file, marked. A person reviews it, and can restore it."""

    id: str
    why: Annotated[str, "Why it no longer holds"] = ""
    superseded_by: Annotated[str, "The id of the memory, of any kind, that takes its place"] = ""

    def plan(self, planning: Planning) -> str:
        if planning.who.is_an_agent and not self.why.strip():
            raise SquadmemError("Say why it no longer holds. A person will review it.")
        if squad := squads.named(planning, self.id):
            if planning.who.is_an_agent or self.superseded_by:
                raise SquadmemError(
                    f"{squad.name} is a Squad, which only a person retires, and nothing supersedes."
                )
            squads.retire(planning, squad, self.why)
            return f"Retire {squad.name}"
        memory = standing.retirable(planning, self.id)
        successor = standing.retirable(planning, self.superseded_by) if self.superseded_by else None
        standing.retire(planning, memory, self.why, successor)
        if successor:
            planning.reviewed.append(successor)
        return f"{'Supersede' if successor else 'Retire'} {memory.kind}: {clip(memory.title, 60)}"
