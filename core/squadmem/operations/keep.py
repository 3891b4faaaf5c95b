"""A verdict on content: these alike, repeated or outdated entries stay as they are."""

import re
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.planning import Planning
from squadmem.review import verdicts
from squadmem.text import plural


class Keep(NamedTuple):
    keys: tuple[str, ...]

    def plan(self, planning: Planning) -> str:
        if not self.keys or not all(re.fullmatch(r"[a-z]+-[0-9a-f]{8}", key) for key in self.keys):
            raise SquadmemError("Give the keys of items, as `squadmem review` prints them.")
        verdicts.share(planning, set(self.keys))
        return f"Keep {plural(len(self.keys), 'item')} of the review"
