"""Looking around: the tree, all that one Squad holds, the other folders, and links."""

from typing import NamedTuple

from squadmem import l1, overview
from squadmem.errors import SquadmemError
from squadmem.l1 import L1
from squadmem.model import Hit, Memory, Problem, State
from squadmem.overview import Glance
from squadmem.store import Store
from squadmem.workspace.layout import ARCHIVE, KNOWLEDGE, STAMPER, kind_of
from squadmem.workspace.reader import whole_file
from squadmem.workspace.scan import plans_folder
from squadmem.workspace.tree import Squad

__all__ = ["KNOWLEDGE", "L1", "STAMPER", "Browse", "Glance", "Squad", "SquadPage", "Tree", "kind_of"]


class Tree(NamedTuple):
    squads: list[Squad]
    categories: list[str]  # The folders of the knowledge.
    folders: list[str]  # The other folders of memory that there are.
    plans: str  # The folder that holds the plans.


class SquadPage(NamedTuple):
    state: State
    state_file: Memory | None
    decisions: list[Memory]
    journal: list[Memory]
    gotchas: list[Memory]
    inherited: list[Memory]  # The gotchas of the Squads above it, which its brief has too.
    documents: list[Memory]  # Manuals, other notes, and what a ledger has before its entries.
    problems: list[Problem]
    successors: dict[str, str]
    l1: L1 | None  # Of a Time.


_MOST_SIMILAR = 4


class Browse:
    def __init__(self, store: Store) -> None:
        self._store = store

    def tree(self) -> Tree:
        reader = self._store.ids().reader
        workspace = reader.workspace
        categories = [name for name in workspace.names(KNOWLEDGE) if "." not in name]
        folders = ("incidents", "sessions", ARCHIVE, *reader.settings.extra_folders)
        return Tree(
            reader.squads(), categories, list(filter(workspace.exists, folders)), plans_folder(workspace)
        )

    def squad(self, name: str | None) -> Squad:
        return self._store.ids().squad(name)

    def glances(self, squads: list[Squad] | None = None) -> tuple[list[Glance], list[Problem]]:
        """These Squads or all of them, and what is doubtful in the files that were read for it."""
        ids = self._store.ids()
        found = overview.glances(ids, ids.reader.squads() if squads is None else squads, self._store.today)
        return found, ids.reader.problems()

    def page(self, squad: Squad) -> SquadPage:
        ids = self._store.ids()
        reader = ids.reader
        documents = reader.memories([*squad.paths("foundation"), *squad.paths("note")])
        documents += filter(None, (reader.file(path).preamble for path in squad.files))
        above = [one for one in reader.lineage(squad) if one.name != squad.name]
        inherited = [one for owner in reversed(above) for one in reader.entries([owner], "gotcha")]
        return SquadPage(
            state=reader.state(squad),
            state_file=next(iter(reader.memories([squad.path("state")])), None),
            decisions=reader.entries([squad], "decision"),
            journal=reader.entries([squad], "journal"),
            gotchas=reader.entries([squad], "gotcha"),
            inherited=[gotcha for gotcha in inherited if not gotcha.retirement],
            documents=documents,
            problems=reader.problems(squad.files),
            successors=ids.successors_of([*reader.entries([squad], "decision", "gotcha"), *inherited]),
            l1=l1.of(ids, reader.squads(squad.name) or [squad]) if squad.is_time else None,
        )

    def state(self, name: str) -> State:
        """What a Squad's STATE says. Unlike a glance, it refuses a file that cannot be read."""
        from squadmem.markdown import state

        return state.parse(self._store.workspace().read(self.squad(name).path("state")).text)

    def stamper_notes(self) -> dict[str, list[Memory]]:
        """By type, newest first."""
        from squadmem.brief.stamper import stamper_notes

        return stamper_notes(self._store.ids().reader)

    def files_under(self, folder: str) -> list[tuple[Memory, str | None]]:
        """Without their bodies, newest first, each with its stage if it is an active note."""
        from squadmem.search import catalogue

        return catalogue.files_under(self._store.index(), folder)

    def file(self, path: str) -> Memory:
        """Any file, for looking at or editing. One that cannot be read has no body."""
        reading = self._store.ids().reader.read(path)
        only = reading.memories[0] if reading.memories else None
        return only if only and not only.is_entry else whole_file(path, reading.text)

    def is_shortened(self, note: Memory) -> bool:
        return bool(self._store.ids().reader.original_path(note.path))

    def is_pinned(self, memory: Memory) -> bool:
        from squadmem.search import catalogue

        note = None if memory.is_entry else catalogue.notes(self._store.index()).get(memory.path)
        return bool(note.pinned) if note else memory.pinned

    def doubtful_files(self) -> set[str]:
        from squadmem.search import catalogue

        return {problem.path for problem in catalogue.problems(self._store.index())}

    def similar(self, text: str, kind: str, by_meaning: bool = True) -> list[Hit]:
        """Earlier entries of one kind, from any Squad, that resemble one being typed."""
        from squadmem.search.query import Query

        asked = Query(chunks=tuple(text[:1000].split()), kinds=(kind,), unfinished=True)
        hits = self._store.lookup(asked, _MOST_SIMILAR, count=False, by_meaning=by_meaning).hits
        return [hit for hit in hits if hit.score > hits[0].score / 4 and (hit.strong or not hit.by_meaning)]

    def supersessions_of(self, memory: Memory) -> tuple[Memory | None, list[Memory]]:
        """The entry that superseded this one, and those that it superseded."""
        ids = self._store.ids()
        older = (ids.entry(reference, memory.id) for reference in memory.supersedes)
        return ids.successor(memory), list(filter(None, older))

    def wiki_page(self, name: str) -> Memory:
        from squadmem.health.check import wiki_names

        ids = self._store.ids()
        if found := wiki_names(self._store.index(), ids).find(name):
            return ids.memory(found)
        raise SquadmemError(f"No memory is called {name!r}. Search for it instead.")

    def linked_file(self, source: str, target: str) -> Memory:
        """`source` is the file that holds the link."""
        from squadmem.ids.links import linked_file

        if found := linked_file(self._store.ids(), source, target):
            return found
        raise SquadmemError(
            f"{target} is neither an http(s) page nor a file in this workspace, so it is not opened."
        )

    def on_disk(self, path: str) -> str:
        """Where an editor finds a file."""
        return self._store.workspace().locate(path)
