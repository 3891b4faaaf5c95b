"""The git repository around a workspace: its state, and trees built without touching the user's files."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.l1 import plan_aggregate
from squadmem.workspace import git, settings
from squadmem.workspace.layout import FOLDER_KINDS, PLAN_FOLDERS, USAGE, classify, kind_of
from squadmem.workspace.root import Workspace

_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}
# In `git status --porcelain=v2`, by the line's first character: changed, unmerged. The others have one.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}
_FALLBACK_IDENTITY = {
    "GIT_AUTHOR_NAME": "squadmem",
    "GIT_AUTHOR_EMAIL": "squadmem@localhost",
    "GIT_COMMITTER_NAME": "squadmem",
    "GIT_COMMITTER_EMAIL": "squadmem@localhost",
}


class Status(NamedTuple):
    ahead: int
    behind: int
    dirty: list[str]  # Every modified, staged or untracked path, from the top of the repository.
    uncommitted: list[str]  # Those of them that are memory.


class Remote(NamedTuple):
    name: str
    branch: str

    @property
    def ref(self) -> str:
        return f"refs/remotes/{self.name}/{self.branch}"


class Repo:
    """Its paths run from the top of the repository, which may lie above the workspace."""

    def __init__(self, workspace: Workspace, top: Path) -> None:
        self.workspace = workspace
        self.top = top
        self.prefix = git.text(workspace.root, "rev-parse", "--show-prefix")
        self._extra = workspace.settings.extra_folders

    def inner(self, path: str) -> str:
        """The workspace's name for a path. Empty if it lies outside."""
        return path.removeprefix(self.prefix) if path.startswith(self.prefix) else ""

    def is_memory(self, path: str) -> bool:
        path = self.inner(path)
        ours = path.lower() == settings.FILE or (path.startswith(USAGE + "/") and path.endswith(".json"))
        plan = path.startswith(PLAN_FOLDERS) and path.endswith("/critical-files.json")
        hidden = "/node_modules/" in path or "/." in path
        return ours or plan or (not hidden and classify(path, self._extra) is not None)

    def is_l1(self, path: str) -> bool:
        return kind_of(self.inner(path)) == "l1"

    def folders(self) -> list[str]:
        """Pathspecs that cover memory."""
        extra = [folder for folder in self._extra if self.workspace.allows(folder)]
        return [f":(literal){self.prefix}{folder}" for folder in ("times", *FOLDER_KINDS, *extra)]

    def resolve(self, name: str) -> str | None:
        return git.ask(self.top, "rev-parse", "-q", "--verify", name)

    def git_path(self, name: str) -> Path:
        return self.top / git.text(self.top, "rev-parse", "--git-path", name)

    def status(self) -> Status:
        output = git.run(self.top, "status", "--porcelain=v2", "--branch", "-z", "-uall", "--no-renames")
        ahead = behind = 0
        dirty = []
        for line in git.names(output):
            if counts := re.match(r"# branch.ab \+(\d+) -(\d+)", line):
                ahead, behind = int(counts[1]), int(counts[2])
            elif line[0] != "#":
                *_, path = line.split(" ", _FIELDS_BEFORE_PATH.get(line[0], 1))
                dirty.append(path)
        return Status(ahead, behind, dirty, [path for path in dirty if self.is_memory(path)])

    def refuse_if_busy(self) -> None:
        folder = self.git_path("HEAD").parent
        for marker, operation in _UNFINISHED.items():
            if (folder / marker).exists():
                raise SquadmemError(
                    f"A git {operation} is in progress here. Finish or abort it first. Nothing was changed."
                )
        if git.run(self.top, "ls-files", "--unmerged"):
            raise SquadmemError("git has unresolved conflicts here. Resolve them first. Nothing was changed.")

    def remote(self) -> Remote | None:
        branch = git.ask(self.top, "symbolic-ref", "-q", "--short", "HEAD")
        if not branch:
            raise SquadmemError("git is on no branch here. Switch to one first. Nothing was changed.")
        names = git.text(self.top, "remote").split()
        if not names:
            return None
        name = git.ask(self.top, "config", f"branch.{branch}.remote")
        if name not in names:
            return Remote("origin" if "origin" in names else names[0], branch)
        tracked_ref = git.ask(self.top, "config", f"branch.{branch}.merge") or branch
        tracked = tracked_ref.removeprefix("refs/heads/")
        # A branch cut from main tracks main, and git itself would not push it there.
        if tracked != branch and git.ask(self.top, "config", "push.default") not in ("upstream", "tracking"):
            raise SquadmemError(
                f"{branch} tracks {name}/{tracked}, which has another name. "
                f"Run `git push -u {name} {branch}` to give it "
                f"a branch of its own, or `git config push.default upstream` to push to {tracked}."
            )
        return Remote(name, tracked)

    def changed(self, old: str | None, new: str) -> list[str]:
        old = old or self.empty_tree()
        return git.names(git.run(self.top, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new))

    def empty_tree(self) -> str:
        return git.text(self.top, "mktree")

    def blob(self, tree: str | None, path: str) -> bytes | None:
        try:
            return git.run(self.top, "cat-file", "blob", f"{tree}:{path}") if tree else None
        except git.GitError:
            return None

    def commit(self, tree: str, parents: Iterable[str | None], message: str) -> str:
        # A server's cron user often has no identity.
        identity = None if git.ask(self.top, "var", "GIT_COMMITTER_IDENT") else _FALLBACK_IDENTITY
        options = []
        if git.ask(self.top, "config", "--bool", "commit.gpgsign") == "true":
            options.append("-S")
        for parent in filter(None, parents):
            options += ["-p", parent]
        return git.text(self.top, "commit-tree", *options, "-m", message, tree, env=identity)


def find_repo(workspace: Workspace) -> Repo | None:
    top = git.top(workspace.root)
    return Repo(workspace, top) if top else None


def require_repo(workspace: Workspace) -> Repo:
    if repo := find_repo(workspace):
        return repo
    raise SquadmemError(
        f"{workspace.root} is in no git repository, or git is not installed. Make one with `git init`."
    )


class Staging:
    """An index of our own, so that the user's stays as it is."""

    def __init__(self, repo: Repo, scratch: str) -> None:
        self.repo = repo
        self._scratch = tempfile.mkdtemp(dir=scratch)

    def git(self, *arguments: str, feed: bytes = b"") -> bytes:
        return git.run(
            self.repo.top, *arguments, feed=feed, env={"GIT_INDEX_FILE": os.path.join(self._scratch, "index")}
        )

    def start_from(self, commit: str | None, paths: Iterable[str]) -> None:
        """Hold a commit's tree, with these paths as the working files have them."""
        self.git("read-tree", commit or "--empty")
        self.git("update-index", "--add", "--remove", "-z", "--stdin", feed=git.joined(paths))

    def put(self, files: Mapping[str, bytes | None], modes: Mapping[str, str] | None = None) -> None:
        modes = modes or {}
        nothing = "0" * len(self.repo.empty_tree())
        lines = []
        for path, data in files.items():
            lines.append(f"0 {nothing}\t{path}")
            if data is not None:
                name = self.git("hash-object", "-w", "--stdin", f"--path={path}", feed=data).decode().strip()
                lines.append(f"{modes.get(path, '100644')} {name}\t{path}")
        self.git("update-index", "-z", "--index-info", feed=git.joined(lines))

    def tree(self) -> str:
        return self.git("write-tree").decode().strip()

    def refresh_l1(self) -> tuple[str, ...]:
        """L1 from what is committed, and its notices. The working files would publish text that is not."""
        repo = self.repo
        copy = os.path.join(self._scratch, "copy")
        wanted = filter(self._feeds_l1, git.names(self.git("ls-files", "-z")))
        self.git("checkout-index", f"--prefix={copy}/", "-z", "--stdin", feed=git.joined(wanted))
        change = plan_aggregate(Workspace(os.path.join(copy, repo.prefix)))
        self.put({repo.prefix + edit.path: edit.after for edit in change.edits})
        return change.notices

    def _feeds_l1(self, path: str) -> bool:
        inner = self.repo.inner(path)
        return inner.lower() == settings.FILE or (inner.startswith("times/") and self.repo.is_memory(path))
