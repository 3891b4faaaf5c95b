"""Fetch, commit, merge and push, each by git's own command.

The commit and the merge are rehearsed first, on no branch, so that a refusal finds nothing to take back.
A dry run is the rehearsal alone. The workspace's lock is held only while files are read or replaced.
"""

import contextlib
import datetime as dt
import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, NamedTuple

from squadmem import usage
from squadmem.changes.apply import apply, locked, one_at_a_time
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import SquadmemError, StaleError
from squadmem.model import Who
from squadmem.sync import outgoing, pulled, remote, staging
from squadmem.sync.draft import Commit, Draft, commit_at, drafting, rehearsal
from squadmem.sync.remote import Branch, Route
from squadmem.sync.repo import INSIDE_SYNC, UNCHANGED, Repo, Status
from squadmem.text import plural
from squadmem.workspace import git

if TYPE_CHECKING:
    from squadmem.sync.incoming import Incoming

_ATTEMPTS = 5
_NO_REMOTE = "There is no remote, so nothing left this machine."
_HELD_BACK = "Not pushed:"


class Job(NamedTuple):
    who: Who
    today: dt.date
    message: str
    only: Collection[str] | None = None  # An unattended run commits these, and publishes nothing but memory.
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
            tuple(dict.fromkeys((*self.committed, *other.committed))),
            tuple(dict.fromkeys((*self.received, *other.received))),
            self.pushed or other.pushed,
            tuple(dict.fromkeys((*self.notices, *other.notices))),
        )


def round_trip(repo: Repo, job: Job) -> Report:
    if os.environ.get(INSIDE_SYNC) == str(repo.top):
        return Report(notices=("A sync is running this hook, so no other was started.",))
    with one_at_a_time(repo.workspace, "sync-lock"):
        trip = _Trip(repo, job, remote.find_route(repo, repo.idle_branch()))
        for _ in range(_ATTEMPTS - 1):
            with contextlib.suppress(StaleError):  # A close, a commit or another clone's push came between.
                return trip.run()
        return trip.run()


class _Trip:
    def __init__(self, repo: Repo, job: Job, route: Route | None) -> None:
        self._repo, self._job, self._route = repo, job, route
        self._report = Report()
        self._head: Commit | None = None  # In a dry run, what it would be.
        self._tips: dict[Branch, Commit | None] = {}
        self._left: set[str] = set()  # The files that are not on disk as they are in that commit.
        self._checked: list[str] = []  # Commits that are known to hold no new credential.
        self._planned: dict[tuple[str | None, str], Incoming | None] = {}

    def run(self) -> Report:
        repo, job = self._repo, self._job
        self._tips = {one: remote.fetch(repo, one) for one in (self._route.sources if self._route else ())}
        self._head = commit_at(repo, "HEAD")
        for source, tip in self._tips.items():
            if self._head:
                remote.refuse_unless_it_fits(repo, self._head, source, tip)
            elif tip:  # As with `git pull` before a first commit, our files join the remote's history.
                self._take_in(tip)
        if job.only is None or job.only:
            self._commit(job.message, job.only)
        elif any(tip != self._head for tip in self._tips.values()):
            self._left = set(self._status().dirty)
        committed = self._head
        for tip in filter(None, self._tips.values()):
            self._take_in(tip)
        mended = self._finish_pulls()
        if job.only is not None:
            self._commit(f"chore(state): aggregation cron noturno {job.today}", mended)
        elif mended or self._head != committed:
            self._commit(job.message, mended)
        if self._route:
            self._push(self._route)
        else:
            self._note(notices=(_NO_REMOTE,))
        return self._report

    def _finish_pulls(self) -> set[str]:
        """Gives the paths that it changed."""
        if self._job.dry_run:
            return set()
        change = pulled.finish(self._repo)
        self._note(notices=change.notices)
        return {self._repo.prefix + edit.path for edit in change.edits}

    def _note(self, **what: Any) -> None:
        self._report = self._report.then(Report(**what))

    def _status(self) -> Status:
        status = self._repo.status(refresh=not self._job.dry_run)
        if status.conflicts:
            raise SquadmemError(f"git has unresolved conflicts here. Resolve them first. {UNCHANGED}")
        self._note(notices=staging.left_behind(self._repo, status))
        return status

    def _commit(self, message: str, only: Collection[str] | None) -> None:
        repo = self._repo
        with contextlib.ExitStack() as stack:
            with locked(repo.workspace):
                with ThreadPoolExecutor(1) as meanwhile:  # Git and we each look at every file.
                    asked = meanwhile.submit(self._status)
                    stale = staging.stale_times(repo.workspace)
                draft = stack.enter_context(drafting(repo, self._head))
                self._stage(draft, asked.result(), stale, only)
                if draft.is_empty:
                    return
                tree, changed = draft.tree(from_parent=self._job.dry_run)
            if not changed:
                if not self._job.dry_run:
                    draft.tell_the_index()
                return
            rehearsed = rehearsal(repo, tree, self._head)
            self._refuse_credentials(rehearsed, pending=True)
            for tip in filter(None, self._tips.values()):
                self._incoming(rehearsed, tip)
            self._head = rehearsed if self._job.dry_run else draft.commit(message, rehearsed)
            if self._head.tree == tree and not repo.has_hook("post-commit"):
                self._checked.append(self._head.name)
            self._note(committed=changed)

    def _stage(self, draft: Draft, status: Status, stale: set[str], only: Collection[str] | None) -> None:
        """The caller holds the lock."""
        repo, workspace = self._repo, self._repo.workspace
        names = stale | staging.times_of(repo, [*status.dirty, *status.ignored, *self._left])
        chosen = {path for path in status.uncommitted if only is None or path in only}
        for change in (self._plan_usage(only), staging.plan_l1(workspace, names)):
            self._note(notices=change.notices)
            if not self._job.dry_run:
                apply(workspace, change, self._job.who)
                # Text that was typed into an L1 is now in a note, which is committed if that text was.
                made = (e for e in change.edits if only is None or repo.prefix + e.like not in status.dirty)
                paths = {repo.prefix + edit.path for edit in made if not repo.is_l1(repo.prefix + edit.path)}
                chosen |= paths - git.ignored(repo.top, paths)
        chosen = {path for path in chosen if not (repo.is_l1(path) and os.path.lexists(repo.top / path))}
        draft.add(sorted(chosen))
        self._left = set(status.dirty) - chosen | (self._left if self._job.dry_run else set())
        if names:
            staging.stage_l1(repo, draft, self._head, names, self._left)

    def _plan_usage(self, only: Collection[str] | None) -> ChangeSet:
        planner = Planner(self._repo.workspace)
        planner.routine = True
        if only is None:
            usage.fold(planner, recheck=True)
        return planner.done("Share access counts")

    def _incoming(self, ours: Commit | None, tip: Commit) -> "Incoming | None":
        """Rehearsed or real, commits with the same files merge alike, so that is worked out once."""
        if tip in (ours, self._head):
            return None
        from squadmem.sync import incoming

        key = (ours and ours.tree, tip.name)
        if key not in self._planned:
            self._planned[key] = incoming.plan(self._repo, ours, tip, self._job.today)
        if planned := self._planned[key]:
            incoming.refuse_overwriting(self._repo, planned.changes, self._left)
        return planned

    def _take_in(self, tip: Commit) -> None:
        repo, job, head = self._repo, self._job, self._head
        if not (planned := self._incoming(head, tip)):
            return
        from squadmem.sync import incoming

        if job.dry_run:
            self._head = rehearsal(repo, planned.tree, head, tip) if planned.is_merge else tip
            self._left |= planned.changes.keys()
        else:
            message = f"chore(memory): merge {job.today}"
            self._note(notices=incoming.take(repo, head, tip, planned, job.who, message))
            self._head = commit_at(repo, "HEAD")
        self._planned.clear()
        self._note(received=planned.changes, notices=planned.notices)

    def _unpushed(self, head: Commit) -> list[str]:
        """As arguments for `git rev-list`. With no remote, only a commit that is yet to be made counts."""
        if not self._route:
            return [head.name, "--not", *([self._head.name] if self._head else [])]
        destination = self._route.destination
        tip = self._tips[destination]
        # The remote's other branches count only for a new one, since what we know of them may be stale.
        return [head.name, "--not", tip.name if tip else f"--remotes={destination.remote}"]

    def _refuse_credentials(self, head: Commit, pending: bool = False) -> None:
        if not self._job.allow_secrets and head.name not in self._checked:
            published = self._tips[self._route.destination] if self._route else self._head
            revisions = [*self._unpushed(head), *self._checked]
            outgoing.refuse_credentials(
                self._repo, revisions, published and published.name, head.name if pending else ""
            )

    def _push(self, route: Route) -> None:
        repo, destination = self._repo, route.destination
        head = self._head if self._job.dry_run else commit_at(repo, "HEAD")
        tip = self._tips[destination]
        if head and head != tip:
            unattended = self._job.only is not None
            if unattended and (path := outgoing.first_that_is_not_memory(repo, self._unpushed(head))):
                remedy = "Push them yourself, or run `squadmem sync`."
                self._note(notices=[f"{_HELD_BACK} unpushed commits here also change {path}. {remedy}"])
                return
            self._refuse_credentials(head)
            if not self._job.dry_run:
                remote.push(repo, route, tip)
            self._note(pushed=True)
        if head and not self._job.dry_run:
            remote.remember(repo, destination, head.name)
