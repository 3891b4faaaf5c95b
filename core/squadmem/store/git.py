"""The workspace in git: its status and activity, sync, the nightly run and its schedule."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from squadmem.store import Store
from squadmem.sync import activity
from squadmem.sync.activity import Event
from squadmem.sync.repo import Status, find_repo, require_repo
from squadmem.sync.round_trip import Job, Report, round_trip
from squadmem.workspace.root import repository_at

if TYPE_CHECKING:
    from squadmem.changes.changeset import ChangeSet
    from squadmem.planning import Operation

__all__ = ["Event", "Git", "Report", "merge_files", "project_folder"]


def project_folder() -> Path:
    """The top of the repository that we are in, else the current folder."""
    return Path(repository_at(os.getcwd()) or os.getcwd())


def merge_files(base: str, ours: str, theirs: str, path: str) -> None:
    """The merge driver. Git hands it three temporary files, so it needs no workspace."""
    from squadmem.sync import driver

    driver.drive(Path(base), Path(ours), Path(theirs), path)


class Git:
    def __init__(self, store: Store) -> None:
        self._store = store

    def init(self) -> list[str]:
        """Start a repository if there is none, and set up the driver. Gives what the user should know."""
        from squadmem.sync import driver

        return driver.put_in_git(self._store.workspace())

    def set_up_driver(self, dry_run: bool = False) -> None:
        from squadmem.sync import driver

        repo = require_repo(self._store.workspace())
        if not dry_run:
            driver.set_up(repo)

    def status(self) -> Status | None:
        repo = find_repo(self._store.workspace())
        return repo.status() if repo else None

    def activity(self) -> list[Event]:
        """Our own changes and git's, newest first."""
        return activity.activity(self._store.workspace())

    def diff(self, event: Event) -> str:
        return activity.diff(self._store.workspace(), event)

    def sync(self, allow_secrets: bool = False, dry_run: bool = False) -> Report:
        store = self._store
        job = Job(store.who, store.today, f"chore(memory): sync {store.today}", None, allow_secrets, dry_run)
        return round_trip(require_repo(store.workspace()), job)

    def nightly(self, decay: bool = False, dry_run: bool = False) -> str:
        """Gives what it did, in a line."""
        from squadmem.operations.aggregate import Aggregate
        from squadmem.sync.nightly import Night, nightly

        store = self._store

        def run(operation: "Operation") -> "ChangeSet":
            return store.preview(operation) if dry_run else store.apply(operation).change

        def run_decay(leave: tuple[str, ...]) -> "ChangeSet":
            from squadmem.operations.decay import Decay

            return run(Decay(leave=leave))

        night = Night(
            store.who, store.clock(), dry_run, lambda: run(Aggregate()), run_decay if decay else None
        )
        return nightly(store.workspace(), night)

    def schedule(self) -> str:
        """The lines that have this machine's scheduler start the nightly run."""
        from squadmem.sync import schedule

        lines = schedule.windows_commands if os.name == "nt" else schedule.cron_block
        return lines(self._store.workspace(), self._store.clock())

    def edit_crontab(self, install: bool, dry_run: bool = False) -> str:
        """Put this workspace's lines in the user's crontab, or take them out. Gives the whole new crontab."""
        from squadmem.sync import schedule

        workspace = self._store.workspace()
        block = schedule.cron_block(workspace, self._store.clock()) if install else ""
        return schedule.edit_crontab(workspace, block, dry_run)
