"""Changing the user's own files, which belong to no workspace and so to no history."""

import os
from collections.abc import Callable

from squadmem.changes import apply
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import SquadmemError, explain
from squadmem.linking import machine
from squadmem.workspace.root import Workspace


class _Home(Workspace):
    """Its paths come from squadmem or the user, so they may be absolute, or links into a dotfiles folder."""

    def locate(self, path: str) -> str:
        return os.path.realpath(self.root / path)


def planner() -> Planner:
    return Planner(_Home(os.path.expanduser("~")))


def change(plan: Callable[[Planner], str], dry_run: bool = False) -> ChangeSet:
    """Plan it, and unless this is a dry run write it. `plan` gives its title."""
    import filelock

    def planned() -> ChangeSet:
        files = planner()
        return files.done(plan(files))

    if not (preview := planned()).edits or dry_run:
        return preview
    home = planner().workspace
    os.makedirs(os.path.dirname(machine.file()), exist_ok=True)
    with filelock.FileLock(machine.file() + ".lock", apply.LOCK_SECONDS):
        made = planned()
        try:
            apply.write_unrecorded(home, made.edits)
        except OSError as error:
            raise SquadmemError(f"{explain(error)} Fix that and try again.") from None
    return made


def remember(update: Callable[[machine.Machine], machine.Machine]) -> None:
    """Change squadmem's own settings for this user."""

    def plan(files: Planner) -> str:
        before = machine.load()
        if (after := update(before)) != before:
            files.write(machine.file(), after.text())
        return ""

    change(plan)
