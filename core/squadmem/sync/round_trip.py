"""Commit, take in the remote's changes, and push.

Every commit and merge is first built in git's object store. The branch and the files move only once
all of that has worked, by fast-forward, so there is never a rebase to finish or a stash to find.
"""

import contextlib
import datetime as dt
import tempfile
from collections.abc import Callable, Collection
from typing import NamedTuple

from squadmem import usage
from squadmem.changes import secrets
from squadmem.changes.apply import apply, commit, locked
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import SquadmemError, UnreadableError
from squadmem.l1 import is_typed_into, plan_aggregate
from squadmem.markdown.document import decode
from squadmem.model import Who
from squadmem.sync.repo import Remote, Repo, Staging, Status, require_repo
from squadmem.sync.resolve import Merge
from squadmem.text import plural
from squadmem.workspace import git
from squadmem.workspace.layout import BY_HAND
from squadmem.workspace.root import Workspace

_ATTEMPTS = 5
_NO_REMOTE = "There is no remote, so nothing left this machine."
_HELD_BACK = "Not pushed:"


class Job(NamedTuple):
    who: Who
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

    @property
    def withheld(self) -> bool:
        """Whether the run had a reason not to push."""
        return any(notice.startswith((_NO_REMOTE, _HELD_BACK)) for notice in self.notices)

    def __str__(self) -> str:
        done = []
        if self.committed:
            done.append(f"committed {plural(len(self.committed), 'file')}")
        if self.received:
            done.append(f"received {plural(len(self.received), 'file')}")
        if self.pushed:
            done.append("pushed")
        said = ", ".join(done) or "nothing to commit, receive or push"
        return f"{said.capitalize()}."

    def then(self, other: "Report") -> "Report":
        return Report(
            tuple(dict.fromkeys(self.committed + other.committed)),
            tuple(dict.fromkeys(self.received + other.received)),
            self.pushed or other.pushed,
            tuple(dict.fromkeys(self.notices + other.notices)),
        )


class _Tip(NamedTuple):
    """A commit that the branch may move to. Only one that this run made has parents and a message here."""

    commit: str | None
    parents: tuple[str | None, ...] = ()
    message: str = ""


def sync(
    workspace: Workspace,
    today: dt.date,
    who: Who,
    allow_secrets: bool = False,
    dry_run: bool = False,
) -> Report:
    """Commit memory files only, merge the remote's branch by meaning, and push."""
    job = Job(
        who,
        today,
        f"chore(memory): sync {today}",
        lambda status: status.uncommitted,
        allow_secrets=allow_secrets,
        dry_run=dry_run,
    )
    return round_trip(require_repo(workspace), job, share_usage=not dry_run)


def _plan_usage(workspace: Workspace) -> ChangeSet:
    planner = Planner(workspace)
    usage.fold(planner)
    planner.routine = True
    return planner.done("Share access counts")


def round_trip(repo: Repo, job: Job, share_usage: bool = False, fetch: bool = True) -> Report:
    repo.refuse_if_busy()
    remote = repo.remote()
    report = Report()
    for attempt in range(1, _ATTEMPTS + 1):
        if remote and (fetch or attempt > 1):
            _fetch(repo, remote)
        if share_usage:
            commit(repo.workspace, lambda: _plan_usage(repo.workspace), job.who)
        upstream = repo.resolve(remote.ref) if remote else None
        with locked(repo.workspace), tempfile.TemporaryDirectory() as scratch:
            target, step = _integrate(repo, job, upstream, scratch)
        report = report.then(step)
        if not remote:
            return report.then(Report(notices=(_NO_REMOTE,)))
        if not target or target == upstream:
            break
        if reason := _reason_to_hold_back(repo, job, upstream, target):
            return report.then(Report(notices=(reason,)))
        if job.dry_run or _push(repo, remote, upstream, last_try=attempt == _ATTEMPTS):
            return report._replace(pushed=True)
    return report


def _fetch(repo: Repo, remote: Remote) -> None:
    try:
        git.run(repo.top, "fetch", "-q", "--no-tags", "--no-recurse-submodules", remote.name)
    except git.GitError as error:
        raise SquadmemError(
            f"The remote {remote.name} cannot be reached, so nothing was changed. {error}"
        ) from None


def _push(repo: Repo, remote: Remote, upstream: str | None, last_try: bool) -> bool:
    """False if someone else pushed first, so that another try may work."""
    refspec = f"HEAD:refs/heads/{remote.branch}"
    try:
        git.run(repo.top, "push", "--porcelain", "--no-follow-tags", "-u", remote.name, refspec)
    except git.GitError as error:
        with contextlib.suppress(SquadmemError):
            _fetch(repo, remote)
        if last_try or repo.resolve(remote.ref) == upstream:  # If it has not moved, no race was lost.
            raise SquadmemError(
                f"Committed here, but not pushed; the next run tries again. {error}"
            ) from None
        return False
    return True


def _reason_to_hold_back(repo: Repo, job: Job, upstream: str | None, target: str) -> str | None:
    """An unattended run publishes nothing but memory."""
    if not job.unattended:
        return None
    unpushed = [target, f"^{upstream}"] if upstream else [target]
    log = git.run(repo.top, "log", "-z", "--format=", "--name-only", "--no-renames", *unpushed)
    others = [path for path in git.names(log) if not repo.is_memory(path)]
    if not others:
        return None
    return (
        f"{_HELD_BACK} unpushed commits here also change {others[0]}. "
        "Push them yourself, or run `squadmem sync`."
    )


def _integrate(repo: Repo, job: Job, upstream: str | None, scratch: str) -> tuple[str | None, Report]:
    """Move the branch to a commit that holds our files, the upstream and a fresh L1."""
    head = repo.resolve("HEAD")
    # Text typed into an L1 first moves to a note, which can then be committed.
    notices = _aggregate(repo, job.who) if not job.dry_run and is_typed_into(repo.workspace) else ()
    chosen, left_out = _split_dirty(repo, job)
    staging = Staging(repo, scratch)
    tip = _commit_chosen(staging, job, head, chosen)
    mine = tip.commit
    shared = git.ask(repo.top, "merge-base", mine, upstream) if mine and upstream else None
    if mine and not job.allow_secrets:
        _refuse_secrets(repo, shared or head, mine)

    if upstream and shared != upstream:
        staging = Staging(repo, scratch)
        tip, merged = _take_in(staging, job, mine, upstream, shared)
        notices += merged
    received = repo.changed(mine, tip.commit) if tip.commit and tip.commit != mine else []
    before = staging.tree()
    notices += staging.refresh_l1()
    refreshed = repo.changed(before, staging.tree())
    target = _commit_l1(staging, job, tip) if refreshed else tip.commit

    _refuse_overwriting(repo, left_out.intersection(received))
    if not job.dry_run:
        notices += _move(repo, job.who, head, mine, target, chosen)
    committed = chosen if mine != head else []
    notices = tuple(dict.fromkeys(notices))
    return target, Report(committed=(*committed, *refreshed), received=tuple(received), notices=notices)


def _aggregate(repo: Repo, who: Who) -> tuple[str, ...]:
    """The caller holds the lock."""
    return apply(repo.workspace, plan_aggregate(repo.workspace), who).change.notices


def _split_dirty(repo: Repo, job: Job) -> tuple[list[str], set[str]]:
    """The uncommitted files that the job commits, and those it leaves. L1 is recomputed, so it is neither."""
    status = repo.status()
    dirty = {path for path in status.dirty if not repo.is_l1(path)}
    chosen = [path for path in job.choose(status) if path in dirty]
    return chosen, dirty.difference(chosen)


def _commit_staged(staging: Staging, parents: tuple[str | None, ...], message: str) -> _Tip:
    return _Tip(staging.repo.commit(staging.tree(), parents, message), parents, message)


def _commit_chosen(staging: Staging, job: Job, head: str | None, chosen: list[str]) -> _Tip:
    staging.start_from(head, chosen)
    if chosen and staging.repo.changed(head, staging.tree()):
        return _commit_staged(staging, (head,), job.message)
    return _Tip(head)


def _take_in(
    staging: Staging, job: Job, mine: str | None, upstream: str, shared: str | None
) -> tuple[_Tip, tuple[str, ...]]:
    """Fast-forward to the upstream, or else merge it. Gives the merge's notices too."""
    if not mine or mine == shared:
        staging.git("read-tree", upstream)
        return _Tip(upstream), ()
    merge = Merge(staging.repo, staging, mine, upstream, job.today)
    merge.run()
    tip = _commit_staged(staging, (mine, upstream), f"chore(memory): merge {job.today}")
    return tip, tuple(merge.notices)


def _commit_l1(staging: Staging, job: Job, tip: _Tip) -> str | None:
    """The commit that holds the fresh L1."""
    if job.unattended:
        fresh = _commit_staged(staging, (tip.commit,), f"chore(state): aggregation cron noturno {job.today}")
    elif tip.parents:  # No one has seen this run's commit yet, so it is made again with L1 in it.
        fresh = _commit_staged(staging, tip.parents, tip.message)
    else:
        fresh = _commit_staged(staging, (tip.commit,), job.message)
    return fresh.commit


def _refuse_overwriting(repo: Repo, blocked: set[str]) -> None:
    if blocked:
        remedy = "Run `squadmem sync`" if all(map(repo.is_memory, blocked)) else "Commit or stash it"
        raise SquadmemError(
            f"{min(blocked)} has uncommitted changes, and the remote changed it too. "
            f"Nothing was changed. {remedy}."
        )


def _refuse_secrets(repo: Repo, published: str | None, mine: str) -> None:
    for path in filter(repo.is_memory, repo.changed(published, mine)):
        with contextlib.suppress(UnreadableError):
            # The working file is the cheap first look; only a find is checked against the commits.
            if any(secrets.find(repo.workspace.read(repo.inner(path)).text)):
                new = decode(repo.blob(mine, path), path).text
                old = decode(repo.blob(published, path), path).text
                secrets.refuse({path: new}, {path: old})


def _move(
    repo: Repo, who: Who, head: str | None, mine: str | None, target: str | None, chosen: list[str]
) -> tuple[str, ...]:
    """The caller holds the lock."""
    notices = _aggregate(repo, who)  # It moves any hand-written text out of L1 before git replaces that.
    if not target or target == head:
        return notices
    index = repo.git_path("index")
    saved = index.read_bytes() if index.exists() else None
    l1 = [path for path in repo.changed(mine, target) if repo.is_l1(path) or BY_HAND in path]
    try:
        # The index now says what the files hold, so git carries them to the target and keeps all else.
        git.run(
            repo.top, "update-index", "--add", "--remove", "-z", "--stdin", feed=git.joined([*chosen, *l1])
        )
        with tempfile.TemporaryDirectory() as scratch:
            current = Staging(repo, scratch)
            current.start_from(mine, l1)
            with contextlib.suppress(git.GitError):
                git.run(repo.top, "update-index", "-q", "--refresh")
            git.run(repo.top, "read-tree", "-m", "-u", current.tree(), target)
    except git.GitError as error:
        if saved is None:
            index.unlink(missing_ok=True)
        else:
            index.write_bytes(saved)
        raise SquadmemError(f"Nothing was changed. {error}") from None
    git.run(repo.top, "update-ref", "-m", f"squadmem {who.actor}", "HEAD", target, head or "")
    return notices + _aggregate(repo, who)
