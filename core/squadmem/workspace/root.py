"""Finding the workspace, and the one guarded way from a relative path to a file inside it."""

import os
import stat
import sys
from pathlib import Path

from squadmem.errors import NoWorkspaceError, UnreadableError
from squadmem.linking import whereabouts
from squadmem.linking.checkout import upwards
from squadmem.markdown.document import Document, decode
from squadmem.model import MAX_FILE
from squadmem.workspace import settings

LOCAL = ".squadmem/local"
# Runs squadmem itself. -P keeps the current folder, which may be a cloned workspace, out of the import path.
SELF = (sys.executable, "-P", "-m", "squadmem")


class Workspace:
    """A folder of memory. Paths given to it are relative to its root and use `/`."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = Path(os.path.realpath(root))
        self._prefix = os.path.join(self.root, "")
        self._settings = ("", settings.Settings())

    @property
    def settings_file(self) -> str:
        return (
            settings.FILE
            if os.path.lexists(self._prefix + settings.FILE)
            else self.file_in("", settings.FILE)
        )

    @property
    def settings(self) -> settings.Settings:
        """Read on each use, because any program may change the file at any time."""
        text = self.read(self.settings_file).text
        if text != self._settings[0]:
            self._settings = (text, settings.parse(text))
        return self._settings[1]

    def locate(self, path: str) -> str:
        """The real place of `path`, with links followed. It is never outside the root or inside `.git`."""
        try:
            real = os.path.realpath(os.path.join(self._prefix, path))
        except ValueError:
            real = ""
        inside = real[len(self._prefix) :].lower().split(os.sep)
        if not real.startswith(self._prefix) or any(
            part.rstrip(". ") in (".git", "git~1") for part in inside
        ):
            raise UnreadableError(
                path, "leads outside the workspace or into .git", "Put the file itself in the workspace."
            )
        return real

    def allows(self, path: str) -> bool:
        try:
            return bool(self.locate(path))
        except UnreadableError:
            return False

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._prefix + path) and self.allows(path)

    def is_file(self, path: str) -> bool:
        return self.exists(path) and not os.path.isdir(self._prefix + path)

    def read_bytes(self, path: str, limit: int = MAX_FILE) -> bytes | None:
        """None for a file that is not there."""
        real = self.locate(path)
        try:
            info = os.stat(real)
            if not stat.S_ISREG(info.st_mode):
                raise UnreadableError(path, "not a regular file", "Rename or remove it.")
            if info.st_size > limit:
                raise UnreadableError(path, f"larger than {limit >> 20} MB", "Split it into smaller files.")
            with open(real, "rb", buffering=0) as file:
                return file.readall()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UnreadableError(
                path, f"cannot be read ({error.strerror})", "Check the file and its permissions."
            ) from None

    def read(self, path: str) -> Document:
        return decode(self.read_bytes(path), path)

    def names(self, folder: str) -> list[str]:
        """What a folder holds, sorted. Nothing, if it cannot be listed."""
        try:
            return sorted(os.listdir(self.locate(folder) if folder else self.root))
        except (OSError, UnreadableError):
            return []

    def file_in(self, folder: str, name: str) -> str:
        """The path of a file in whatever capitals it was saved, as macOS and Windows would find it."""
        saved = next((other for other in self.names(folder) if other.lower() == name.lower()), name)
        return f"{folder}/{saved}" if folder else saved

    def relative(self, place: str | os.PathLike[str]) -> str | None:
        """The path of a place on disk, or None if it lies outside."""
        real = os.path.join(os.path.realpath(place), "")
        return real[len(self._prefix) : -1].replace(os.sep, "/") if real.startswith(self._prefix) else None


def repository_at(folder: str) -> str | None:
    """The nearest folder from here upwards that holds a `.git`, found without starting git."""
    return next((top for top in upwards(folder) if os.path.lexists(os.path.join(top, ".git"))), None)


def is_a_link(place: str) -> bool:
    """Or a junction, which on Windows is no link to `os.path`."""
    above, name = os.path.split(place)
    return os.path.islink(place) or os.path.realpath(place) != os.path.join(os.path.realpath(above), name)


def find_workspace(
    root: str | os.PathLike[str] | None = None,
    start: Path | None = None,
    signs: whereabouts.Signs = whereabouts.ANY_SIGNS,
    for_an_agent: bool = False,
) -> Workspace:
    """The workspace at `root`, else at SQUADMEM_ROOT, else the one that `start` is linked to or lies in."""
    if root := root or whereabouts.named_by_the_environment(signs):
        if not os.path.isdir(root := os.path.expanduser(root)):
            raise NoWorkspaceError(
                f"{root} is not a folder. Make a workspace there with `squadmem init {root}`."
            )
        return Workspace(root)
    folder = os.path.realpath(start or os.getcwd())
    if found := whereabouts.workspace_for(folder, signs, for_an_agent):
        return Workspace(found)
    raise NoWorkspaceError(
        f"No workspace at or above {folder}, or linked to it. In a code repository, run "
        "`squadmem link TIME/SQUAD --root WORKSPACE`. `squadmem init` makes a workspace."
    )
