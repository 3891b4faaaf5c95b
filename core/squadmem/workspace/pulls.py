"""Noticing, without starting git, that it may have pulled since we last looked."""

import contextlib
import os
import sys
from pathlib import Path

from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, Workspace, repository_at

FILE = "pulled.json"


def stamp(workspace: Workspace) -> list[object] | None:
    """None outside a repository. It has our Python too, since the merge driver names one."""
    if not (top := repository_at(str(workspace.root))):
        return None
    folder = Path(top, ".git")
    with contextlib.suppress(OSError):  # In a worktree or a submodule it is a file, which names the folder.
        folder = Path(top, os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip())
    marks: list[object] = [sys.executable]
    for name in ("ORIG_HEAD", "FETCH_HEAD"):
        with contextlib.suppress(OSError, ValueError):
            marks.append((folder / name).stat().st_mtime_ns)
    return marks


def may_have_pulled(workspace: Workspace) -> bool:
    now = stamp(workspace)
    if not now or (now == [sys.executable] and not workspace.exists(LOCAL)):  # A clone that is only read.
        return False
    return now != local.load(workspace, FILE).get("stamp")
