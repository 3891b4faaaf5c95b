"""The checkpoint form."""

from squadmem.changes.changeset import ChangeSet
from squadmem.plans.checkpoint import LIST_KEYS, TEXT_KEYS, plan_checkpoint
from squadmem.plans.suite import find_suite
from squadmem_tui.screens.form import Field, FormScreen, Values, items_of, lines_of, yes


class CheckpointScreen(FormScreen):
    def __init__(self, suite: str) -> None:
        super().__init__(f"Checkpoint {suite}")
        self.suite = suite

    def fields(self) -> list[Field]:
        return [
            Field("next_action", "Next action", "Precise enough to start on with no other context"),
            Field("phase", "Phase in progress", "Its number in the tracker", True),
            Field("task", "Task in progress", one_line=True),
            Field("task_status", "Task status", "not started, partial, blocked…", True),
            Field("blockers", "Blockers"),
            Field("watch_items", "Watch items"),
            Field("decisions", "New resolved decisions", "One a line; each gets the next number"),
            Field("conventions", "Conventions", "One a line"),
            Field("critical_files", "Critical files", "One path a line"),
            Field("complete", "Is this phase complete?", "no (or yes)", True),
            Field("report", "Its report", "What the finished phase delivered"),
        ]

    def on_mount(self) -> None:
        if not self.draft:  # A next action is replaced far more often than added to.
            self.call_later(self.field("next_action").select_all)

    def stored(self) -> dict[str, str]:
        progress = find_suite(self.memory.workspace, self.suite).progress
        return {key: progress.fields[key] for key in TEXT_KEYS} | {
            key: lines_of(progress.lists[key]) for key in LIST_KEYS
        }

    def plan(self, values: Values, changed: Values) -> ChangeSet:
        checkpoint: dict[str, object] = {
            key: items_of(text) if key in LIST_KEYS else text for key, text in changed.items()
        }
        checkpoint |= {
            "decisions": items_of(values["decisions"]),
            "complete": yes(values["complete"]),
            "report": values["report"],
        }
        return plan_checkpoint(self.memory.workspace, self.suite, checkpoint, self.memory.today)
