"""A contract's critical files: which may be printed, and whether they changed since the checkpoint."""

import os
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from squadmem.changes import secrets
from squadmem.errors import UnreadableError
from squadmem.plans.code import code_folders
from squadmem.plans.suite import Suite
from squadmem.text import checksum
from squadmem.workspace import git
from squadmem.workspace.root import Workspace

CHECKSUMS = "critical-files.json"


class File(NamedTuple):
    name: str  # As the contract gives it.
    text: str = ""
    withheld: str = ""  # Why its text is not given.

    @property
    def checksum(self) -> str:
        return checksum(self.text)


def name_of(item: str) -> str:
    """The path in a list item such as "`src/pay.py` — the retry loop"."""
    match = re.match(
        r"\**`([^`]+)`|\[[^\]]*\]\(([^)]+)\)|(.+?)(?:\s[—–-]\s|\s\(|:\s|$)", item.strip(), re.MULTILINE
    )
    return re.sub(r":\d+(?:-\d+)?$", "", match[match.lastindex or 0].strip()) if match else item


def read(workspace: Workspace, suite: Suite, names: Sequence[str]) -> list[File]:
    """Files by their path from the root, or else from the suite. Links count as the file they lead to."""
    return _read_all(workspace, suite, {name: _locate(workspace, suite, name) for name in names})


def read_with_code(workspace: Workspace, suite: Suite, names: Sequence[str]) -> list[File]:
    """Each from the first linked repository that has it, or else from the workspace."""
    found: dict[str, File] = {}
    for repository, folder in code_folders(workspace, suite) if names else ():
        paths = {name: _path_in(repository, folder, name) for name in names if name not in found}
        there = {
            name: repository.relative(repository.locate(path))
            for name, path in paths.items()
            if repository.exists(path) and not workspace.exists(f"{suite.folder}/{name}")
        }
        found |= {file.name: file for file in _read_all(repository, suite, there)}
    found |= {
        file.name: file for file in read(workspace, suite, [name for name in names if name not in found])
    }
    return [found[name] for name in dict.fromkeys(names)]


def _path_in(repository: Workspace, folder: str, name: str) -> str:
    if os.path.isabs(name):
        return repository.relative(name) or name
    return posixpath.join(folder, name.replace("\\", "/"))


def _read_all(workspace: Workspace, suite: Suite, places: dict[str, str | None]) -> list[File]:
    beyond = [path for path in places.values() if path and not path.startswith(suite.folder + "/")]
    try:
        ignored = git.ignored(workspace.root, filter(workspace.exists, beyond))
    except git.GitError:  # If git cannot tell, any of them may be.
        ignored = set(beyond)
    return [_read(workspace, name, path, path in ignored) for name, path in places.items()]


def _locate(workspace: Workspace, suite: Suite, name: str) -> str | None:
    """None for a file outside the workspace."""
    path = name.replace("\\", "/")
    in_suite = f"{suite.folder}/{path}"
    if not workspace.exists(path) and workspace.exists(in_suite):
        path = in_suite
    if not workspace.allows(path) or path.startswith("~"):
        return None
    return workspace.relative(workspace.locate(path))


def _read(workspace: Workspace, name: str, path: str | None, ignored: bool) -> File:
    if not path:
        return File(name, withheld="is outside the workspace, so it is not printed")
    if not workspace.exists(path):
        return File(name, withheld="is missing")
    if ignored:
        return File(name, withheld="is ignored by git, so it is not printed")
    if os.path.isdir(workspace.locate(path)):
        return File(name, withheld="is a folder")
    try:
        text = workspace.read(path).text
    except UnreadableError as error:
        return File(name, withheld=f"is unreadable: {error.cause}")
    if re.search(r"(^|/)\.env(?!\.(example|sample))(\.|$)", path) or any(secrets.find(text)):
        return File(name, withheld="may hold a credential, so it is not printed")
    return File(name, text)
