"""The checkpoint form."""

from typing import Any

from squadmem.operations.checkpoint import LIST_KEYS, TEXT_KEYS, Checkpoint, Standpoint
from squadmem_tui.forms.fields import Field, ListField, TextField, YesNoField, items_of, lines_of
from squadmem_tui.forms.form import FormScreen, Values


class CheckpointScreen(FormScreen):
    is_long = True

    def __init__(self, plan: str) -> None:
        super().__init__(f"Checkpoint {plan}")
        self.plan = plan

    def make_fields(self) -> list[Field]:
        return [
            TextField("next_action", "Next action", "Precise enough to start on with no other context"),
            TextField("phase", "Phase in progress", "Its number in the tracker", one_line=True),
            TextField("task", "Task in progress", one_line=True),
            TextField("task_status", "Task status", "not started, partial, blocked…", one_line=True),
            TextField("blockers", "Blockers"),
            TextField("watch_items", "Watch items"),
            ListField("decisions", "New resolved decisions", "One a line; each gets the next number"),
            ListField("conventions", "Conventions", "One a line"),
            ListField("critical_files", "Critical files", "One path a line"),
            YesNoField("complete", "This phase is complete"),
            TextField("report", "Its report", "What the finished phase delivered"),
        ]

    def on_mount(self) -> None:
        if not self.draft:  # A next action is replaced far more often than added to.
            self.call_later(self.field("next_action").select_all)

    def stored(self) -> dict[str, str]:
        progress = self.store.plans.named(self.plan).progress
        lists = {key: lines_of(progress.lists[key]) for key in LIST_KEYS}
        return {key: progress.fields[key] for key in TEXT_KEYS} | lists

    def operation(self, values: Values, touched: Values) -> Checkpoint:
        changed: dict[str, Any] = {
            key: items_of(values[key]) if key in LIST_KEYS else values[key] for key in touched
        }
        standpoint = Standpoint(
            decisions=items_of(values["decisions"]),
            complete=bool(values["complete"]),
            report=values["report"],
            **changed,
        )
        return Checkpoint(self.plan, standpoint, base=touched)
