"""The unattended run (mechanism C), and its log."""

import contextlib
import datetime as dt
from collections.abc import Callable
from typing import NamedTuple

from squadmem.changes import secrets
from squadmem.changes.changeset import ChangeSet
from squadmem.errors import SquadmemError, explain
from squadmem.model import Who
from squadmem.sync.repo import Repo, find_repo
from squadmem.sync.round_trip import Job, Report, round_trip
from squadmem.text import one_line
from squadmem.workspace import git, local
from squadmem.workspace.root import LOCAL, Workspace

LOG_DAYS = 14


class Night(NamedTuple):
    """One run. In a dry run its two steps only plan their change."""

    who: Who
    now: dt.datetime
    dry_run: bool
    aggregate: Callable[[], ChangeSet]
    decay: Callable[[tuple[str, ...]], ChangeSet] | None  # Told which notes to leave alone.


def nightly(workspace: Workspace, night: Night) -> str:
    """Take in the remote's changes, recompute every L1, and commit and push if any differs."""
    try:
        repo = find_repo(workspace)
        said = " ".join(_in_git(repo, night) if repo else _without_git(night))
    except (SquadmemError, OSError) as error:
        if not night.dry_run:
            _log(workspace, night.now, f"failed: {explain(error)}")
        raise
    if not night.dry_run:
        _log(workspace, night.now, f"ok: {said}")
    return said


def _without_git(night: Night) -> list[str]:
    said = [f"{night.decay(()).title}."] if night.decay else []
    change = night.aggregate()
    return [*said, f"{change.title}." if change.edits else "Every L1 is up to date.", *change.notices]


def _in_git(repo: Repo, night: Night) -> list[str]:
    today, said = night.now.date(), []
    job = Job(night.who, today, f"chore(memory): decay {today}", only=(), dry_run=night.dry_run)
    report = round_trip(repo, job)
    if night.decay:
        # A note with uncommitted edits waits: its text would be published with its archived original.
        change = night.decay(tuple(repo.inner(path) for path in repo.status().dirty))
        said += [f"{change.title}.", *change.notices]
        if change.edits and night.dry_run:
            report = report.then(_foreseen(repo, change, report))
        elif change.edits:
            paths = {repo.prefix + edit.path for edit in change.edits}
            report = report.then(round_trip(repo, job._replace(only=paths)))
    return [*said, str(report), *report.notices]


def _foreseen(repo: Repo, decay: ChangeSet, so_far: Report) -> Report:
    """What committing this decay would report. Its files are not on disk, so git cannot be asked."""
    ignored = git.ignored(repo.workspace.root, [edit.like or edit.path for edit in decay.edits])
    shared = [repo.prefix + edit.path for edit in decay.edits if (edit.like or edit.path) not in ignored]
    committed = tuple(filter(repo.is_memory, shared))
    notices = ("Notes that the remote has changed may move differently.",) if so_far.received else ()
    return Report(committed, pushed=bool(committed) and not so_far.withheld, notices=notices)


def _log(workspace: Workspace, now: dt.datetime, message: str) -> None:
    with contextlib.suppress(OSError, SquadmemError):
        with open(
            local.place(workspace, f"logs/nightly-{now.date()}.log"), "a", encoding="utf-8", errors="replace"
        ) as log:
            log.write(f"{now:%Y-%m-%d %H:%M} {one_line(secrets.masked(message))}\n")
        for name in workspace.names(f"{LOCAL}/logs"):
            if name < f"nightly-{now.date() - dt.timedelta(LOG_DAYS)}":
                local.forget(workspace, f"logs/{name}")


def last_nightly(workspace: Workspace) -> str | None:
    """When the last run was, and how it went."""
    with contextlib.suppress(SquadmemError):
        for name in workspace.names(f"{LOCAL}/logs")[-1:]:
            return workspace.read(f"{LOCAL}/logs/{name}").text.strip().rpartition("\n")[2]
    return None
