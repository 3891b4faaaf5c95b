"""What the last review found outdated, for briefs and recall, which cannot wait for git."""

from squadmem.model import Memory
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

FILE = "review/outdated.json"


class OutdatedMarks:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.marks = workspace, local.load(workspace, FILE)

    def of(self, memory: Memory) -> str:
        """It holds until the entry changes."""
        said = self.marks and self.marks.get(f"{memory.key} {memory.checksum}")
        return f"may be outdated: {said}" if said else ""

    def save(self, found: list[tuple[Memory, str]]) -> None:
        local.try_to_save(self._workspace, FILE, {f"{one.key} {one.checksum}": text for one, text in found})
