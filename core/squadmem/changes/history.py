"""The records of applied change sets: what undo and recovery work from.

A record is one line of JSON, then each file's bytes before and after. The bytes after are stored
without the start and the end that they share with the bytes before.
"""

import datetime as dt
import json
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from squadmem.changes.changeset import ChangeSet, Edit
from squadmem.errors import SquadmemError
from squadmem.model import Who
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, Workspace

FORMAT = 1
MOST_RECORDS = 200
MOST_BYTES = 64 * 1024 * 1024
_NAME = re.compile(r"(\d{1,15})(\.keep)?")
_DAMAGED = (ValueError, KeyError, TypeError, RecursionError, OSError)


class Record(NamedTuple):
    number: int
    when: dt.datetime
    title: str
    actor: str
    paths: tuple[str, ...]
    kept: bool
    session: str
    undoes: int | None


def _shared(a: bytes, b: bytes) -> int:
    """How many bytes two strings start with in common."""
    low, high = 0, min(len(a), len(b))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if a[low:middle] == b[low:middle] else (low, middle - 1)
    return low


def encode(change: ChangeSet, who: Who) -> bytes:
    files, blobs = [], []
    for edit in change.edits:
        before, after = edit.before or b"", edit.after or b""
        start = _shared(before, after)
        end = _shared(before[start:][::-1], after[start:][::-1])
        middle = after[start : len(after) - end]
        sizes = (None if edit.before is None else len(before), None if edit.after is None else len(middle))
        files.append([edit.path, *sizes, start, end, edit.like])
        blobs += [before, middle]
    when = dt.datetime.now().astimezone().isoformat()
    head = {
        "format": FORMAT,
        "when": when,
        "title": change.title,
        "actor": who.actor,
        "session": who.session,
        "undoes": change.undoes,
        "files": files,
    }
    return b"".join([json.dumps(head).encode(), b"\n", *blobs])


def _head(line: bytes) -> dict[str, Any]:
    head: dict[str, Any] = json.loads(line)
    if head["format"] != FORMAT:
        raise ValueError("unknown format")
    return head


def read(workspace: Workspace, name: str) -> ChangeSet:
    """The change set in a record. Its paths are not trusted: every use goes through the workspace's guard."""
    try:
        line, _, data = (workspace.read_bytes(f"{LOCAL}/{name}", 1 << 31) or b"").partition(b"\n")
        head, edits, at = _head(line), [], 0
        for path, before_size, middle_size, start, end, like in head["files"]:
            cut = at + (before_size or 0)
            before, middle, at = data[at:cut], data[cut : cut + (middle_size or 0)], cut + (middle_size or 0)
            after = None if middle_size is None else before[:start] + middle + before[len(before) - end :]
            edits.append(Edit(str(path), None if before_size is None else before, after, str(like)))
        if at != len(data):
            raise ValueError("cut short")
        return ChangeSet(str(head["title"]), tuple(edits))
    except _DAMAGED:
        raise SquadmemError(
            f"{LOCAL}/{name} is damaged, or comes from a newer squadmem. Move it away, or upgrade."
        ) from None


def _names(workspace: Workspace) -> dict[int, str]:
    matches = filter(None, map(_NAME.fullmatch, workspace.names(f"{LOCAL}/history")))
    return dict(sorted((int(match[1]), f"history/{match[0]}") for match in matches))


def records(workspace: Workspace) -> Iterator[Record]:
    """Newest first."""
    for number, name in reversed(_names(workspace).items()):
        try:
            with open(workspace.locate(f"{LOCAL}/{name}"), "rb") as file:
                head = _head(file.readline(1 << 26))
            record = Record(
                number,
                when=dt.datetime.fromisoformat(head["when"]).astimezone(),
                title=str(head["title"]),
                actor=str(head["actor"]),
                paths=tuple(str(path) for path, *_ in head["files"]),
                kept=name.endswith(".keep"),
                session=str(head.get("session", "")),
                undoes=int(head.get("undoes") or 0) or None,
            )
        except (*_DAMAGED, SquadmemError):
            continue
        yield record


def change_set(workspace: Workspace, number: int) -> ChangeSet:
    names = _names(workspace)
    if number not in names:
        raise SquadmemError(f"The history has no change {number}. `squadmem history` lists them.")
    return read(workspace, names[number])


def file_away(workspace: Workspace, record: str, keep: bool = False) -> int:
    """Move a record into the history, which is the moment that its change counts as done."""
    number = max(_names(workspace), default=0) + 1
    os.replace(record, local.place(workspace, f"history/{number:06}{'.keep' if keep else ''}"))
    return number


def prune(workspace: Workspace) -> None:
    """Drop the oldest records past the limits, but never the newest or a kept one."""
    folder, size = workspace.locate(LOCAL), 0
    droppable = [name for name in reversed(_names(workspace).values()) if not name.endswith(".keep")]
    for count, name in enumerate(droppable):
        size += os.lstat(f"{folder}/{name}").st_size
        if count and (count >= MOST_RECORDS or size > MOST_BYTES):
            os.unlink(f"{folder}/{name}")
