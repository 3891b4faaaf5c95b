"""The unattended run (mechanism C), and its log."""

import contextlib
import datetime as dt

from squadmem.decay.plan import run_decay
from squadmem.errors import SquadmemError, explain
from squadmem.l1 import aggregate, plan_aggregate
from squadmem.search.index import Index
from squadmem.sync.repo import find_repo
from squadmem.sync.round_trip import Job, Report, round_trip
from squadmem.text import one_line
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, Workspace

LOG_DAYS = 14


def nightly(workspace: Workspace, now: dt.datetime, decay: bool = False, dry_run: bool = False) -> str:
    """Take in the remote's changes, recompute every L1, and commit and push if any differs."""
    try:
        said = _run(workspace, now.date(), decay, dry_run)
    except (SquadmemError, OSError) as error:
        if not dry_run:
            _log(workspace, now, f"failed: {explain(error)}")
        raise
    if not dry_run:
        _log(workspace, now, f"ok: {said}")
    return said


def _run(workspace: Workspace, today: dt.date, decay: bool, dry_run: bool) -> str:
    repo, said = find_repo(workspace), []
    job = Job(
        "nightly", today, f"chore(memory): decay {today}", lambda _: (), unattended=True, dry_run=dry_run
    )
    report = round_trip(repo, job) if repo else Report()
    if decay and not dry_run:
        # A note with uncommitted edits waits: its text would be published with its archived original.
        edited = {repo.inner(path) for path in repo.status().dirty} if repo else set()
        with contextlib.closing(Index(workspace)) as index:
            change = run_decay(index, workspace.settings.preset, today, "nightly", leave=edited).change
        said.append(f"{change.title}.")
        if repo and change.edits:
            paths = [repo.prefix + edit.path for edit in change.edits]
            report = report.then(round_trip(repo, job._replace(choose=lambda _: paths), fetch=False))
    if repo:
        return " ".join([*said, str(report), *report.notices])
    change = plan_aggregate(workspace) if dry_run else aggregate(workspace, "nightly").change
    return " ".join(
        [*said, f"{change.title}." if change.edits else "Every L1 is up to date.", *change.notices]
    )


def _log(workspace: Workspace, now: dt.datetime, message: str) -> None:
    with contextlib.suppress(OSError, SquadmemError):
        with open(
            local.place(workspace, f"logs/nightly-{now.date()}.log"), "a", encoding="utf-8", errors="replace"
        ) as log:
            log.write(f"{now:%Y-%m-%d %H:%M} {one_line(message)}\n")
        for name in workspace.names(f"{LOCAL}/logs"):
            if name < f"nightly-{now.date() - dt.timedelta(LOG_DAYS)}":
                local.forget(workspace, f"logs/{name}")


def last_nightly(workspace: Workspace) -> str | None:
    """When the last run was, and how it went."""
    with contextlib.suppress(SquadmemError):
        for name in workspace.names(f"{LOCAL}/logs")[-1:]:
            return workspace.read(f"{LOCAL}/logs/{name}").text.strip().rpartition("\n")[2]
    return None
