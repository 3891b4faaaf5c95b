"""Where `git pull` and `git push` would go from this branch, and whether the histories there fit ours."""

import contextlib
import re
import zlib
from typing import NamedTuple

from squadmem.errors import SquadmemError, StaleError
from squadmem.sync.draft import Commit, commit_at
from squadmem.sync.repo import UNCHANGED, Repo
from squadmem.workspace import git, local

FETCH_SECONDS = 60
_SEEN = "remotes.json"  # For each remote branch, the last of its commits that we know we took in.


class Branch(NamedTuple):
    """A branch on a remote."""

    remote: str  # A name, or an address.
    ref: str
    tracking: str  # Where its tip is kept here.

    def __str__(self) -> str:
        name = self.ref.removeprefix("refs/heads/")
        return f"{self.remote}/{name}" if self.tracking.startswith("refs/remotes/") else name


class Route(NamedTuple):
    branch: str
    upstream: Branch | None
    destination: Branch

    @property
    def sources(self) -> list[Branch]:
        """With a fork they are two, since another machine may have pushed there."""
        return list(dict.fromkeys(filter(None, (self.upstream, self.destination))))


def _branch(remotes: set[str], remote: str, ref: str) -> Branch:
    ref = ref if ref.startswith("refs/") else f"refs/heads/{ref}"
    home = f"refs/remotes/{remote}" if remote in remotes else f"refs/squadmem/{zlib.crc32(remote.encode()):x}"
    return Branch(remote, ref, f"{home}/{ref.removeprefix('refs/heads/')}")


def find_route(repo: Repo, branch: str) -> Route | None:
    """None if there is no remote. It is git's rule, except that a branch with no upstream gets one."""
    remotes = {named[1] for key in repo.config if (named := re.fullmatch(r"remote\.(.*)\.url", key))}
    pulls_from, merges = (repo.setting(f"branch.{branch}.{key}") for key in ("remote", "merge"))
    upstream = _branch(remotes, pulls_from, merges) if pulls_from and merges else None
    remote = repo.setting(f"branch.{branch}.pushremote") or repo.setting("remote.pushdefault") or pulls_from
    if not remotes and remote in ("", "."):
        return None
    if not remote and ("origin" in remotes or len(remotes) == 1):
        remote = "origin" if "origin" in remotes else min(remotes)
    ref = _pushed_ref(repo, branch, remote, upstream) if remote not in ("", ".") else None
    if not ref:
        raise SquadmemError(
            f"`git push` would not send {branch} anywhere: see its upstream and `push.default`. {UNCHANGED} "
            f"Run `git push -u {remote.strip('.') or 'REMOTE'} {branch}` to give it a branch of its own."
        )
    return Route(branch, upstream, _branch(remotes, remote, ref))


def _pushed_ref(repo: Repo, branch: str, remote: str, upstream: Branch | None) -> str | None:
    ours = f"refs/heads/{branch}"
    if refspecs := repo.config.get(f"remote.{remote}.push"):
        return next(filter(None, (_mapped(refspec, ours) for refspec in refspecs)), None)
    mode = repo.setting("push.default") or "simple"
    central = upstream if upstream and upstream.remote == remote else None
    if mode in ("upstream", "tracking") and upstream:
        return central.ref if central else None
    # A branch cut from main tracks main, and must not land there by accident.
    return None if mode == "nothing" or (mode == "simple" and central and central.ref != ours) else ours


def _mapped(refspec: str, ours: str) -> str | None:
    source, _, target = refspec.removeprefix("+").partition(":")
    start, star, end = source.partition("*")
    if star and ours.startswith(start) and ours.endswith(end):
        return (target or source).replace("*", ours.removeprefix(start).removesuffix(end))
    is_ours = refspec in (":", "+:") or source in ("HEAD", "@", ours, ours.removeprefix("refs/heads/"))
    return (target or ours) if is_ours else None


def fetch(repo: Repo, source: Branch) -> Commit | None:
    """Its tip, or None if the remote has no such branch."""
    options = ("-q", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head")
    refspec = f"+{source.ref}:{source.tracking}"
    try:
        git.run(repo.top, "fetch", *options, "--", source.remote, refspec, seconds=FETCH_SECONDS)
    except git.GitError as error:
        if "couldn't find remote ref" in str(error):
            return None
        raise SquadmemError(
            f"The remote of {source} cannot be reached, so nothing was changed. {error}"
        ) from None
    return commit_at(repo, source.tracking)


def push(repo: Repo, route: Route, fetched: Commit | None) -> None:
    """Raises StaleError if someone else pushed first, so that another try may work."""
    target = route.destination
    options = ["-q", "--no-follow-tags", *([] if route.upstream else ["-u"])]
    try:
        repo.git("push", *options, "--", target.remote, f"refs/heads/{route.branch}:{target.ref}")
    except git.GitError as error:
        failure = SquadmemError
        with contextlib.suppress(SquadmemError):
            if fetch(repo, target) != fetched:
                failure = StaleError
        raise failure(f"Committed here, but not pushed; the next run tries again. {error}") from None


def remember(repo: Repo, source: Branch, commit: str) -> None:
    seen = local.load(repo.workspace, _SEEN)
    if seen.get(source.tracking) != commit:
        local.try_to_save(repo.workspace, _SEEN, seen | {source.tracking: commit})


def refuse_unless_it_fits(repo: Repo, head: Commit, source: Branch, tip: Commit | None) -> None:
    base = repo.merge_base(head.name, tip.name) if tip else None
    if base == head.name:
        return
    if tip and not base and repo.git("rev-parse", "--is-shallow-repository") == "true":
        raise SquadmemError(
            f"This shallow clone lacks the commit at which it parted from {source}, so a merge would bring "
            f"deleted text back. {UNCHANGED} Run `git fetch --unshallow`, then sync again."
        )
    if dropped := _dropped(repo, head, source, tip):
        remember(repo, source, dropped)  # Git forgets after 30 days.
        if not tip:
            raise SquadmemError(
                f"{source} is gone from the remote, and a push would put it back. {UNCHANGED} "
                "Switch to another branch, or if it should be there, `git push` it yourself."
            )
        raise SquadmemError(
            f"The history of {source} was rewritten, and a sync would put back what was taken out. "
            f"{UNCHANGED} To keep only your own work, run "
            f"`git rebase --autostash --onto {source.tracking} {dropped[:12]}` and resolve any conflict. "
            "Then look for the removed text in your journals, where a close keeps what it replaces."
        )
    if tip and not base:
        raise SquadmemError(
            f"This branch and {source} have unrelated histories. {UNCHANGED} Check `git remote -v`. "
            "If they do belong together, run `git pull --no-rebase --allow-unrelated-histories`."
        )


def _dropped(repo: Repo, head: Commit, source: Branch, tip: Commit | None) -> str | None:
    """The newest of our commits that the remote's branch once held, and holds no longer."""
    ours = [head.name, *([f"^{tip.name}"] if tip else [])]
    unpushed = repo.git("rev-list", "--topo-order", *ours).split()
    logged = (git.ask(repo.top, "rev-list", "--walk-reflogs", source.tracking, "--") or "").split()
    # A clone logs no tip, so the first is known only as what the oldest line replaced.
    oldest = git.ask(repo.top, "rev-parse", "-q", "--verify", f"{source.tracking}@{{1980-01-01}}")
    seen = local.load(repo.workspace, _SEEN).get(source.tracking)
    tips = [name for name in (*logged, oldest, seen, source.tracking) if isinstance(name, str)]
    feed = "".join(f"^{name}\n" for name in tips).encode()
    never_there = set(repo.git("rev-list", "--ignore-missing", "--stdin", *ours, feed=feed).split())
    return next((commit for commit in unpushed if commit not in never_there), None)
