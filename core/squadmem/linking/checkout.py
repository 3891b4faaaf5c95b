"""The git checkout that a folder lies in, and its addresses, read without starting git."""

import os
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

_REMOTE = r'(?mi)^[ \t]*\[remote "(.+)"\][^\[]*?^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n;#]+)'
_ON_A_HOST = r"(?:(?!file:)[a-z+]+://(?:.*@)?([^/:]+)(?::\d*)?/|(?:[^/]*@)?([^/:\\]{2,}):(?!//))/*([^?]+)"


class Checkout(NamedTuple):
    top: str
    shared: str  # The git folder that all of its worktrees share.
    is_a_worktree: bool  # An added one, which is usually thrown away.

    @property
    def main(self) -> str:
        """The folder of the checkout that a worktree was added to, or of its bare repository."""
        if not self.is_a_worktree:
            return self.top
        return os.path.dirname(self.shared) if os.path.basename(self.shared) == ".git" else self.shared

    @property
    def identity(self) -> str:
        """Stays when it is moved, and tells it from a later repository in the same folder."""
        try:
            made = os.stat(os.path.join(self.shared, "description")).st_mtime_ns  # Written once, by init.
        except OSError:
            made = 0
        inode = os.stat(self.shared).st_ino if os.path.isdir(self.shared) else 0
        return f"{zlib.crc32(f'{inode} {made}'.encode()):08x}"

    @property
    def own_address(self) -> str:
        """For when it has no remote."""
        return f"local:{os.path.basename(self.main)}-{self.identity}"

    def inner(self, folder: str) -> str:
        """The path of a folder in it, with `/`. The top's is empty."""
        return folder[len(self.top) :].replace(os.sep, "/").strip("/")

    def in_main(self, folder: str) -> str:
        return os.path.normpath(os.path.join(self.main, self.inner(folder)))

    def remotes(self) -> list[str]:
        """Their URLs, and origin's first."""
        found = re.findall(_REMOTE, read_small(os.path.join(self.shared, "config")))
        return [url.strip() for _, url in sorted(found, key=lambda remote: remote[0] != "origin")]

    def on_this_disk(self, url: str) -> str | None:
        """The folder of a remote that is one."""
        if re.match(_ON_A_HOST, url):
            return None
        path = os.path.join(self.main, os.path.expanduser(url.removeprefix("file://")))
        return os.path.realpath(path).removesuffix(os.sep + ".git")

    def address(self, url: str) -> str:
        """The same over SSH and HTTPS, and without any credential, port or path of this machine."""
        if folder := self.on_this_disk(url):
            return f"local:{os.path.basename(folder)}-{zlib.crc32(os.fsencode(folder)):08x}"
        match = re.match(_ON_A_HOST, url)
        assert match
        return f"{match[1] or match[2]}/{match[3]}".lower().rstrip("/").removesuffix(".git")


def read_small(path: str) -> str:
    """The start of a regular file. Empty for anything else."""
    try:
        if os.path.isfile(path):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                return file.read(1 << 20)
    except OSError:
        pass
    return ""


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def checkouts(folder: str) -> Iterator[Checkout]:
    """The one that holds a folder, and then each one that holds that."""
    for top in upwards(folder):
        own = os.path.join(top, ".git")
        if os.path.lexists(own):
            if pointer := read_small(own).removeprefix("gitdir:").strip():  # A worktree or a submodule.
                own = os.path.join(top, pointer)
            common = read_small(os.path.join(own, "commondir")).strip()
            yield Checkout(top, os.path.realpath(os.path.join(own, common)), bool(common))


def checkout_at(folder: str) -> Checkout | None:
    return next(checkouts(folder), None)
