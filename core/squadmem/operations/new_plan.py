"""Making a plan's suite, with its phases."""

from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.ids.names import fingerprints_of
from squadmem.markdown import progress
from squadmem.planning import Planning
from squadmem.plans.suite import claim, owner_lines
from squadmem.text import one_line, slug, typed


class NewPlan(NamedTuple):
    name: str
    phases: tuple[str, ...] = ()
    squad: str = ""  # The Squad whose brief gives its next action.
    shared: bool = False  # Else git is told to ignore it.

    def plan(self, planning: Planning) -> str:
        name = self.name.strip()
        if not name:
            raise SquadmemError("The plan needs a name.")
        folder = claim(planning, name, self.shared)
        topics = [topic for phase in self.phases if (topic := one_line(typed(phase)))] or ["work"]
        for number, topic in enumerate(topics, 1):
            path = f"{folder}/phases/{number:02}-{slug(topic, 40) or 'phase'}/PHASE.md"
            planning.write(path, f"# Phase {number:02} — {topic}\n")
        text = f"# PROGRESS — {name}\n\n{self._owner(planning)}{_tracker(topics)}"
        planning.write(f"{folder}/PROGRESS.md", _with_first_contract(text, topics[0], str(planning.today)))
        notes = f"# PLAN-NOTES — {name}\n\n## {progress.DECISIONS}\n\n| # | Decision |\n|---|---|\n"
        planning.write(f"{folder}/PLAN-NOTES.md", notes)
        return f"New plan {name}"

    def _owner(self, planning: Planning) -> str:
        if not self.squad:
            return ""
        squad = planning.ids.squad(self.squad)
        return owner_lines(squad.name, fingerprints_of(planning.reader, squad)) + "\n"


def _tracker(topics: list[str]) -> str:
    text = "## Phase Tracker\n\n| # | Phase | Status | Report |\n|---|---|---|---|\n"
    for number, topic in enumerate(topics, 1):
        status = "In Progress" if number == 1 else "Pending"
        cell = topic.replace("|", "\\|")
        text += f"| {number:02} | {cell} | {progress.STATUSES[status]} {status} | — |\n"
    return text


def _with_first_contract(text: str, first_topic: str, today: str) -> str:
    start = {
        "last_session": today,
        "phase": "01",
        "task_status": "not started",
        "next_action": f"Start phase 01: {first_topic}.",
        "blockers": "none",
    }
    for key in progress.FIELDS:
        text = progress.set_field(text, key, start.get(key, ""))
    for key in progress.LISTS:
        text = progress.set_list(text, key, ())
    return text
