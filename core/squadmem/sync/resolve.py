"""Merging two commits by meaning, in git's object store, where a failure leaves nothing behind."""

import datetime as dt
import re
import tempfile
from collections.abc import Callable
from enum import Enum, IntEnum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from squadmem.decay.moves import same_header
from squadmem.errors import SquadmemError
from squadmem.l1 import is_generated
from squadmem.markdown import ledger, note, state
from squadmem.markdown.document import decode
from squadmem.markdown.lines import merge_lines
from squadmem.markdown.merge import merge_ledger, merge_state
from squadmem.model import LEDGER_KINDS
from squadmem.sync.repo import Repo, Staging
from squadmem.workspace import git
from squadmem.workspace.layout import STAMPER, USAGE, home_of, is_active_note, is_archived, kind_of

_SQUAD_MEMORY = (*LEDGER_KINDS, "state")


class ConflictError(SquadmemError):
    """Both sides changed the same text in a file that has no merge by meaning."""


class Side(Enum):
    OURS = auto()
    THEIRS = auto()

    @property
    def other(self) -> "Side":
        return Side.THEIRS if self is Side.OURS else Side.OURS


class Sides(NamedTuple):
    base: bytes | None
    ours: bytes | None
    theirs: bytes | None

    def on(self, side: Side) -> bytes | None:
        return self.ours if side is Side.OURS else self.theirs

    @property
    def removed_on_one(self) -> bool:
        return self.ours is None or self.theirs is None


class Fate(IntEnum):
    """What one side did to a note. Of two, the one further down this list survives the merge."""

    SHORTENED = auto()
    ARCHIVED = auto()
    EDITED_THEN_SHORTENED = auto()
    REGROWN = auto()
    EDITED = auto()


def merge_file(path: str, sides: Sides) -> tuple[bytes | None, str]:
    """A file that both sides changed, and the STATE text that lost, if any. Raises ConflictError."""
    kind = kind_of(path)
    if kind == "l1":
        # It is recomputed afterwards, which moves whatever either side typed into it to a note.
        both = [data for data in (sides.ours, sides.theirs) if data]
        typed = [data for data in both if not is_generated(data.decode(errors="replace"))]
        return b"\n".join(typed or both[:1]), ""
    if path.startswith(USAGE + "/"):  # One clone wrote both, and the later holds all of the earlier.
        return max(sides.ours, sides.theirs, key=_folded), ""
    if sides.removed_on_one:
        if kind in _SQUAD_MEMORY:
            return sides.ours or sides.theirs, ""
        raise ConflictError(path)
    if kind == "state":
        return _by_section(path, sides)
    if kind in LEDGER_KINDS:
        return _as_text(merge_ledger, path, sides), ""
    if path.lower() == f"{STAMPER}/memory.md":
        return _as_text(merge_lines, path, sides), ""
    return _as_git_would(path, sides), ""


def _folded(usage: bytes | None) -> int:
    """How much of its clone's log a file of access counts holds."""
    match = re.search(rb'"folded": (\d{1,15})', usage or b"")
    return int(match[1]) if match else 0


def _by_section(path: str, sides: Sides) -> tuple[bytes, str]:
    """The merged STATE, and the earlier close's text wherever the later one replaced it."""
    base, ours, theirs = (decode(data, path) for data in sides)
    earlier, later = sorted((ours.text, theirs.text), key=lambda text: (state.closed_at(text), text))
    text, losers = merge_state(base.text, later, earlier)
    lost = "\n\n".join(re.sub(r"\A#+ *(.*)", r"**\1**", body) for body in losers.values() if body)
    if lost:
        lost = (
            "Two sessions changed the same part of STATE. The later close stayed; "
            f"this is the other text.\n\n{lost}"
        )
    return ours.encode(text), lost


def _as_text(merge: Callable[[str, str, str], str | None], path: str, sides: Sides) -> bytes:
    base, ours, theirs = (decode(data, path) for data in sides)
    merged = merge(base.text, ours.text, theirs.text)
    if merged is None:
        raise ConflictError(path)
    return ours.encode(merged)


def _as_git_would(path: str, sides: Sides) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in sides._asdict().items():
            Path(scratch, name).write_bytes(data or b"")
        try:
            return git.run(Path(scratch), "merge-file", "-p", "ours", "base", "theirs")
        except git.GitError:
            raise ConflictError(path) from None


def _ageing(path: str, data: bytes | None) -> note.Ageing:
    return note.parse(decode(data, path).text, path).ageing


def _is_as_decay_left_it(path: str, data: bytes, base: bytes | None) -> bool:
    """Whether a note is shortened, with no edit to its shortened text or to its header."""
    ageing = _ageing(path, data)
    if not ageing.original or ageing.edited:
        return False
    before = decode(base, path).text
    return not before or same_header(decode(data, path).text, before)


class Merge:
    def __init__(self, repo: Repo, staging: Staging, ours: str, theirs: str, today: dt.date) -> None:
        self.repo = repo
        self.staging = staging
        self.today = today
        self.base = git.ask(repo.top, "merge-base", ours, theirs) or repo.empty_tree()
        self.ours = ours
        self.theirs = theirs
        self.files: dict[str, bytes | None] = {}
        self.notices: list[str] = []
        self._lost: dict[str, str] = {}  # The text that lost, by its STATE's path.
        self._read: dict[str, Sides] = {}

    def run(self) -> None:
        """Leave the merged tree in the staging index."""
        self.staging.git("read-tree", "-i", "-m", "--aggressive", self.base, self.ours, self.theirs)
        modes = self._unmerged()
        conflicts = []
        for path, mode in modes.items():
            try:
                self._resolve(path, mode)
            except SquadmemError:
                conflicts.append(path)
        if conflicts:
            raise ConflictError(
                f"{', '.join(conflicts[:10])}: changed in the same place here and on the remote. "
                "Nothing was changed. "
                "Commit it, run `git pull --no-rebase`, resolve the conflict, then sync again."
            )
        self.staging.put(self.files, modes)
        for path, text in self._lost.items():
            self._journal(path, text)
            self.notices.append(
                f"Both sides changed a section of {path}. The earlier text is in the journal."
            )

    def _unmerged(self) -> dict[str, str]:
        """The mode of each path that both sides changed."""
        modes = {}
        for line in git.names(self.staging.git("ls-files", "-u", "-z")):
            info, path = line.split("\t", 1)
            modes[path] = info.partition(" ")[0]
        return modes

    def _blobs(self, path: str) -> Sides:
        return Sides(*(self.repo.blob(commit, path) for commit in (self.base, self.ours, self.theirs)))

    def _sides(self, inner: str) -> Sides:
        """Each read costs three git processes, so a path is read once."""
        if inner not in self._read:
            self._read[inner] = self._blobs(self.repo.prefix + inner)
        return self._read[inner]

    def _resolve(self, path: str, mode: str) -> None:
        if not mode.startswith("100"):  # A link or a submodule.
            raise ConflictError(path)
        inner = self.repo.inner(path)
        kind = kind_of(inner)
        sides = self._blobs(path)
        if is_active_note(inner) and kind:
            self.files[path] = self._note(inner, sides)
        elif is_archived(inner) and kind and sides.base is None:
            self.files[path] = self._original(inner, sides)
        else:
            self.files[path], lost = merge_file(inner, sides)
            if lost:
                self._lost[path] = lost
        if sides.removed_on_one and kind in _SQUAD_MEMORY:
            self.notices.append(
                f"{path} was removed or renamed on one side and changed on the other, so it stays."
            )

    def _journal(self, state_path: str, text: str) -> None:
        tree = self.staging.tree()
        default = state_path.rpartition("/")[0] + "/journal.md"
        tracked = git.names(self.staging.git("ls-files", "-z"))
        path = next((path for path in tracked if path.lower() == default.lower()), default)
        document = decode(self.repo.blob(tree, path), path)
        parsed = ledger.parse(document.text or "# Journal\n")
        title = state.heading("replaced", "en")
        if not ledger.holds(parsed, None, title, text):
            self.staging.put({path: document.encode(ledger.add(parsed, self.today, title, text, path))})

    def _note(self, path: str, sides: Sides) -> bytes | None:
        """An edit outranks decay, whose text is all in the archive anyway."""
        old_original = _ageing(path, sides.base).original
        full = self._sides(old_original).base if old_original else sides.base
        ours = self._fate(path, sides, Side.OURS, full)
        theirs = self._fate(path, sides, Side.THEIRS, full)
        if ours is Fate.EDITED and theirs is Fate.EDITED:
            return _as_git_would(path, sides)
        winner = Side.THEIRS if theirs > ours else Side.OURS
        kept = sides.on(winner)
        if original := _ageing(path, kept).original:
            self._keep_original(original, winner)
        if Fate.EDITED in (ours, theirs) and not old_original:
            self._drop_archived_copies(path, sides.base, winner)
        return kept

    def _fate(self, path: str, sides: Sides, side: Side, full: bytes | None) -> Fate:
        """`full` is the note's whole text before the sides parted."""
        data = sides.on(side)
        if data is None:
            return Fate.ARCHIVED
        if _is_as_decay_left_it(path, data, sides.base):
            original = self._sides(_ageing(path, data).original).on(side)
            return Fate.SHORTENED if original == full else Fate.EDITED_THEN_SHORTENED
        return Fate.REGROWN if data == full else Fate.EDITED

    def _keep_original(self, original: str, winner: Side) -> None:
        """The other side may have taken the winner's original out of the archive."""
        sides = self._sides(original)
        if sides.on(winner.other) is None:
            self.files[self.repo.prefix + original] = sides.on(winner)

    def _drop_archived_copies(self, path: str, unedited: bytes | None, editor: Side) -> None:
        """The edited note takes the place of the copy that the other side archived."""
        for copy in self._archived[editor.other].get(home_of(path), ()):
            sides = self._sides(copy)
            if sides.on(editor.other) == unedited and not sides.on(editor):
                self.files[self.repo.prefix + copy] = None

    @cached_property
    def _archived(self) -> dict[Side, dict[str, list[str]]]:
        return {Side.OURS: self._archived_in(self.ours), Side.THEIRS: self._archived_in(self.theirs)}

    def _archived_in(self, commit: str) -> dict[str, list[str]]:
        """What one side changed in the archive, by the note that it came from."""
        copies: dict[str, list[str]] = {}
        for path in map(self.repo.inner, self.repo.changed(self.base, commit)):
            if is_archived(path):
                copies.setdefault(home_of(path), []).append(path)
        return copies

    def _original(self, path: str, sides: Sides) -> bytes | None:
        """Both sides archived different texts under one name. An edited one takes it, and no text goes."""
        unedited = self._sides(home_of(path)).base
        winner = Side.THEIRS if sides.ours == unedited else Side.OURS
        displaced = sides.on(winner.other)
        if displaced != unedited:
            self.files[self.repo.prefix + self._free_name(path)] = displaced
        return sides.on(winner)

    def _free_name(self, path: str) -> str:
        """The first numbered name beside `path` that neither a side nor this merge uses."""
        stem = re.sub(r"~\d+$", "", path[: -len(".md")])
        names = (f"{stem}~{n}.md" for n in range(2, 1000))
        return next(
            name for name in names if not any(self._sides(name)) and self.repo.prefix + name not in self.files
        )
