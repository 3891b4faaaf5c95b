"""The tree that merges two commits: memory by meaning, and all else by git. No working file is touched."""

import contextlib
import datetime as dt
import posixpath

from squadmem.errors import SquadmemError
from squadmem.markdown import appending, ledger, state
from squadmem.markdown.document import decode
from squadmem.model import LEDGER_KINDS
from squadmem.sync import objects, refiled, renames
from squadmem.sync.decayed import Notes
from squadmem.sync.draft import Commit, drafting
from squadmem.sync.objects import Entry
from squadmem.sync.repo import UNCHANGED, Repo
from squadmem.sync.resolve import merge_file
from squadmem.sync.versions import ConflictError, Side, Versions
from squadmem.workspace import git
from squadmem.workspace.layout import ARCHIVE, KNOWLEDGE, decays, kind_of, time_of


class Merge:
    def __init__(self, repo: Repo, base: str, ours: Commit, theirs: Commit, today: dt.date) -> None:
        self._repo, self._today, self._theirs = repo, today, theirs
        self._commits = (base, ours.name, theirs.name)
        self._files = self._changed_files()
        self._merged: dict[str, Entry | None] = {}
        self._conflicts: list[str] = []
        self.notices: list[str] = []

    def _changed_files(self) -> dict[str, Versions[Entry]]:
        base, *sides = self._commits
        ours, theirs = (objects.changes(self._repo, base, side) for side in sides)
        return {
            path: Versions(old, ours.get(path, (old, old))[1], theirs.get(path, (old, old))[1])
            for path, (old, _) in (ours | theirs).items()
        }

    def tree(self) -> str:
        repo = self._repo
        if any(file.ours != file.base and not repo.is_memory(path) for path, file in self._files.items()):
            self._merge_the_rest()
        ours, theirs = map(self._moved_squads, Side)
        self._conflicts += [f"times/{name}" for name in ours if theirs.get(name, ours[name]) != ours[name]]
        for side, squads in zip(Side, (ours, theirs), strict=True):
            self._follow_squads(side, squads)
            self._follow_files(side)
        memory = {path: file for path, file in self._files.items() if repo.is_memory(path)}
        self._merged |= {path: file.changed for path, file in memory.items()}
        self._settle({path: file for path, file in memory.items() if file.is_contested})
        self._follow_entries(memory)
        if self._conflicts:
            raise ConflictError(
                f"{', '.join(self._conflicts[:10])}: changed in the same place here and on the remote. "
                f"{UNCHANGED} Commit it, run `git pull --no-rebase`, resolve the conflict, then sync again."
            )
        with drafting(repo, self._theirs) as draft:
            draft.put(self._merged)
            return draft.tree(from_parent=True)[0]

    def _merge_the_rest(self) -> None:
        """With the user's own merge drivers and settings. What git makes of memory is not used."""
        repo, (_, ours, theirs) = self._repo, self._commits
        options = ("--write-tree", "-z", "--name-only", "--no-messages")
        try:
            said = git.run(repo.top, "-c", "merge.squadmem.driver=true", "merge-tree", *options, ours, theirs)
        except git.GitError as error:
            if error.code != 1 or not error.output:
                raise SquadmemError(f"Merging more than memory needs git 2.38. {UNCHANGED} {error}") from None
            said = error.output
        tree, *conflicts = git.names(said)
        self._conflicts += [path for path in conflicts if not repo.is_memory(path)]
        changed = objects.changes(repo, theirs, tree)
        self._merged |= {path: change.new for path, change in changed.items() if not repo.is_memory(path)}

    def _removed_by(self, side: Side) -> list[str]:
        return [path for path, file in self._files.items() if file.base and not file[side]]

    def _moved_squads(self, side: Side) -> dict[str, str]:
        if not any(time_of(self._repo.inner(path)) for path in self._removed_by(side)):
            return {}
        return renames.moved_squads(self._repo, self._commits[0], self._commits[side])

    def _follow_squads(self, side: Side, squads: dict[str, str]) -> None:
        repo = self._repo
        for path, file in list(self._files.items()):
            if squads and repo.inner(path) and not file[side] and file[side.other] not in (None, file.base):
                new = repo.prefix + renames.followed(repo.inner(path), squads, is_new=not file.base)
                if new != path:
                    self._move(path, new, side)
                    folder = repo.inner(posixpath.dirname(new)).removesuffix("/memory")
                    self.notices.append(
                        f"One side moved memory to {folder}, and the other's changes follow it."
                    )

    def _follow_files(self, side: Side) -> None:
        if edited := [path for path in self._removed_by(side) if self._files[path].is_contested]:
            moves = renames.moved_files(self._repo, self._commits[0], self._commits[side])
            for path in moves.keys() & edited:
                self._move(path, moves[path], side)

    def _move(self, old: str, new: str, mover: Side) -> None:
        """Go on as if the other side had made its change at the new path."""
        file, there = self._files[old], self._files.get(new, Versions(None, None, None))
        if there[mover.other]:  # It has put a file there too.
            self._conflicts.append(old)
            return
        sides = (there.ours, file.theirs) if mover is Side.OURS else (file.ours, there.theirs)
        self._files[new], self._files[old] = Versions(file.base, *sides), Versions(file.base, None, None)

    def _settle(self, contested: dict[str, Versions[Entry]]) -> None:
        repo = self._repo
        entries = [(path, entry) for path, file in contested.items() for entry in file if entry]
        data = objects.read(repo, [(path, entry) for path, entry in entries if entry.is_file])
        notes = Notes(self._notes() if any(map(decays, map(repo.inner, contested))) else {}, data)
        lost = {}
        for path, file in contested.items():
            try:
                if not all(entry in data for entry in file if entry):
                    raise ConflictError(path)
                if not notes.settle(repo.inner(path)):
                    lost[path] = self._by_meaning(path, Versions(*(entry and data[entry] for entry in file)))
            except SquadmemError:
                self._conflicts.append(path)
        self._merged |= {repo.prefix + path: entry for path, entry in notes.merged.items()}
        for path, text in lost.items():
            if text:
                self._journal(path, text)

    def _follow_entries(self, memory: dict[str, Versions[Entry]]) -> None:
        repo = self._repo
        ledgers = {
            path: entry
            for path in memory
            if kind_of(repo.inner(path)) in LEDGER_KINDS
            and (entry := self._merged.get(path))
            and entry.is_file
        }
        contested = {
            path: memory[path] for path in ledgers if memory[path].is_contested and all(memory[path])
        }
        if not contested or len(ledgers) < 2 or self._conflicts:
            return
        versions = [(path, entry) for path, file in contested.items() for entry in file if entry]
        data = objects.read(repo, [*ledgers.items(), *versions])
        readable = {}
        for path, entry in ledgers.items():
            with contextlib.suppress(SquadmemError):
                readable[path] = decode(data[entry], path)
        texts = {path: document.text for path, document in readable.items()}
        for path in sorted(contested.keys() & texts.keys()):
            base, *sides = (decode(entry and data[entry], path).text for entry in contested[path])
            for mover in sides:
                refiled.reunite(texts, path, base, mover, repo.workspace.settings.date_order)
        for path, document in readable.items():
            if texts[path] != document.text:
                self._merged[path] = objects.store(
                    repo, path, document.encode(texts[path]), like=ledgers[path]
                )

    def _notes(self) -> dict[str, Versions[Entry]]:
        before = objects.listing(self._repo, self._commits[0], KNOWLEDGE, ARCHIVE)
        files = {path: Versions(entry, entry, entry) for path, entry in before.items()} | self._files
        return {self._repo.inner(path): file for path, file in files.items()}

    def _by_meaning(self, path: str, sides: Versions[bytes]) -> str:
        """Gives the text that lost."""
        repo, file = self._repo, self._files[path]
        merged, lost = merge_file(repo.workspace, repo.inner(path), sides)
        known = dict(zip(sides, file, strict=True))
        if merged is not None and merged not in known:
            known[merged] = objects.store(repo, path, merged, like=file.ours)
        self._merged[path] = known.get(merged)
        if sides.removed_on_one and kind_of(repo.inner(path)) in (*LEDGER_KINDS, "state"):
            self.notices.append(f"One side removed {path} and the other wrote in it, so what it wrote stays.")
        return lost

    def _journal(self, state_path: str, text: str) -> None:
        repo, folder = self._repo, posixpath.dirname(state_path)
        beside = objects.listing(repo, self._theirs.name, repo.inner(folder)) | self._merged
        default = f"{folder}/journal.md"
        path = next(
            (path for path, entry in beside.items() if entry and path.lower() == default.lower()), default
        )
        entry = beside.get(path)
        document = decode(entry and objects.read(repo, [(path, entry)])[entry], path)
        parsed, title = ledger.parse(document.text or "# Journal\n"), state.heading("replaced", "en")
        if not ledger.holds(parsed, None, title, text):
            written = document.encode(appending.add(parsed, path, appending.New(self._today, title, text)))
            self._merged[path] = objects.store(repo, path, written, like=entry)
        self.notices.append(
            f"Both sides changed a section of {state_path}. The earlier text is in the journal."
        )
