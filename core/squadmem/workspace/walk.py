"""Listing folders safely: links must stay inside the workspace, and loops end."""

import os
from collections.abc import Iterator

from squadmem.errors import UnreadableError
from squadmem.model import Problem
from squadmem.workspace.root import Workspace

MAX_DEPTH = 32
File = os.DirEntry[str]


class Walk:
    """One pass over some of a workspace's folders. What it had to skip is in `problems`."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.problems: list[Problem] = []
        self._prefix = os.path.join(workspace.root, "")
        self._followed: set[str] = set()

    def enters(self, folder: str) -> bool:
        """Whether a starting folder is there and may be read."""
        if not os.path.isdir(self._prefix + folder):
            return False
        try:
            self.workspace.locate(folder)
        except UnreadableError as error:
            self.problems.append(Problem(folder, 1, error.cause, error.remedy))
            return False
        return True

    def listing(self, folder: str) -> tuple[list[File], list[str]]:
        """A folder's Markdown files, and the names of the folders worth entering."""
        if folder.count("/") > MAX_DEPTH:
            self.problems.append(Problem(folder, 1, f"more than {MAX_DEPTH} folders deep", "Move it higher."))
            return [], []
        files, folders = [], []
        try:
            with os.scandir(self._prefix + folder) as entries:
                for entry in entries:
                    name = entry.name
                    if name[0] == ".":
                        continue
                    if name[-3:].lower() == ".md" and not entry.is_dir(follow_symlinks=False):
                        files.append(entry)
                    elif self._is_worth_entering(folder, entry):
                        folders.append(name)
        except (FileNotFoundError, NotADirectoryError):
            pass  # It went away while we looked.
        except OSError as error:
            self.problems.append(
                Problem(folder, 1, f"cannot be listed ({error.strerror})", "Check its permissions.")
            )
        return files, sorted(folders)

    def _is_worth_entering(self, parent: str, entry: File) -> bool:
        if entry.is_symlink():
            return self._follows(f"{parent}/{entry.name}")
        return entry.name != "node_modules" and entry.is_dir()

    def _follows(self, link: str) -> bool:
        if not self.enters(link):
            return False
        target = self.workspace.locate(link)
        here = os.path.join(os.path.realpath(os.path.dirname(self._prefix + link)), "")
        if target in self._followed or here.startswith(os.path.join(target, "")):
            return False
        self._followed.add(target)
        return True

    def below(self, folder: str) -> Iterator[tuple[str, list[File]]]:
        """Each folder from here down, with its Markdown files."""
        files, folders = self.listing(folder)
        yield folder, files
        for name in folders:
            yield from self.below(f"{folder}/{name}")

    def paths(self, folder: str) -> list[str]:
        if not self.enters(folder):
            return []
        return sorted(f"{parent}/{entry.name}" for parent, files in self.below(folder) for entry in files)
