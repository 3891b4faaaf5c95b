"""Taking in a remote's commits. The files move once, by `git merge --ff-only`, or not at all."""

import contextlib
import datetime as dt
import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from squadmem import l1
from squadmem.changes.apply import apply, locked
from squadmem.errors import SquadmemError, StaleError
from squadmem.model import Who
from squadmem.sync import objects, staging
from squadmem.sync.draft import Commit, drafting
from squadmem.sync.merge import Merge
from squadmem.sync.objects import Change
from squadmem.sync.repo import UNCHANGED, Repo
from squadmem.workspace import git


class Incoming(NamedTuple):
    tree: str
    is_merge: bool
    changes: dict[str, Change]
    notices: tuple[str, ...] = ()


def plan(repo: Repo, ours: Commit | None, theirs: Commit, today: dt.date) -> Incoming | None:
    """None if we have it all. Refuses what `git merge` would."""
    base = repo.merge_base(ours.name, theirs.name) if ours else None
    if base == theirs.name:
        return None
    if repo.is_on("merge.verifysignatures"):
        _refuse_unless_signed(repo, theirs)
    if not ours or not base or base == ours.name:
        return Incoming(theirs.tree, False, objects.changes(repo, ours and ours.tree, theirs.tree))
    key = "pull.ff" if repo.setting("pull.ff") else "merge.ff"
    if repo.setting(key) == "only":
        raise SquadmemError(
            f"Both sides have changes, and your git's {key} allows no merge. {UNCHANGED} "
            "To allow merges in this repository, run `git config pull.ff true`."
        )
    merge = Merge(repo, base, ours, theirs, today)
    tree = merge.tree()
    return Incoming(tree, True, objects.changes(repo, ours.tree, tree), tuple(merge.notices))


def _refuse_unless_signed(repo: Repo, tip: Commit) -> None:
    trust = repo.setting("gpg.mintrustlevel") or "marginal"
    if git.ask(repo.top, "-c", f"gpg.minTrustLevel={trust}", "verify-commit", tip.name) is None:
        raise SquadmemError(
            f"The remote's commit {tip.name[:12]} has no trusted signature, which your git's "
            f"merge.verifySignatures asks for. {UNCHANGED} See `git verify-commit {tip.name[:12]}`."
        )


def refuse_overwriting(repo: Repo, changes: dict[str, Change], uncommitted: Collection[str]) -> None:
    """Git refuses these too, but only once our commit is made. L1 is generated, so it gives way."""
    removed = {path.casefold() for path, change in changes.items() if not change.new}
    for path, change in changes.items():
        if repo.is_l1(path):
            continue
        if path in uncommitted:
            remedy = "Run `squadmem sync`" if repo.is_memory(path) else "Commit or stash it"
            raise SquadmemError(
                f"{path} has uncommitted changes, and the remote changed it too. {UNCHANGED} {remedy}."
            )
        place = repo.top / path
        if not change.old and (place.is_symlink() or place.is_file()) and path.casefold() not in removed:
            raise SquadmemError(
                f"The remote has a {path}, and would overwrite the one here, which is not in git. "
                f"{UNCHANGED} Rename yours, or its folder, then sync again."
            )


def _download(repo: Repo, changes: dict[str, Change], target: str) -> None:
    """What a checkout would fetch, with LFS or in a partial clone, while no close has to wait for it."""
    if any(key.endswith(".promisor") for key in repo.config):
        git.ask(repo.top, "diff-tree", "-r", "--shortstat", "HEAD", target)
    new = {path: change.new for path, change in changes.items() if change.new and change.new.is_file}
    for path in objects.filtered(repo, new):
        with git.output(repo.top, "cat-file", "--filters", f"--path={path}", new[path].blob):
            pass


def take(
    repo: Repo, ours: Commit | None, theirs: Commit, planned: Incoming, who: Who, message: str
) -> list[str]:
    """Gives notices. A hook may be slow, or run squadmem, so none runs under the lock."""
    _download(repo, planned.changes, planned.tree)
    if ours and planned.is_merge:
        with drafting(repo, ours) as draft:
            merged = draft.merge_commit(planned.tree, (ours, theirs), message)
            notices = _move_to(repo, merged, planned.changes, who)
            if repo.has_hook("pre-merge-commit"):
                with _as_an_unfinished_merge(repo, ours, theirs, merged, message):
                    draft.run_hook("pre-merge-commit")
    else:
        notices = _move_to(repo, theirs, planned.changes, who)
    try:
        repo.run_hook("post-merge", "0")
    except git.GitError as error:
        notices.append(f"The post-merge hook failed. {error}")
    return notices


@contextlib.contextmanager
def _as_an_unfinished_merge(
    repo: Repo, ours: Commit, theirs: Commit, merged: Commit, message: str
) -> Iterator[None]:
    """As git shows it to that hook: merged files, on our commit. A kill leaves it so, for `git commit`."""
    files = {repo.folder / "MERGE_HEAD": theirs.name, repo.folder / "MERGE_MSG": message}
    for file, text in files.items():
        file.write_bytes(f"{text}\n".encode())
    repo.git("update-ref", "HEAD", ours.name, merged.name)
    try:
        yield
    except git.GitError as error:
        with locked(repo.workspace):
            git.ask(repo.top, "update-index", "-q", "--refresh")
            if git.ask(repo.top, "read-tree", "-m", "-u", merged.tree, ours.tree) is None:
                raise SquadmemError(
                    "The pre-merge-commit hook refused the merge and changed files, so it is unfinished. "
                    f"Run `git add` on them and `git commit`, then sync again. {error}"
                ) from None
        repo.git("merge", "--quit")
        raise SquadmemError(f"The pre-merge-commit hook refused the merge. {error}") from None
    repo.git("update-ref", "-m", message, "HEAD", merged.name, ours.name)
    repo.git("merge", "--quit")


def _move_to(repo: Repo, target: Commit, changes: dict[str, Change], who: Who) -> list[str]:
    hooked = repo.has_hook("post-merge")
    no_hook = ("-c", f"core.hooksPath={os.devnull}", "-c", "hook.post-merge.enabled=false") if hooked else ()
    options = (
        "--ff-only",
        "--no-overwrite-ignore",
        "--no-autostash",
        "--no-squash",
        "--no-verify-signatures",
    )
    generated = [path for path in changes if repo.is_l1(path)]
    names = staging.times_of(repo, generated)
    with locked(repo.workspace):
        notices = _clear_l1(repo, generated, who)
        try:
            repo.git(*no_hook, "merge", "-q", *options, target.name)
        except git.GitError as error:
            apply(repo.workspace, staging.plan_l1(repo.workspace, names), who)
            failure = StaleError if "would be overwritten" in str(error) else SquadmemError
            raise failure(
                f"The remote's changes were not taken in, and nothing was pushed. {error}"
            ) from None
    return notices


def _clear_l1(repo: Repo, paths: list[str], who: Who) -> list[str]:
    """Take the L1 files that differ from the commit out of git's way, once any typed text has left them."""
    options = ("--porcelain", "-z", "-uall", "--ignored", "--no-renames")
    specs = [repo.pathspec(repo.inner(path)) for path in paths]
    dirty = (
        [line[3:] for line in repo.git("status", *options, "--", *specs).split("\0")[:-1]] if paths else []
    )
    if not dirty:
        return []
    change = apply(repo.workspace, staging.plan_l1(repo.workspace, staging.times_of(repo, dirty)), who).change
    repo.git("reset", "-q", "--", *specs)
    for path in dirty:
        if l1.is_generated(repo.workspace.read(repo.inner(path)).text):
            (repo.top / path).unlink(missing_ok=True)
    return list(change.notices)
