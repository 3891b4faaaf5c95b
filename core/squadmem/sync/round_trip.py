"""Commit, take in the remote's changes, and push.

Every commit and merge is first built in git's object store. The branch and the files move only once
all of that has worked, by fast-forward, so there is never a rebase to finish or a stash to find.
"""

import contextlib
import datetime as dt
import tempfile
from collections.abc import Callable, Collection
from typing import NamedTuple

from squadmem.changes import secrets
from squadmem.changes.apply import apply, commit, locked
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.decay.plan import fold_usage
from squadmem.errors import SquadmemError, UnreadableError
from squadmem.l1 import plan_aggregate
from squadmem.markdown.document import decode
from squadmem.sync.repo import Remote, Repo, Staging, Status, require_repo
from squadmem.sync.resolve import Merge
from squadmem.text import plural
from squadmem.workspace import git
from squadmem.workspace.root import Workspace

_ATTEMPTS = 5


class Job(NamedTuple):
    actor: str
    today: dt.date
    message: str
    choose: Callable[[Status], Collection[str]]  # Which uncommitted files to commit.
    unattended: bool = False  # L1 gets a commit of its own, and nothing but memory is published.
    allow_secrets: bool = False
    dry_run: bool = False


class Report(NamedTuple):
    committed: tuple[str, ...] = ()
    received: tuple[str, ...] = ()
    pushed: bool = False
    notices: tuple[str, ...] = ()

    def __str__(self) -> str:
        done = [
            f"{verb} {plural(len(paths), 'file')}"
            for verb, paths in (("committed", self.committed), ("received", self.received))
            if paths
        ]
        return (
            ", ".join([*done, *["pushed"] * self.pushed]) or "nothing to commit, receive or push"
        ).capitalize() + "."

    def then(self, other: "Report") -> "Report":
        return Report(
            tuple(dict.fromkeys(self.committed + other.committed)),
            tuple(dict.fromkeys(self.received + other.received)),
            self.pushed or other.pushed,
            tuple(dict.fromkeys(self.notices + other.notices)),
        )


def sync(
    workspace: Workspace,
    today: dt.date,
    actor: str = "script",
    allow_secrets: bool = False,
    dry_run: bool = False,
) -> Report:
    """Commit memory files only, merge the remote's branch by meaning, and push."""
    job = Job(
        actor,
        today,
        f"chore(memory): sync {today}",
        lambda status: status.uncommitted,
        False,
        allow_secrets,
        dry_run,
    )
    return exchange(require_repo(workspace), job, share_usage=not dry_run)


def _plan_usage(workspace: Workspace) -> ChangeSet:
    planner = Planner(workspace)
    fold_usage(planner)
    return planner.done("Share access counts", routine=True)


def exchange(repo: Repo, job: Job, share_usage: bool = False, fetch: bool = True) -> Report:
    repo.refuse_if_busy()
    remote, report = repo.remote(), Report()
    for attempt in range(1, _ATTEMPTS + 1):
        if remote and (fetch or attempt > 1):
            _fetch(repo, remote)
        if share_usage:
            commit(repo.workspace, lambda: _plan_usage(repo.workspace), job.actor)
        upstream = repo.resolve(remote.ref) if remote else None
        with locked(repo.workspace), tempfile.TemporaryDirectory() as scratch:
            target, step = _integrate(repo, job, upstream, scratch)
        report = report.then(step)
        if not remote:
            return report.then(Report(notices=("There is no remote, so nothing left this machine.",)))
        if not target or target == upstream:
            break
        if job.unattended and (others := _unpublished_others(repo, upstream, target)):
            held = (
                f"Not pushed: unpushed commits here also change {others[0]}. "
                "Push them yourself, or run `squadmem sync`."
            )
            return report.then(Report(notices=(held,)))
        try:
            if not job.dry_run:
                git.run(
                    repo.top,
                    "push",
                    "--porcelain",
                    "--no-follow-tags",
                    "-u",
                    remote.name,
                    f"HEAD:refs/heads/{remote.branch}",
                )
            return report._replace(pushed=True)
        except git.GitError as error:
            with contextlib.suppress(SquadmemError):
                _fetch(repo, remote)
            if attempt == _ATTEMPTS or repo.resolve(remote.ref) == upstream:  # Then no race was lost.
                raise SquadmemError(
                    f"Committed here, but not pushed; the next run tries again. {error}"
                ) from None
    return report


def _fetch(repo: Repo, remote: Remote) -> None:
    try:
        git.run(repo.top, "fetch", "-q", "--no-tags", "--no-recurse-submodules", remote.name)
    except git.GitError as error:
        raise SquadmemError(
            f"The remote {remote.name} cannot be reached, so nothing was changed. {error}"
        ) from None


def _unpublished_others(repo: Repo, upstream: str | None, target: str) -> list[str]:
    log = git.run(
        repo.top,
        "log",
        "-z",
        "--format=",
        "--name-only",
        "--no-renames",
        target,
        *([f"^{upstream}"] if upstream else []),
    )
    return [path for path in git.names(log) if not repo.is_memory(path)]


def _integrate(repo: Repo, job: Job, upstream: str | None, scratch: str) -> tuple[str | None, Report]:
    """Move the branch to a commit that holds our files, the upstream and a fresh L1."""
    head, status = repo.resolve("HEAD"), repo.status()
    dirty = {path for path in status.dirty if not repo.is_l1(path)}
    chosen = [path for path in job.choose(status) if path in dirty]
    staging = Staging(repo, scratch)
    staging.git("read-tree", head or "--empty")
    staging.git("update-index", "--add", "--remove", "-z", "--stdin", feed=git.joined(chosen))
    mine, made = head, None  # `made` is the parents and message of our newest commit.
    if chosen and repo.changed(head, staging.tree()):
        made = [head], job.message
        mine = repo.commit(staging.tree(), *made)
    shared = git.ask(repo.top, "merge-base", mine, upstream) if mine and upstream else None
    if mine and not job.allow_secrets:
        _refuse_secrets(repo, shared or head, mine)

    target, notices = mine, list[str]()
    if upstream and shared != upstream:
        staging = Staging(repo, scratch)
        if mine and shared != mine:
            merge = Merge(repo, staging, mine, upstream, job.today)
            merge.run()
            notices += merge.notices
            made = [mine, upstream], f"chore(memory): merge {job.today}"
            target = repo.commit(staging.tree(), *made)
        else:
            target, made = upstream, None
            staging.git("read-tree", upstream)
    received = repo.changed(mine, target) if target and target != mine else []
    before = staging.tree()
    staging.refresh_l1()
    refreshed = repo.changed(before, staging.tree())
    if refreshed:
        own = (
            [target],
            f"chore(state): aggregation cron noturno {job.today}" if job.unattended else job.message,
        )
        target = repo.commit(staging.tree(), *(own if job.unattended or not made else made))

    blocked = dirty.difference(chosen).intersection(received)
    if blocked:
        remedy = "Run `squadmem sync`" if all(map(repo.is_memory, blocked)) else "Commit or stash it"
        raise SquadmemError(
            f"{min(blocked)} has uncommitted changes, and the remote changed it too. "
            f"Nothing was changed. {remedy}."
        )
    notices += () if job.dry_run else _move(repo, job.actor, head, mine, target, chosen)
    return target, Report(
        (*(chosen if mine != head else ()), *refreshed), tuple(received), False, tuple(notices)
    )


def _refuse_secrets(repo: Repo, published: str | None, mine: str) -> None:
    for path in filter(repo.is_memory, repo.changed(published, mine)):
        with contextlib.suppress(UnreadableError):
            # The working file is the cheap first look; only a find is checked against the commits.
            if any(secrets.find(repo.workspace.read(repo.inner(path)).text)):
                new, old = (
                    {path: decode(repo.blob(commit, path), path).text} for commit in (mine, published)
                )
                secrets.refuse(new, old)


def _move(
    repo: Repo, actor: str, head: str | None, mine: str | None, target: str | None, chosen: list[str]
) -> tuple[str, ...]:
    """The caller holds the lock."""
    workspace = repo.workspace
    # Aggregating first puts any hand-written L1 in the history before git replaces it.
    notices = apply(workspace, plan_aggregate(workspace), actor).change.notices
    if not target or target == head:
        return notices
    index = repo.git_path("index")
    saved = index.read_bytes() if index.exists() else None
    l1 = [path for path in repo.changed(mine, target) if repo.is_l1(path)]
    try:
        # The index now says what the files hold, so git carries them to the target and keeps all else.
        git.run(
            repo.top, "update-index", "--add", "--remove", "-z", "--stdin", feed=git.joined([*chosen, *l1])
        )
        with tempfile.TemporaryDirectory() as scratch:
            current = Staging(repo, scratch)
            current.git("read-tree", mine or "--empty")
            current.git("update-index", "--add", "--remove", "-z", "--stdin", feed=git.joined(l1))
            with contextlib.suppress(git.GitError):
                git.run(repo.top, "update-index", "-q", "--refresh")
            git.run(repo.top, "read-tree", "-m", "-u", current.tree(), target)
    except git.GitError as error:
        if saved is None:
            index.unlink(missing_ok=True)
        else:
            index.write_bytes(saved)
        raise SquadmemError(f"Nothing was changed. {error}") from None
    git.run(repo.top, "update-ref", "-m", f"squadmem {actor}", "HEAD", target, head or "")
    return notices + apply(workspace, plan_aggregate(workspace), actor).change.notices
