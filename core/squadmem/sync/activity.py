"""What changed in memory, newest first: from our own history, and from git."""

import contextlib
import datetime as dt
from typing import NamedTuple

from squadmem.changes import history
from squadmem.errors import SquadmemError
from squadmem.sync.repo import Repo, find_repo
from squadmem.text import plural
from squadmem.workspace import git
from squadmem.workspace.root import Workspace

_MOST_COMMITS = 100
_SLACK_SECONDS = 2  # A record is dated before its files are written.
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color", "-U2")


class Event(NamedTuple):
    key: str  # A change's number, a commit, or "uncommitted" and a time.
    when: dt.datetime
    actor: str
    title: str
    number: int | None = None  # Set where undo applies.


def activity(workspace: Workspace) -> list[Event]:
    records = list(history.records(workspace))
    found = [
        Event(str(record.number), record.when, record.actor, record.title, record.number)
        for record in records
    ]
    with contextlib.suppress(SquadmemError):
        if repo := find_repo(workspace):
            found += _commits(repo) + _edits(repo, records)
    return sorted(found, key=lambda event: event.when, reverse=True)


def _commits(repo: Repo) -> list[Event]:
    log = git.ask(
        repo.top,
        "log",
        f"-{_MOST_COMMITS}",
        "--no-merges",
        "--no-show-signature",
        "--format=%H%x00%ct%x00%an%x00%s",
        "--",
        *repo.folders(),
    )
    rows = (line.split("\0") for line in (log or "").split("\n") if line.count("\0") == 3)
    return [
        Event(name, dt.datetime.fromtimestamp(int(when)).astimezone(), f"git: {author}", title)
        for name, when, author, title in rows
    ]


def _edited_by_others(repo: Repo, records: list[history.Record]) -> dict[str, float]:
    """Uncommitted files that an editor or an agent changed after squadmem last did, and when."""
    ours = {path: record.when.timestamp() for record in reversed(records) for path in record.paths}
    times = {}
    for path in repo.status().uncommitted:
        with contextlib.suppress(OSError):
            changed = (repo.top / path).stat().st_mtime
            by_others = changed > ours.get(repo.inner(path), 0) + _SLACK_SECONDS
            if by_others and not repo.is_l1(path) and path.lower().endswith(".md"):
                times[path] = changed
    return times


def _edits(repo: Repo, records: list[history.Record]) -> list[Event]:
    if not (times := _edited_by_others(repo, records)):
        return []
    latest = max(times.values())
    title = f"Uncommitted edits in {plural(len(times), 'file')}"
    return [Event(f"uncommitted {latest}", dt.datetime.fromtimestamp(latest).astimezone(), "editor", title)]


def diff(workspace: Workspace, event: Event) -> str:
    if event.number is not None:
        change = history.change_set(workspace, event.number)
        return change.diff()
    repo = find_repo(workspace)
    if not repo:
        return ""
    if event.key.startswith("uncommitted"):
        new = git.names(
            git.run(repo.top, "ls-files", "-z", "--others", "--exclude-standard", "--", *repo.folders())
        )
        edited = _edited_by_others(repo, list(history.records(workspace)))
        paths = [f":(top,literal){path}" for path in edited]
        changed = (paths and git.ask(repo.top, "diff", *_PLAIN_DIFF, "HEAD", "--", *paths[:200])) or ""
        return changed + "".join(f"\n--- /dev/null\n+++ b/{path}" for path in new if path in edited)
    return git.text(
        repo.top, "show", "--format=", "--no-show-signature", *_PLAIN_DIFF, event.key, "--", *repo.folders()
    )
