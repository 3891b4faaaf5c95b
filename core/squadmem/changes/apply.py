"""Applying a change set: under one lock, all or nothing, even across a crash.

1. Its record, with every file's bytes before and after, reaches the disk as `pending`.
2. Each new file is staged beside its place, then all are renamed into place.
3. The record moves into the history.

While `pending` exists the change is not done, and whoever next takes the lock rolls it back.
"""

import contextlib
import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from squadmem.changes import history
from squadmem.changes.changeset import ChangeSet, Edit
from squadmem.errors import SquadmemError, StaleError, UnreadableError, explain
from squadmem.model import OnProgress, Who
from squadmem.workspace import local
from squadmem.workspace.layout import KNOWLEDGE
from squadmem.workspace.root import LOCAL, Workspace

LOCK_SECONDS = 60


class Applied(NamedTuple):
    change: ChangeSet
    number: int | None  # Its place in the history, if it is listed there.

    def summary(self, most: int = 8) -> str:
        """What was written, in a few lines."""
        edits = self.change.edits
        if not edits:
            return "\n".join(["Nothing to change: it is already so.", *self.change.notices])
        files = [f"  {'removed' if edit.after is None else 'wrote'} {edit.path}" for edit in edits[:most]]
        if len(edits) > most:
            files.append(f"  and {len(edits) - most:,} more")
        return "\n".join([self.change.title, *files, *self.change.notices])


def one_at_a_time(workspace: Workspace, name: str) -> contextlib.AbstractContextManager[object]:
    """Hold one of the workspace's locks. The system frees it when its process dies."""
    import filelock

    try:
        return filelock.FileLock(local.place(workspace, name)).acquire(LOCK_SECONDS, 0.005)
    except filelock.Timeout:
        raise SquadmemError(
            f"Another squadmem has been writing for {LOCK_SECONDS} seconds. Try again."
        ) from None
    except OSError as error:
        raise SquadmemError(
            f"The workspace cannot be written to, so nothing changed. {explain(error)}"
        ) from None


@contextlib.contextmanager
def locked(workspace: Workspace) -> Iterator[None]:
    """Hold the lock of every write, with whatever a crash left half done rolled back."""
    with one_at_a_time(workspace, "lock"):
        _roll_back(workspace)
        yield


def commit(
    workspace: Workspace,
    plan: Callable[[], ChangeSet],
    who: Who,
    allow_secrets: bool = False,
    progress: OnProgress | None = None,
) -> Applied:
    """Plan and apply under the lock. If an editor saves in between, plan again."""
    with locked(workspace):
        for _ in range(4):
            with contextlib.suppress(StaleError):
                return apply(workspace, plan(), who, allow_secrets, progress)
        return apply(workspace, plan(), who, allow_secrets, progress)


def apply(
    workspace: Workspace,
    change: ChangeSet,
    who: Who,
    allow_secrets: bool = False,
    progress: OnProgress | None = None,
) -> Applied:
    """The caller holds the lock."""
    number = None
    if change.edits:
        if not allow_secrets:
            change.refuse_secrets()
        number = _record_and_write(workspace, change, who, progress)
        if not change.routine:
            local.forget_cues(workspace)
    for name, value in change.remembered.items():
        local.save(workspace, name, value)
    return Applied(change, number)


def _record_and_write(
    workspace: Workspace, change: ChangeSet, who: Who, progress: OnProgress | None
) -> int | None:
    pending, number = local.place(workspace, "pending"), None
    try:
        local.write_new(pending + ".tmp", history.encode(change, who), 0o600)
        os.replace(pending + ".tmp", pending)
        _write(workspace, change.edits, "new", progress)
        if change.routine:
            os.unlink(pending)
        else:
            number = history.file_away(workspace, pending)
    except BaseException as error:
        _roll_back(workspace)
        if isinstance(error, OSError):
            raise SquadmemError(f"Nothing was changed. {explain(error)} Fix that and try again.") from None
        raise
    with contextlib.suppress(OSError):
        history.prune(workspace)
    return number


def write_unrecorded(workspace: Workspace, edits: Sequence[Edit]) -> None:
    """For files that no history keeps. Each is replaced whole, and none before all of them are staged."""
    try:
        _write(workspace, edits, "new")
    finally:
        for edit in edits:
            with contextlib.suppress(OSError):
                os.unlink(_staged(workspace.locate(edit.path), "new"))


def _staged(real: str, way: str) -> str:
    folder, name = os.path.split(real)
    return os.path.join(folder, f".squadmem-{hashlib.sha256(os.fsencode(name)).hexdigest()[:16]}.{way}")


def _write(workspace: Workspace, edits: Sequence[Edit], way: str, progress: OnProgress | None = None) -> None:
    places = [workspace.locate(edit.path) for edit in edits]
    stage = partial(_stage, workspace, way)
    with contextlib.ExitStack() as stack:
        staging: Iterator[None] = map(stage, edits, places)
        if len(edits) > 16:  # Waiting for the disk is most of the time, and waits can overlap.
            from concurrent.futures import ThreadPoolExecutor

            staging = stack.enter_context(ThreadPoolExecutor(8)).map(stage, edits, places)
        for done, _ in enumerate(staging, 1):
            if progress:
                progress(done, len(edits))

    # New files come first, so that no moment shows a shortened note without its original.
    for edit, real in sorted(zip(edits, places, strict=True), key=lambda pair: pair[0].before is not None):
        local.once_free(partial(_put_in_place, workspace, way, edit, real))


def _stage(workspace: Workspace, way: str, edit: Edit, real: str) -> None:
    model = real
    if edit.before is None:
        model = workspace.locate(edit.like) if edit.like else ""
    mode = stat.S_IMODE(os.stat(model).st_mode) if os.path.exists(model) else None
    if edit.before is not None and mode is not None and not mode & 0o222:
        raise SquadmemError(f"Nothing was changed: {edit.path} is read-only. Make it writable and try again.")
    if mode is not None and not mode & 0o222:
        mode |= stat.S_IWUSR  # Windows would not let a read-only copy be removed again.
    if edit.after is not None:
        try:
            os.makedirs(os.path.dirname(real), exist_ok=True)
            local.write_new(_staged(real, way), edit.after, mode)
        except OSError as error:
            raise OSError(error.errno, error.strerror, edit.path) from None


def _put_in_place(workspace: Workspace, way: str, edit: Edit, real: str) -> None:
    if workspace.read_bytes(edit.path) != edit.before:
        raise StaleError(
            f"{edit.path} changed while squadmem was writing, so nothing was changed. Try again."
        )
    try:
        if edit.after is None:
            # Removing a link's target would take the file from whoever else uses it.
            link = os.path.join(workspace.root, edit.path)
            os.unlink(link if os.path.islink(link) else real)
            _remove_empty(workspace, real)
        else:
            os.replace(_staged(real, way), real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, edit.path) from None


def _remove_empty(workspace: Workspace, real: str) -> None:
    """A folder left empty goes: an empty `memory/` would still make a Squad."""
    folder = os.path.dirname(real)
    with contextlib.suppress(OSError):
        while folder not in (
            str(workspace.root),
            str(workspace.root / "times"),
            str(workspace.root / KNOWLEDGE),
        ):
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def _roll_back(workspace: Workspace) -> None:
    local.forget(workspace, "pending.tmp")
    if not workspace.exists(f"{LOCAL}/pending"):
        return
    edits = [edit for edit in history.read(workspace, "pending").edits if workspace.allows(edit.path)]
    inverse, whole = _inverse(workspace, edits)
    # A file edited since stays, and may refer to the files that came with it, so those stay too.
    _write(workspace, [edit for edit in inverse if whole or edit.after is not None], "old")
    for edit in edits:
        if edit.before is None:
            _remove_empty(workspace, workspace.locate(edit.path))
    if whole:
        local.forget(workspace, "pending")
    else:
        history.file_away(workspace, local.place(workspace, "pending"), keep=True)


def _inverse(workspace: Workspace, edits: list[Edit]) -> tuple[list[Edit], bool]:
    """The edits that take back what was written, and whether they take back all of it. Staged files go."""
    from squadmem.changes.revert import ChangedSinceError, reverted

    inverse, whole = [], True
    for edit in edits:
        real = workspace.locate(edit.path)
        unwritten = os.path.lexists(_staged(real, "new"))
        try:
            current = workspace.read_bytes(edit.path)
            before = current if unwritten else reverted(edit, current)[0]
            if before != current:
                inverse.append(Edit(edit.path, current, before))
        except (ChangedSinceError, UnreadableError):
            whole = False
        for way in ("new", "old"):  # "old" is left by a crash during this very rollback.
            if os.path.lexists(_staged(real, way)):
                os.unlink(_staged(real, way))
    return inverse, whole
