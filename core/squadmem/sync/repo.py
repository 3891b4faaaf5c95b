"""The git repository around a workspace: its settings, its state, and which of its files are memory."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.linking.links import SHARED as LINKS
from squadmem.workspace import git, settings
from squadmem.workspace.layout import FOLDER_KINDS, PLAN_FOLDERS, RECEIPT, USAGE, VERDICTS, classify, kind_of
from squadmem.workspace.root import Workspace, repository_at

UNCHANGED = "Nothing was changed."
INSIDE_SYNC = "SQUADMEM_SYNCING"  # Set for git's hooks, so that one which runs sync does not loop.
_UNFINISHED_FILES = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "sequencer": "cherry-pick or revert",
    "BISECT_LOG": "bisect",
}
_UNFINISHED_REFS = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}  # No files, in a reftable.
# In `git status --porcelain=v2`, by the line's first character: changed, unmerged. The others have one.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


class Status(NamedTuple):
    """Paths run from the top of the repository."""

    ahead: int
    behind: int
    dirty: list[str]  # Modified, staged or untracked.
    uncommitted: list[str]  # Those of them that are memory.
    ignored: list[str]  # A folder ends in a slash, and stands for all that it holds.
    conflicts: list[str]


class Repo:
    """Its paths run from the top of the repository, which may lie above the workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        asked = ("--git-dir", "--git-path", "index", "--git-path", "hooks", "--git-path", "info/attributes")
        said = git.text(workspace.root, "rev-parse", "--show-prefix", "--show-toplevel", *asked)
        self.prefix, *places = said.split("\n")
        self.top, self.folder, self.index, self.hooks, self.attributes = (
            workspace.root / place for place in places
        )
        self._extra = workspace.settings.extra_folders

    def git(self, *arguments: str, feed: bytes = b"", env: Mapping[str, str] = {}) -> str:
        return git.text(self.top, *arguments, feed=feed, env={INSIDE_SYNC: str(self.top), **env})

    @cached_property
    def config(self) -> dict[str, list[str]]:
        values = defaultdict(list)
        for line in git.names(git.run(self.top, "config", "--list", "-z")):
            key, has_value, value = line.partition("\n")
            values[key].append(value if has_value else "true")
        return dict(values)

    def setting(self, key: str) -> str:
        return self.config.get(key, [""])[-1]

    def is_on(self, key: str) -> bool:
        return self.setting(key).lower() not in ("", "false", "no", "off", "0")

    def has_hook(self, name: str) -> bool:
        configured = (values for key, values in self.config.items() if re.fullmatch(r"hook\..+\.event", key))
        return (self.hooks / name).exists() or any(name in values for values in configured)

    def run_hook(self, name: str, *arguments: str, env: Mapping[str, str] = {}) -> None:
        if self.has_hook(name):
            self.git("hook", "run", "--ignore-missing", name, "--", *arguments, env=env)

    def inner(self, path: str) -> str:
        """The workspace's name for a path. Empty if it lies outside."""
        return path.removeprefix(self.prefix) if path.startswith(self.prefix) else ""

    def is_memory(self, path: str) -> bool:
        path = self.inner(path)
        ours = path.lower() == settings.FILE or (
            path.startswith((USAGE + "/", LINKS + "/", VERDICTS + "/")) and path.endswith(".json")
        )
        plan = path.startswith(PLAN_FOLDERS) and path.endswith("/critical-files.json")
        hidden = "/node_modules/" in path or "/." in path
        if path.endswith(RECEIPT):  # It goes where a note in its place would.
            path += ".md"
        return ours or plan or (not hidden and classify(path, self._extra) is not None)

    def is_l1(self, path: str) -> bool:
        return kind_of(self.inner(path)) == "l1"

    def pathspec(self, inner: str) -> str:
        return f":(literal){self.prefix}{inner}"

    def folders(self) -> list[str]:
        """Pathspecs that cover memory."""
        extra = [folder for folder in self._extra if self.workspace.allows(folder)]
        return [self.pathspec(folder) for folder in ("times", *FOLDER_KINDS, *extra)]

    def resolve(self, *names: str) -> list[str | None]:
        """The object that each name stands for."""
        feed = os.fsencode("".join(name + "\n" for name in names))
        lines = self.git("cat-file", "--batch-check=%(objectname)", feed=feed).split("\n")
        return [None if " " in line else line for line in lines]

    def merge_base(self, one: str, other: str) -> str | None:
        return one if one == other else git.ask(self.top, "merge-base", one, other)

    def status(self, refresh: bool = False) -> Status:
        """To `refresh` lets git note which files it need not read again. That briefly locks its index."""
        options = ("-z", "-uall", "--ignored=matching", "--no-renames", "--ignore-submodules=none")
        locks = {"GIT_OPTIONAL_LOCKS": str(int(refresh))}
        ahead = behind = 0
        paths = defaultdict[str, list[str]](list)
        for line in self.git("status", "--porcelain=v2", "--branch", *options, env=locks).split("\0")[:-1]:
            if counts := re.match(r"# branch.ab \+(\d+) -(\d+)", line):
                ahead, behind = int(counts[1]), int(counts[2])
            paths[line[0]].append(line.split(" ", _FIELDS_BEFORE_PATH.get(line[0], 1))[-1])
        dirty, ignored = list(dict.fromkeys(paths["1"] + paths["u"] + paths["?"])), set(paths["!"])
        # After `git rm --cached`, a file is both changed and ignored.
        folders = tuple(path for path in ignored if path.endswith("/"))
        memory = [p for p in dirty if self.is_memory(p) and p not in ignored and not p.startswith(folders)]
        return Status(ahead, behind, dirty, memory, paths["!"], paths["u"])

    def unfinished(self) -> str | None:
        """The git command that is half done here, if any."""
        files = (what for name, what in _UNFINISHED_FILES.items() if (self.folder / name).exists())
        refs = zip(_UNFINISHED_REFS.values(), self.resolve(*_UNFINISHED_REFS), strict=True)
        return next(files, None) or next((what for what, found in refs if found), None)

    def idle_branch(self) -> str:
        """The branch that we are on. Refuses if there is none, or git is in the middle of something."""
        if what := self.unfinished():
            raise SquadmemError(f"A git {what} is in progress here. Finish or abort it first. {UNCHANGED}")
        ref = git.ask(self.top, "symbolic-ref", "-q", "HEAD")
        if not ref:
            raise SquadmemError(f"git is on no branch here. Switch to one first. {UNCHANGED}")
        return ref.removeprefix("refs/heads/")


def find_repo(workspace: Workspace) -> Repo | None:
    """None outside any repository. One that git will not open is an error."""
    try:
        return Repo(workspace) if repository_at(str(workspace.root)) else None
    except git.GitError as error:
        if "not a git repository (or any" in str(error):
            return None
        raise SquadmemError(f"git will not open this repository. {UNCHANGED} {error}") from None


def require_repo(workspace: Workspace) -> Repo:
    if repo := find_repo(workspace):
        return repo
    raise SquadmemError(f"{workspace.root} is in no git repository. Make one with `git init`.")
