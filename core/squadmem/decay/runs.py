"""What this clone remembers of its decay runs, for `--if-due` and for health."""

import datetime as dt

from squadmem.workspace import local
from squadmem.workspace.root import Workspace

FILE = "decay.json"
DUE_DAYS = 30


def archived_on(workspace: Workspace) -> dict[str, str]:
    """The day on which each note was archived."""
    days = local.load(workspace, FILE).get("archived")
    return {path: str(day) for path, day in days.items()} if isinstance(days, dict) else {}


def is_due(workspace: Workspace, today: dt.date) -> bool:
    return str(local.load(workspace, FILE).get("last_run", "")) < str(today - dt.timedelta(DUE_DAYS))


def after_a_run(workspace: Workspace, today: dt.date, archived: list[str]) -> dict[str, object]:
    this_month = {path: day for path, day in archived_on(workspace).items() if day[:7] == str(today)[:7]}
    return {"last_run": str(today), "archived": this_month | dict.fromkeys(archived, str(today))}
