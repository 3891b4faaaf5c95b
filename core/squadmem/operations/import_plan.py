"""Unpacking a plan that was exported. It never overwrites one."""

from typing import NamedTuple

from squadmem.planning import Planning
from squadmem.plans import transfer
from squadmem.plans.suite import claim


class ImportPlan(NamedTuple):
    zipped: bytes
    name: str = ""  # With none, its name in the zip.
    shared: bool = False

    def plan(self, planning: Planning) -> str:
        packed_name, files = transfer.unpack(self.zipped)
        name = self.name or packed_name
        folder = claim(planning, name, self.shared)
        for path, content in files.items():
            planning.put(f"{folder}/{path}", content)
            planning.typed[f"{packed_name}/{path}"] = content.decode(errors="replace")
        return f"Import plan {name}"
