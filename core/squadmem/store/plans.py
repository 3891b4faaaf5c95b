"""Reading plans."""

from pathlib import Path

from squadmem.errors import SquadmemError
from squadmem.markdown.progress import FIELDS, Phase
from squadmem.model import Memory
from squadmem.plans import resume
from squadmem.plans.suite import Suite, find_suite, owner_of, phase_folders, suites
from squadmem.store import Store
from squadmem.workspace import local

__all__ = ["FIELDS", "Phase", "Plans", "Suite"]


class Plans:
    """A plan's name may be left out while only one is active."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[Suite]:
        return self._with_their_squads(suites(self._store.workspace()))

    def named(self, name: str | None) -> Suite:
        return self._with_their_squads([find_suite(self._store.workspace(), name)])[0]

    def _with_their_squads(self, found: list[Suite]) -> list[Suite]:
        """Each with the name that its Squad has now."""
        if not any(suite.progress.squad for suite in found):
            return found
        ids = self._store.ids()
        owners = (owner_of(suite, ids) for suite in found)
        return [
            suite._replace(progress=suite.progress._replace(squad=owner.name)) if owner else suite
            for suite, owner in zip(found, owners, strict=True)
        ]

    def cold_start(self, name: str | None, budget: int | None = None) -> str:
        workspace = self._store.workspace()
        return resume.resume(workspace, find_suite(workspace, name), budget)

    def faults(self, suite: Suite) -> list[str]:
        """What is wrong with its contract."""
        return [suite.problem] if suite.problem else resume.faults(self._store.workspace(), suite)

    def progress_file(self, suite: Suite) -> Memory:
        return self._store.browse.file(self._store.workspace().file_in(suite.folder, "PROGRESS.md"))

    def phase_files(self, suite: Suite, phase: Phase) -> list[Memory]:
        reader = self._store.ids().reader
        folder = phase_folders(reader.workspace, suite)[phase.number]
        return reader.memories(f"{folder}/{name}" for name in reader.workspace.names(folder))

    def export(self, name: str | None, file: str | None, dry_run: bool = False) -> Path:
        """Pack a suite as one zip, by default under its own name. It never overwrites a file."""
        from squadmem.plans import transfer

        workspace = self._store.workspace()
        suite = find_suite(workspace, name)
        target, data = Path(file or f"{suite.name}.zip"), transfer.export(workspace, suite)
        if target.exists():
            raise SquadmemError(f"{target} exists already. Remove it, or name another file.")
        if not dry_run:
            local.write_new(str(target), data)
        return target
