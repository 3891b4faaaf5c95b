"""Taking away the link of a folder of a code repository."""

from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.operations.link import links_of
from squadmem.planning import Planning


class Unlink(NamedTuple):
    folder: str

    def plan(self, planning: Planning) -> str:
        if not (old := links_of(planning, self.folder)):
            raise SquadmemError(
                f"{self.folder} has no link of its own. `squadmem link --list` shows the folders that have."
            )
        for path in old:
            planning.put(path, None)
        link = next(iter(old.values()))
        return f"Unlink {link.label} from {link.squad}"
