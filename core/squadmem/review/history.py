"""What a code repository's history says of a file or a name that is no longer in it."""

import datetime as dt
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from squadmem.workspace import git

_SECONDS, _MOST_COMMITS, _MOST_NAMES = 20, 300, 200
_LOG = (
    "log",
    "--no-show-signature",
    "--no-ext-diff",
    "--no-textconv",
    "--no-color",
    "--format=%x01%h %ct %s",
)


class Removal(NamedTuple):
    what: str  # A whole path, or a name.
    commit: str
    day: dt.date
    subject: str
    renamed_to: str = ""


class Repository:
    def __init__(self, folder: str, left_out: Collection[str] = ()) -> None:
        """`left_out` are folders that hold memory, and no code."""
        self._folder, self._paths = Path(folder), ["--", ".", *(f":(exclude){one}" for one in left_out)]

    def _said(self, *arguments: str, feed: bytes = b"") -> str:
        try:
            said = git.run(
                self._folder,
                "-c",
                "core.quotePath=false",
                *arguments,
                *self._paths,
                feed=feed,
                seconds=_SECONDS,
            )
        except git.GitError as error:
            if error.code != 1:  # That is grep finding nothing.
                raise
            return ""
        return said.decode(errors="replace")

    def _commits(self, *options: str) -> Iterator[tuple[Removal, list[str]]]:
        """The latest first, each with the lines that git printed under it."""
        for commit in self._said(*_LOG, "--relative", *options, "HEAD").split("\x01")[1:]:
            first, *lines = commit.split("\n")
            if found := re.fullmatch(r"(\w+) (\d{1,11}) (.*)", first):
                yield Removal("", found[1], dt.date.fromtimestamp(int(found[2])), found[3]), lines

    def files(self) -> list[str]:
        return self._said("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")

    def removed_files(self) -> Iterator[Removal]:
        for commit, lines in self._commits("-M", "--diff-filter=DR", "--name-status"):
            for _, path, *new in (line.split("\t") for line in lines if "\t" in line):
                yield commit._replace(what=path, renamed_to="".join(new))

    def removed_names(self, names: Collection[str]) -> dict[str, Removal]:
        """Of names that are only letters, digits and underscores."""
        there = (
            self._said("grep", "-ohwFI", "--untracked", "-f", "-", feed="\n".join(names).encode())
            if names
            else ""
        )
        gone, found = sorted(set(names).difference(there.split()))[:_MOST_NAMES], dict[str, Removal]()
        commits = self._commits(f"-{_MOST_COMMITS}", "-p", "-U0", f"-G({'|'.join(gone)})") if gone else ()
        for commit, lines in commits:
            taken_out = set(
                re.findall(r"\w+", "\n".join(one for one in lines if one[:1] == "-" and one[:3] != "---"))
            )
            found = {name: commit._replace(what=name) for name in taken_out.intersection(gone)} | found
        return found

    def had(self, removal: Removal, day: dt.date, is_a_file: bool) -> bool:
        """Whether it was there by the end of that day."""
        at = git.ask(self._folder, "rev-list", "-1", f"--before={day} 23:59:59", f"{removal.commit}^")
        if not at:
            return False
        if is_a_file:
            return git.ask(self._folder, "cat-file", "-e", f"{at}:./{removal.what}") is not None
        return bool(self._said("grep", "-lwFI", "-e", removal.what, at))
