"""Bringing in another tool's memory, from a folder or from wherever it lies in a repository."""

import contextlib
from functools import partial
from typing import Annotated, NamedTuple

from squadmem.errors import SquadmemError
from squadmem.ids.names import clean_name
from squadmem.importing import banks, entries, files, sources
from squadmem.importing.intake import Intake
from squadmem.importing.sources import Kind
from squadmem.operations.new_squad import found_or_made
from squadmem.planning import Planning
from squadmem.text import slug
from squadmem.workspace.tree import Squad


class ImportMemory(NamedTuple):
    path: str
    squad: Annotated[str, "Where decisions, gotchas and STATE go. A new time/squad is made"] = ""

    def plan(self, planning: Planning) -> str:
        found = sources.find(self.path, planning.workspace)
        intake = Intake(planning, partial(self._squad, planning, found.name), found.left_out)
        for source in found.sources:
            if source.kind is Kind.ADRS:
                entries.add_adrs(intake, source)
            elif source.kind is Kind.BANK:
                banks.add_bank(intake, source)
            elif source.kind is Kind.AUTO_MEMORY:
                files.add_auto_memory(intake, source)
            else:
                files.add_notes(intake, source)
        if not found.sources:
            raise SquadmemError(" ".join([f"{self.path} holds no Markdown to import.", *intake.notices()]))
        if intake.added:
            intake.receipts.save()
        for source in found.sources:
            planning.notices.append(f"Found {source.kind.value} in {source.name_of() or found.name}.")
        planning.notices += intake.notices()
        return intake.title(found.name)

    def _squad(self, planning: Planning, project: str) -> Squad:
        """The one that was named, else this folder's, else a new one named after the project."""
        name = clean_name(self.squad)
        if name and "/" not in name:
            return planning.ids.squad(name)
        if not name:
            with contextlib.suppress(SquadmemError):
                return planning.ids.squad(None)
        return found_or_made(planning, name or f"imported/{slug(project, 60) or 'project'}")
