"""What git says was done in a code repository. If it is slow or fails, nothing was."""

import contextlib
import os
from pathlib import Path

from squadmem.linking.checkout import checkout_at
from squadmem.text import clip
from squadmem.workspace import git

_SECONDS, MOST_COMMITS = 2, 20


def _asked(folder: str, *arguments: str) -> list[str]:
    with contextlib.suppress(git.GitError, OSError):
        return git.names(git.run(Path(folder), *arguments, seconds=_SECONDS))
    return []


def commits_since(folder: str, since: float, *paths: str) -> list[str]:
    """The latest first, each as its short hash and its subject."""
    options = (f"-{MOST_COMMITS}", "-z", "--no-merges", "--no-show-signature", "--format=%h %s")
    return [clip(one, 200) for one in _asked(folder, "log", *options, f"--since=@{int(since)}", "--", *paths)]


def changed_between(folder: str, since: float, until: float) -> list[str]:
    """The uncommitted files that were written in that time."""
    if not (os.path.isabs(folder) and (checkout := checkout_at(folder))):
        return []
    rows = _asked(checkout.top, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    found = []
    for path in (os.path.join(checkout.top, row[3:]) for row in rows):
        with contextlib.suppress(OSError):
            if since < os.path.getmtime(path) <= until:
                found.append(path)
    return found
