"""Merging two commits by meaning, in git's object store, where a failure leaves nothing behind."""

import datetime as dt
import re
import tempfile
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from squadmem.decay.plan import same_header
from squadmem.errors import SquadmemError
from squadmem.markdown import ledger, note, state
from squadmem.markdown.document import decode
from squadmem.markdown.lines import merge_lines
from squadmem.markdown.merge import merge_ledger, merge_state
from squadmem.model import LEDGER_KINDS
from squadmem.sync.repo import Repo, Staging
from squadmem.workspace import git
from squadmem.workspace.layout import STAMPER, USAGE, home_of, kind_of


class ConflictError(SquadmemError):
    """Both sides changed the same text in a file that has no merge by meaning."""


class Sides(NamedTuple):
    base: bytes | None
    ours: bytes | None
    theirs: bytes | None


def merge_file(path: str, sides: Sides) -> tuple[bytes | None, str]:
    """A file that both sides changed, and the STATE text that lost, if any. Raises ConflictError."""
    kind = kind_of(path)
    if kind == "l1":
        return sides.ours or sides.theirs, ""  # It is recomputed afterwards.
    if path.startswith(USAGE + "/"):  # One clone wrote both, and the later holds all of the earlier.
        return max(
            sides[1:], key=lambda data: int((re.findall(rb'"folded": (\d{1,15})', data or b"") or [0])[0])
        ), ""
    if sides.ours is None or sides.theirs is None:
        if kind in (*LEDGER_KINDS, "state"):
            return sides.ours or sides.theirs, ""
        raise ConflictError(path)
    if kind not in (*LEDGER_KINDS, "state") and path.lower() != f"{STAMPER}/memory.md":
        return _as_git_would(path, sides), ""
    base, ours, theirs = (decode(data, path) for data in sides)
    if kind == "state":
        later, earlier = sorted(
            (ours.text, theirs.text), key=lambda text: (state.closed_at(text), text), reverse=True
        )
        text, losers = merge_state(base.text, later, earlier)
        lost = "\n\n".join(re.sub(r"\A#+ *(.*)", r"**\1**", body) for body in losers.values() if body)
        return (
            ours.encode(text),
            lost
            and (
                "Two sessions changed the same part of STATE. The later close stayed; "
                f"this is the other text.\n\n{lost}"
            ),
        )
    merged = (merge_ledger if kind in LEDGER_KINDS else merge_lines)(base.text, ours.text, theirs.text)
    if merged is None:
        raise ConflictError(path)
    return ours.encode(merged), ""


def _as_git_would(path: str, sides: Sides) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in sides._asdict().items():
            Path(scratch, name).write_bytes(data or b"")
        try:
            return git.run(Path(scratch), "merge-file", "-p", "ours", "base", "theirs")
        except git.GitError:
            raise ConflictError(path) from None


class Merge:
    def __init__(self, repo: Repo, staging: Staging, ours: str, theirs: str, today: dt.date) -> None:
        self.repo, self.staging, self.today = repo, staging, today
        self.commits = (git.ask(repo.top, "merge-base", ours, theirs) or repo.empty_tree(), ours, theirs)
        self.files: dict[str, bytes | None] = {}
        self.notices: list[str] = []
        self._read: dict[str, Sides] = {}

    def _sides(self, path: str) -> Sides:
        """Each read costs three git processes, so a path is read once."""
        if path not in self._read:
            self._read[path] = Sides(
                *(self.repo.blob(commit, self.repo.prefix + path) for commit in self.commits)
            )
        return self._read[path]

    def run(self) -> None:
        """Leave the merged tree in the staging index."""
        repo = self.repo
        self.staging.git("read-tree", "-i", "-m", "--aggressive", *self.commits)
        unmerged = [line.split("\t", 1) for line in git.names(self.staging.git("ls-files", "-u", "-z"))]
        modes, lost, conflicts = {path: info[:6] for info, path in unmerged}, {}, []
        for path, mode in modes.items():
            inner, sides = repo.inner(path), Sides(*(repo.blob(commit, path) for commit in self.commits))
            try:
                if not mode.startswith("100"):  # A link or a submodule.
                    raise ConflictError(path)
                if inner.startswith("knowledge/") and kind_of(inner):
                    self.files[path] = self._note(inner, sides)
                elif inner.startswith("archive/") and kind_of(inner) and sides.base is None:
                    self.files[path] = self._original(inner, sides)
                else:
                    self.files[path], lost[path] = merge_file(inner, sides)
                if None in sides[1:] and kind_of(inner) in (*LEDGER_KINDS, "state"):
                    self.notices.append(
                        f"{path} was removed or renamed on one side and changed on the other, so it stays."
                    )
            except SquadmemError:
                conflicts.append(path)
        if conflicts:
            raise ConflictError(
                f"{', '.join(conflicts[:10])}: changed in the same place here and on the remote. "
                "Nothing was changed. "
                "Commit it, run `git pull --no-rebase`, resolve the conflict, then sync again."
            )
        self.staging.put(self.files, modes)
        for path, text in lost.items():
            if text:
                self._journal(path, text)
                self.notices.append(
                    f"Both sides changed a section of {path}. The earlier text is in the journal."
                )

    def _journal(self, state_path: str, text: str) -> None:
        default, tree = state_path.rpartition("/")[0] + "/journal.md", self.staging.tree()
        path = next(
            (p for p in git.names(self.staging.git("ls-files", "-z")) if p.lower() == default.lower()),
            default,
        )
        document, title = decode(self.repo.blob(tree, path), path), state.HEADINGS["replaced"][0]
        parsed = ledger.parse(document.text or "# Journal\n")
        if not ledger.holds(parsed, None, title, text):
            self.staging.put({path: document.encode(ledger.add(parsed, self.today, title, text, path))})

    def _note(self, path: str, sides: Sides) -> bytes | None:
        """An edit outranks decay, whose text is all in the archive anyway."""
        base, *texts = (decode(data, path).text for data in sides)
        was, *now = (note.parse(text, path).ageing for text in (base, *texts))
        full = self._sides(was.original).base if was.original else sides.base

        def rank(n: int) -> int:
            """0: shortened, 1: archived, 2: shortened after an edit, 3: regrown, 4: edited."""
            if sides[n + 1] is None:
                return 1
            if now[n].original and not now[n].edited and (not base or same_header(texts[n], base)):
                return 0 if self._sides(now[n].original)[n + 1] == full else 2
            return 3 if sides[n + 1] == full else 4

        ranks = [rank(0), rank(1)]
        if ranks == [4, 4]:
            return _as_git_would(path, sides)
        kept = int(ranks[1] > ranks[0])
        # The other side may have taken the original out of the archive.
        if (original := now[kept].original) and self._sides(original)[2 - kept] is None:
            self.files[self.repo.prefix + original] = self._sides(original)[kept + 1]
        if ranks[kept] == 4 and not was.original:  # The edited note takes the place of its archived copy.
            for copy in self._archived[1 - kept].get(home_of(path), ()):
                if self._sides(copy)[2 - kept] == sides.base and not self._sides(copy)[kept + 1]:
                    self.files[self.repo.prefix + copy] = None
        return sides[kept + 1]

    @cached_property
    def _archived(self) -> list[dict[str, list[str]]]:
        """What each side changed in the archive, by the note that it came from."""
        found: list[dict[str, list[str]]] = [{}, {}]
        for side, commit in zip(found, self.commits[1:], strict=True):
            for path in map(self.repo.inner, self.repo.changed(self.commits[0], commit)):
                if path.startswith("archive/"):
                    side.setdefault(home_of(path), []).append(path)
        return found

    def _original(self, path: str, sides: Sides) -> bytes | None:
        """Both sides archived different texts under one name. An edited one takes it, and no text goes."""
        unedited = self._sides(home_of(path)).base
        winner, loser = (sides.theirs, sides.ours) if sides.ours == unedited else (sides.ours, sides.theirs)
        if loser != unedited:
            stem = re.sub(r"~\d+$", "", path[:-3])
            names = (f"{stem}~{n}.md" for n in range(2, 1000))
            free = next(
                name
                for name in names
                if not any(self._sides(name)) and self.repo.prefix + name not in self.files
            )
            self.files[self.repo.prefix + free] = loser
        return winner
