"""A commit in the making, in a copy of git's index, so that what the user has staged stays out of it."""

import contextlib
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from squadmem.errors import SquadmemError, StaleError
from squadmem.sync.objects import Entry, changes
from squadmem.sync.repo import UNCHANGED, Repo
from squadmem.workspace import git

_NOBODY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "squadmem"), ("EMAIL", "squadmem@localhost"))
}


class Commit(NamedTuple):
    name: str
    tree: str


def commit_at(repo: Repo, ref: str) -> Commit | None:
    name, tree = repo.resolve(ref, f"{ref}^{{tree}}")
    return Commit(name, tree) if name and tree else None


def rehearsal(repo: Repo, tree: str, *parents: Commit | None) -> Commit:
    """A commit on no branch, to find out what a real one would lead to."""
    options = [word for parent in parents if parent for word in ("-p", parent.name)]
    return Commit(repo.git("commit-tree", *options, tree, env=_NOBODY), tree)


def _identity(repo: Repo) -> Mapping[str, str]:
    """A server's cron user often has none."""
    insists = repo.is_on("user.useconfigonly")
    return {} if insists or git.ask(repo.top, "var", "GIT_COMMITTER_IDENT") else _NOBODY


class Draft:
    def __init__(self, repo: Repo, scratch: Path, parent: Commit | None) -> None:
        self._repo, self._scratch, self._parent = repo, scratch, parent
        self._env = {"GIT_INDEX_FILE": str(scratch / "index")}
        self._from_disk: list[str] = []
        self._given: dict[str, Entry | None] = {}

    def git(self, *arguments: str, feed: bytes = b"", env: Mapping[str, str] = {}) -> str:
        return self._repo.git(*arguments, feed=feed, env={**self._env, **env})

    def add(self, paths: Iterable[str]) -> None:
        """As the working files have them."""
        self._from_disk += paths

    def put(self, entries: Mapping[str, Entry | None]) -> None:
        self._given |= entries

    @property
    def is_empty(self) -> bool:
        return not self._from_disk and not self._given

    def _stage(self, env: Mapping[str, str]) -> None:
        if feed := git.joined(self._from_disk):
            self._repo.git("update-index", "--add", "--remove", "-z", "--stdin", feed=feed, env=env)
        if self._given:
            gone = Entry("0", "0" * len(self._parent.name if self._parent else ""))
            lines = (f"{' '.join(entry or gone)}\t{path}" for path, entry in self._given.items())
            self._repo.git("update-index", "-z", "--index-info", feed=git.joined(lines), env=env)

    def tree(self, from_parent: bool = False) -> tuple[str, list[str]]:
        """The parent's tree with our files in it, and the paths in which the two differ."""
        if from_parent:
            self.git("read-tree", *(("-i", "-m", self._parent.tree) if self._parent else ("--empty",)))
        self._stage(self._env)
        tree = self.git("write-tree")
        changed = list(changes(self._repo, self._parent and self._parent.tree, tree))
        if not {*self._from_disk, *self._given}.issuperset(changed):
            if from_parent:
                raise SquadmemError(
                    f"{changed[0]} is a file on one side and a folder on the other. {UNCHANGED}"
                )
            return self.tree(from_parent=True)  # The user has staged other work.
        return tree, changed

    def commit(self, message: str, rehearsed: Commit) -> Commit:
        """`git commit`, with the user's hooks and signing. Then the user's index learns of it."""
        repo = self._repo
        identity = _identity(repo)
        if repo.index.with_name(repo.index.name + ".lock").exists():
            raise SquadmemError(f"Another git is running here, or left {repo.index}.lock behind. {UNCHANGED}")
        if commit_at(repo, "HEAD") != self._parent:
            raise StaleError("The branch moved while squadmem was syncing. Try again.")
        try:
            self.git("commit", "-q", "-m", message, env=identity)
        except git.GitError as error:
            raise SquadmemError(f"The commit was refused, and nothing was pushed. {error}") from None
        finally:
            made = commit_at(repo, "HEAD")
            if made and made != self._parent:
                self.add(changes(repo, rehearsed.tree, made.tree))  # What a hook changed.
                self.tell_the_index()
        assert made
        return made

    def tell_the_index(self) -> None:
        self._stage({})

    def run_hook(self, name: str, *arguments: str) -> None:
        self._repo.run_hook(name, *arguments, env=self._env)

    def merge_commit(self, tree: str, parents: Iterable[Commit], message: str) -> Commit:
        """On no branch yet, with the message hooks and the signing of `git merge`."""
        repo, file = self._repo, self._scratch / "MERGE_MSG"
        file.write_bytes(f"{message}\n".encode())
        options = [word for parent in parents for word in ("-p", parent.name)]
        signing = ["-S"] if repo.is_on("commit.gpgsign") else []
        try:
            self.git("read-tree", "-i", "-m", tree)
            self.run_hook("prepare-commit-msg", str(file), "merge")
            self.run_hook("commit-msg", str(file))
            name = repo.git("commit-tree", *options, *signing, "-F", str(file), tree, env=_identity(repo))
        except git.GitError as error:
            raise SquadmemError(f"The merge was refused, and nothing was pushed. {error}") from None
        return Commit(name, tree)


@contextlib.contextmanager
def drafting(repo: Repo, parent: Commit | None) -> Iterator[Draft]:
    with tempfile.TemporaryDirectory() as scratch:
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(repo.index, Path(scratch, "index"))  # Its time tells git which entries to trust.
        yield Draft(repo, Path(scratch), parent)
