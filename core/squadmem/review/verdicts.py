"""What has been settled by keeping it.

A verdict on content goes into a tracked file, for every clone. That a person has read an entry is their own.
"""

import datetime as dt
import json
from collections.abc import Collection, Iterable

from squadmem.changes.changeset import Planner
from squadmem.model import Memory
from squadmem.text import checksum
from squadmem.workspace import local
from squadmem.workspace.layout import VERDICTS
from squadmem.workspace.root import Workspace

_READ, _FIRST = "review/read.jsonl", "review/first.json"


def key_of(kind: str, memories: Iterable[Memory], detail: str = "") -> str:
    """It changes with their text, and not with where they are filed."""
    texts = sorted(f"{one.checksum:x}" for one in memories)
    return f"{kind}-{checksum(ascii((texts, detail))).removeprefix('c')}"


def key_when_new(memory: Memory) -> str:
    return key_of("new", [memory], memory.retirement)


def shared(workspace: Workspace) -> dict[str, object]:
    """By file, its list of keys, unless it is damaged."""
    paths = (f"{VERDICTS}/{name}" for name in workspace.names(VERDICTS) if name.endswith(".json"))
    return {path: local.load_json(workspace, path).get("kept") for path in paths}


def kept(workspace: Workspace) -> set[str]:
    files = shared(workspace).values()
    read = {str(record.get("key")): record.get("read") for record in local.records(workspace, _READ)}
    return {str(key) for keys in files if isinstance(keys, list) for key in keys} | set(
        filter(read.get, read)
    )


def share(planner: Planner, keys: Collection[str]) -> None:
    """In a file that is named after its content, so that two clones never conflict over one."""
    text = json.dumps({"kept": sorted(keys)}, indent=1) + "\n"
    planner.write(f"{VERDICTS}/{checksum(text).removeprefix('c')}.json", text)


def mark_read(workspace: Workspace, keys: Iterable[str], read: bool = True) -> None:
    if records := [{"key": key, "read": read} for key in keys]:
        local.append(workspace, _READ, records)


def first_day(workspace: Workspace, today: dt.date) -> dt.date:
    """On which this clone was first reviewed."""
    try:
        return dt.date.fromisoformat(local.load(workspace, _FIRST)["day"])
    except (KeyError, TypeError, ValueError):
        local.try_to_save(workspace, _FIRST, {"day": str(today)})
        return today
