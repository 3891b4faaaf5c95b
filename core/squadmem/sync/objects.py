"""Files as git stores them: listed, compared, and read and written through the user's filters."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from squadmem.sync.repo import Repo
from squadmem.workspace import git


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """Neither a link nor a submodule."""
        return self.mode.startswith("100")


class Change(NamedTuple):
    old: Entry | None
    new: Entry | None


def listing(repo: Repo, tree: str, *folders: str) -> dict[str, Entry]:
    """The files below these folders of the workspace."""
    lines = repo.git("ls-tree", "-r", "-z", tree, "--", *map(repo.pathspec, folders)).split("\0")[:-1]
    rows = (line.split("\t", 1) for line in lines)
    fields = ((path, *info.split()) for info, path in rows)
    return {path: Entry(mode, blob) for path, mode, _, blob in fields}


def parse_changes(raw: str) -> Iterable[tuple[str, Change]]:
    """From the output of one of git's `diff-…` commands, with `-z` and no renames."""
    fields = raw.split("\0")
    for info, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = info.removeprefix(":").split()
        sides = ((old_mode, old), (new_mode, new))
        yield path, Change(*(Entry(mode, blob) if int(mode) else None for mode, blob in sides))


def changes(repo: Repo, old: str | None, new: str) -> dict[str, Change]:
    if old == new:
        return {}
    options = ("-r", "-z", "--no-renames", "--ignore-submodules=none")
    return dict(parse_changes(repo.git("diff-tree", *options, old or repo.git("mktree"), new)))


def filtered(repo: Repo, paths: Iterable[str]) -> set[str]:
    """The paths whose stored form is not their text, as with LFS or encryption."""
    if not (feed := git.joined(paths)):
        return set()
    fields = repo.git("check-attr", "-z", "--stdin", "filter", "working-tree-encoding", feed=feed).split("\0")
    rows = zip(fields[::3], fields[2::3], strict=False)
    return {path for path, value in rows if value not in ("unspecified", "unset")}


def read(repo: Repo, files: Sequence[tuple[str, Entry]]) -> dict[Entry, bytes]:
    """Each as a checkout at its path would give it, apart from line ends."""
    one_by_one = filtered(repo, {path for path, _ in files})
    found = {entry: smudged(repo, path, entry.blob) for path, entry in files if path in one_by_one}
    if plain := {entry for _, entry in files} - found.keys():
        feed = "".join(f"{entry.blob}\n" for entry in plain).encode()
        with git.output(repo.top, "cat-file", "--batch=%(objectsize)", feed=feed) as out:
            for entry in plain:
                size = out.readline().strip()
                if not size.isdigit():
                    raise git.GitError(f"git has lost its object {entry.blob}. Run `git fsck`.")
                found[entry] = out.read(int(size) + 1)[:-1]
    return found


def smudged(repo: Repo, path: str, blob: str) -> bytes:
    return git.run(
        repo.top, "cat-file", "--filters", f"--path={path}", blob, env={"GIT_LFS_SKIP_SMUDGE": "0"}
    )


def store(repo: Repo, path: str, data: bytes, like: Entry | None = None) -> Entry:
    blob = repo.git("hash-object", "-w", "--stdin", f"--path={path}", feed=data)
    return Entry(like.mode if like else "100644", blob)
