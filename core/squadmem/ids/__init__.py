"""Names and ids: what each one means now, wherever its file or folder has been moved since.

An id is a path, so any editor can change it. Nothing is rewritten when that happens: a stored
reference is followed each time, from the files alone, so that every clone comes to the same answer.
"""

import contextlib
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from squadmem.errors import SquadmemError, unknown
from squadmem.ids import entries, files, names
from squadmem.ids.entries import split_id
from squadmem.ids.ledgers import Claim, Ledgers
from squadmem.model import LEDGER_KINDS, Memory, Reference, Retirement
from squadmem.text import clip, slug
from squadmem.workspace import places
from squadmem.workspace.layout import kind_of
from squadmem.workspace.reader import Reader, whole_file
from squadmem.workspace.scan import memory_paths
from squadmem.workspace.tree import Squad
from squadmem.workspace.walk import Walk

__all__ = ["Ids", "split_id"]


class Supersessions(NamedTuple):
    """The one rule: an entry is superseded when any other entry in the workspace says so."""

    successors: dict[str, str]  # For each superseded id, the id of the entry that replaced it.
    lost: list[Claim]  # Those that name an entry which is nowhere.


class Ids:
    """Answers for the workspace as one reader sees it."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._ledgers = Ledgers(reader)
        self._supersessions: Supersessions | None = None
        self._squads: dict[tuple[str, Sequence[str]], Squad | None] = {}
        self._paths: list[str] | None = None
        self._former: dict[str, dict[str, str]] = {}

    # What people type.

    def squad(self, name: str | None) -> Squad:
        """A Squad by its whole name, else by a unique tail. With no name, the current folder's."""
        if name and name != ".":
            return names.find_squad(self.reader, name)
        if squad := places.squad_at(self.reader.workspace, Path.cwd(), self.former_squad):
            return squad
        raise SquadmemError("This folder is in no Squad. Name one; `squadmem tree` lists them.")

    def file(self, name: str, among: Collection[str] | None = None) -> str | None:
        """A file by its path, a unique end of it, or a path that it had before it moved."""
        name = name.strip().replace("\\", "/").removeprefix("./")
        is_there = self._exists(name) if among is None else name in among
        if is_there:
            return name
        paths = self._all_paths() if among is None else among
        found = files.by_tail(self.reader, name, paths) or self._moved_file(name, paths)
        return found if found in paths else None

    def memory(self, name: str) -> Memory:
        """One memory by its id, or by an id that it had. Its file may be named as `file` takes it."""
        path, entry = split_id(name.strip().replace("\\", "/").removeprefix("./"))
        if not path:
            path, entry = name, ""
        if not entry or not self._ledgers_may_have_moved(path):
            path = self.file(path) or path
        reading = self.reader.file(path)
        if not reading.text and reading.problems:
            raise SquadmemError(str(reading.problems[0]))
        if entry:
            found = self._entry_at(f"{path}#{entry}") or self.entry(Reference(f"{path}#{slug(entry, 100)}"))
            if not found and entry in self._former_slugs(path):  # It was a legend, say.
                found = whole_file(path, reading.text)
        elif reading.text and kind_of(path) in LEDGER_KINDS:
            found = whole_file(path, reading.text)
        else:
            found = next(iter(reading.memories), None)
        if not found:
            known = [memory.id for memory in reading.memories]
            raise unknown("memory", clip(name, 200), known, "`squadmem lookup` prints ids.")
        return found

    # What was written down earlier.

    def follow(self, references: Iterable[Reference], source: str = "") -> dict[Reference, str]:
        """The id that each reference to an entry leads to now. `source` is the entry that holds them."""
        followed = {reference: self._follow(reference, source) for reference in references}
        self._ledgers.save()
        return {reference: found for reference, found in followed.items() if found}

    def follow_to(self, references: Iterable[Reference], these: Sequence[Memory]) -> dict[Reference, str]:
        """Like `follow`, for only the references that lead to one of these entries. It reads far less."""
        known = {memory.id for memory in these}
        references = list(references)
        direct = {reference: reference.id for reference in references if reference.id in known}
        others = [reference for reference in references if reference not in direct]
        likely = entries.resembling(others, these, self._ledgers) if others and these else []
        return direct | {old: new for old, new in self.follow(likely).items() if new in known}

    def entry(self, reference: Reference, source: str = "") -> Memory | None:
        found = self.follow([reference], source).get(reference)
        return self._entry_at(found) if found else None

    def former_squad(self, name: str, fingerprints: Sequence[str] = ()) -> Squad | None:
        """The Squad that has this name, or had it. `fingerprints` are of some entries that it held."""
        if (name, fingerprints) not in self._squads:
            self._squads[name, fingerprints] = names.follow_squad(
                self.reader, name, fingerprints, self._ledgers
            )
            self._ledgers.save()
        return self._squads[name, fingerprints]

    def supersessions(self) -> Supersessions:
        if self._ledgers.catch_up() or self._supersessions is None:
            self._supersessions = self._follow_claims()
            self._ledgers.save()
        return self._supersessions

    def _follow_claims(self) -> Supersessions:
        followed = {claim: self._follow(claim.reference, claim.source) for claim in self._ledgers.claims()}
        pairs, lost = self._ledgers.settled(), []
        everyone = {*pairs, *((old, claim.source) for claim, old in followed.items())}
        for claim, old in followed.items():
            # A look-alike that supersedes this very entry is the old decision taken again.
            if old and (old == claim.reference.id or (claim.source, old) not in everyone):
                pairs.append((old, claim.source))
            else:
                lost.append(claim)
        # A slug starts with its date, so of two successors the later one stands.
        pairs.sort(key=lambda pair: split_id(pair[1])[::-1])
        return Supersessions(dict(pairs), lost)

    def _follow(self, reference: Reference, source: str) -> str | None:
        if found := entries.follow(reference, source, self._ledgers, self._moved_ledger):
            return found
        path, name = split_id(reference.id)
        found = f"{path}#{self._former_slugs(path).get(name, '')}"
        return None if found.endswith("#") or found == source else found

    def _former_slugs(self, path: str) -> dict[str, str]:
        if path not in self._former and path in self._ledgers:
            from squadmem.ids.former import former_slugs

            self._former[path] = former_slugs(self.reader.glimpse(path), self.reader.settings.date_order)
        return self._former.get(path, {})

    def in_force(self, entries: Iterable[Memory]) -> list[Memory]:
        """Those that neither their own text nor another entry retires."""
        superseded = self.supersessions().successors
        return [entry for entry in entries if not entry.retired and entry.id not in superseded]

    def _moved_ledger(self, path: str) -> str | None:
        return files.moved(path, (), self.former_squad)

    def successor(self, memory: Memory) -> Memory | None:
        newer = self.supersessions().successors.get(memory.id) if memory.is_entry else None
        return self._entry_at(newer) if newer else self.named_successor(memory.retirement)

    def successors_of(self, memories: Iterable[Memory]) -> dict[str, str]:
        """By id: the workspace's supersessions, with those that these memories' retirements name."""
        named = {one.id: self.named_successor(one.retirement) for one in memories if one.retirement}
        return {old: new.id for old, new in named.items() if new} | self.supersessions().successors

    def named_successor(self, retirement: str) -> Memory | None:
        """The one that a retirement names, which may be of any kind."""
        with contextlib.suppress(SquadmemError):
            if retirement and (name := Retirement.read(retirement).successor):
                return self.memory(name)
        return None

    def _entry_at(self, memory_id: str) -> Memory | None:
        held = self.reader.read(split_id(memory_id)[0]).memories
        return next((memory for memory in held if memory.id == memory_id), None)

    def _exists(self, path: str) -> bool:
        planned = self.reader.planned
        return planned[path] is not None if path in planned else self.reader.workspace.is_file(path)

    def _ledgers_may_have_moved(self, path: str) -> bool:
        """A ledger's whole path that is gone says less about an entry than the entry's own slug does."""
        return kind_of(path) in LEDGER_KINDS and not self._exists(path)

    def _all_paths(self) -> list[str]:
        if self._paths is None:
            self._paths = memory_paths(Walk(self.reader.workspace))
        return self._paths

    def _moved_file(self, path: str, paths: Collection[str]) -> str | None:
        return files.moved(path, paths, self.former_squad)
