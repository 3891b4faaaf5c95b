"""What a sync commits: the chosen memory, and each L1 as the committed files alone make it."""

import os
from collections.abc import Collection, Iterable

from squadmem import l1
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.ids import Ids
from squadmem.l1_checked import CheckedTimes
from squadmem.sync import objects
from squadmem.sync.draft import Commit, Draft
from squadmem.sync.repo import Repo, Status
from squadmem.workspace import git
from squadmem.workspace.layout import time_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace, repository_at
from squadmem.workspace.tree import times
from squadmem.workspace.walk import Walk


def stale_times(workspace: Workspace) -> set[str]:
    """The Times whose L1 lacks something. Only those that have changed are read."""
    ids = Ids(Reader(workspace))
    checked, right, stale = CheckedTimes(ids), list[str](), set[str]()
    for members in times(checked.squads):
        name = members[0].name
        if name not in checked:
            if l1.of(ids, members).is_saved(ids.reader):
                right.append(name)
            else:
                stale.add(name)
            ids.reader.release()
    checked.add(right)
    return stale


def times_of(repo: Repo, paths: Iterable[str]) -> set[str]:
    inner = (repo.inner(path).split("/") for path in paths)
    return {parts[1] for parts in inner if len(parts) > 2 and parts[0] == "times" and parts[1]}


def plan_l1(workspace: Workspace, names: Collection[str]) -> ChangeSet:
    planner = Planner(workspace)
    return planner.done(l1.recompute(planner, Ids(planner.reader), sorted(names)) if names else "")


def stage_l1(repo: Repo, draft: Draft, parent: Commit | None, names: Collection[str], left: set[str]) -> None:
    """`left` are the files that the commit will not have as they are on disk. Their text must stay out."""
    folders = [f"times/{name}" for name in names]
    flagged = draft.git("ls-files", "-v", "-z", "--", *map(repo.pathspec, folders)).split("\0")[:-1]
    unseen = {line[2:] for line in flagged if line[0] != "H"}  # Sparse, or assumed to be unchanged.
    planner = _as_committed(repo, parent, left | unseen)
    l1.refresh(planner, Ids(planner.reader), sorted(names))

    files = {repo.prefix + path: planner.read_bytes(path) for path in planner.seen()}
    differing = {repo.prefix + path for path in planner.changed()}
    untracked = files.keys() - {line[2:] for line in flagged}
    private = unseen | git.ignored(repo.top, untracked)
    for path, text in files.items():
        if text is None or path in private or (path in untracked and _is_in_another_repository(repo, path)):
            continue
        if path in differing:
            draft.put({path: objects.store(repo, path, text)})
        else:
            draft.add([path])


def _as_committed(repo: Repo, commit: Commit | None, paths: set[str]) -> Planner:
    """One that reads these of the Squads' files as the commit has them."""
    planner = Planner(repo.workspace)
    if paths := {path for path in paths if time_of(repo.inner(path)) and not repo.is_l1(path)}:
        held = objects.listing(repo, commit.tree, "times") if commit else {}
        data = objects.read(repo, [(path, held[path]) for path in paths & held.keys()])
        for path in paths:
            planner.reader.plan(repo.inner(path), data[held[path]] if path in held else None)
    return planner


def _is_in_another_repository(repo: Repo, path: str) -> bool:
    return repository_at(os.path.dirname(repo.top / path)) != repository_at(str(repo.top))


def left_behind(repo: Repo, status: Status) -> list[str]:
    """Notices of the memory that no sync carries. Plans are private by design."""
    ignored = [path for path in status.ignored if _holds_memory(repo, path)]
    nested = [
        path
        for path in status.dirty
        if os.path.lexists(repo.top / path / ".git") and _holds_memory(repo, path)
    ]
    notices = [
        f"{path} is a git repository of its own, so its memory is not synced. Commit and push it there."
        for path in nested
    ]
    if ignored:
        more = f" and {len(ignored) - 3:,} more" if len(ignored) > 3 else ""
        notices.append(f"Not synced, since git ignores it: {', '.join(ignored[:3])}{more}.")
    return notices


def _holds_memory(repo: Repo, path: str) -> bool:
    if repo.prefix.startswith(path):
        return True
    inner = repo.inner(path).rstrip("/")
    if not inner or inner.startswith(".") or "/." in inner or "node_modules" in inner:
        return False
    if repo.is_memory(path):
        return not repo.is_l1(path)
    could_hold_some = repo.is_memory(f"{repo.prefix}{inner}/time/memory/note.md")
    below = Walk(repo.workspace).below(inner) if could_hold_some else ()
    return any(
        repo.is_memory(f"{repo.prefix}{folder}/{file.name}") for folder, files in below for file in files
    )
