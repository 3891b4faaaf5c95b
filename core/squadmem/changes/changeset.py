"""A change set: every write, planned as data against the bytes that it expects to find."""

import posixpath
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from squadmem.changes import secrets
from squadmem.errors import SquadmemError, UnreadableError
from squadmem.markdown.document import decode
from squadmem.model import MAX_FILE, Memory
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace


class Edit(NamedTuple):
    path: str
    before: bytes | None  # None: there is no such file.
    after: bytes | None
    like: str = ""  # A new file takes this file's mode, so that a private note stays private in the archive.

    def diff(self) -> Iterator[str]:
        from squadmem.markdown.lines import unified

        yield f"--- {'/dev/null' if self.before is None else 'a/' + self.path}"
        yield f"+++ {'/dev/null' if self.after is None else 'b/' + self.path}"
        try:
            yield from unified(decode(self.before, self.path).text, decode(self.after, self.path).text)
        except UnreadableError:
            yield "(not UTF-8 text)"


class ChangeSet(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    notices: tuple[str, ...] = ()
    typed: Mapping[str, str] = {}  # New text by the field it came from, to be checked for credentials.
    undoes: int | None = None  # The number of the change that it takes back.
    routine: bool = False  # It only recomputes generated text, so the history does not list it.
    remembered: Mapping[str, object] = {}  # Local JSON files to save once it is applied, by name.
    recorded: tuple[Memory, ...] = ()  # What it adds. An entry's id is not known yet.
    reviewed: tuple[Memory, ...] = ()  # What it corrects or refiles, as that then reads.

    def refuse_secrets(self) -> None:
        """A credential that the files hold already blocks no later write."""
        if any(any(secrets.find(text)) for text in self.typed.values()):
            held = "\n".join((edit.before or b"").decode(errors="replace") for edit in self.edits)
            secrets.refuse(self.typed, held.replace("\0", ""))

    def diff(self) -> str:
        return "".join(f"{line}\n" for edit in self.edits for line in edit.diff())


class Planner:
    """Collects edits. Reading through it sees the edits planned so far."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.notices: list[str] = []
        self.typed: dict[str, str] = {}
        self.routine = False
        self.undoes: int | None = None
        self.remembered: dict[str, object] = {}
        self.recorded: list[Memory] = []
        self.reviewed: list[Memory] = []
        self.reserved: Collection[str] = ()  # Paths that no new file may take, though nothing is there.
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self._like: dict[str, str] = {}
        self.reader = Reader(workspace)  # The workspace with the planned edits in.

    def read_bytes(self, path: str) -> bytes | None:
        if path not in self._after:
            self._before[path] = self._after[path] = self.workspace.read_bytes(path)
        return self._after[path]

    def read(self, path: str) -> str:
        return decode(self.read_bytes(path), path).text

    def put(self, path: str, data: bytes | None, like: str = "") -> None:
        """Set a file's bytes, or remove it."""
        if data is not None and len(data) > MAX_FILE:
            raise SquadmemError(
                f"{path} would be larger than {MAX_FILE >> 20} MB. Move its older part to another file."
            )
        self.read_bytes(path)
        self._after[path], self._like[path] = data, like or self._like.get(path, "")
        self.reader.plan(path, data)

    def write(self, path: str, text: str) -> None:
        """Set a file's text, keeping its encoding and line ends."""
        self.put(path, decode(self.read_bytes(path), path).encode(text))

    def free_path(self, path: str, separator: str = "-") -> str:
        """`path`, or the first numbered name beside it that nothing uses."""
        (stem, extension), number = posixpath.splitext(path), 1
        while self._after.get(path) is not None or self.workspace.exists(path) or path in self.reserved:
            number += 1
            path = f"{stem}{separator}{number}{extension}"
        return path

    def private_folder(self, parent: str) -> str:
        """A folder that ignores itself in git, for text from a file that git ignores."""
        folder = f"{parent}/not-in-git"
        if self.read_bytes(f"{folder}/.gitignore") is None:
            self.write(f"{folder}/.gitignore", "*\n")
        return folder

    def seen(self) -> list[str]:
        """The files that have been read or written through it."""
        return list(self._before)

    def changed(self) -> list[str]:
        return [path for path, data in self._after.items() if data != self._before[path]]

    def edits(self) -> tuple[Edit, ...]:
        return tuple(
            Edit(path, self._before[path], self._after[path], self._like[path]) for path in self.changed()
        )

    def done(self, title: str) -> ChangeSet:
        notices = tuple(dict.fromkeys(self.notices))
        recorded, reviewed = tuple(self.recorded), tuple(self.reviewed)
        return ChangeSet(
            title,
            self.edits(),
            notices,
            self.typed,
            self.undoes,
            self.routine,
            self.remembered,
            recorded,
            reviewed,
        )
