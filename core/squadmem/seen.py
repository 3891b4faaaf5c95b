"""What each agent session has been shown of each Squad's STATE, so that its close removes nothing else."""

import contextlib
import re
from collections.abc import Iterable, Mapping

from squadmem.errors import SquadmemError
from squadmem.model import State, Who
from squadmem.text import checksum, slug
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

_FOLDER, _MOST_SESSIONS = "seen", 200


def mark(text: str) -> str:
    """Of the words alone, since a brief indents and escapes them in its own way."""
    return checksum(" ".join(re.findall(r"\w+", text)) or text)


def texts_of(state: State) -> list[str]:
    return [state.status, state.next, *state.in_progress, *state.problems]


class Seen:
    def __init__(self, workspace: Workspace, who: Who) -> None:
        self._workspace, reader = workspace, who.session or who.connection
        self.file = f"{_FOLDER}/{slug(reader, 64)}-{checksum(reader)}.json" if reader else ""
        kept = local.load(workspace, self.file) if reader else {}
        self._marks = {name: set(map(str, marks)) for name, marks in kept.items() if isinstance(marks, list)}
        # A connection that has opened nothing may have been briefed by a hook, under a name that it lacks.
        self.is_known = bool(who.session or self._marks)

    def includes(self, squad: str, text: str) -> bool:
        return mark(text) in self._marks.get(squad, ())

    def add(self, squad: str, texts: Iterable[str]) -> None:
        self._marks.setdefault(squad, set()).update(map(mark, filter(None, texts)))

    def stored(self) -> dict[str, list[str]]:
        return {squad: sorted(marks) for squad, marks in self._marks.items()}

    def record(self, shown: Mapping[str, Iterable[str]]) -> None:
        """`shown` has the texts by Squad. A read-only workspace can still be read."""
        for squad, texts in shown.items():
            self.add(squad, texts)
        with contextlib.suppress(OSError, SquadmemError):
            local.save(self._workspace, self.file, self.stored())
            local.keep_newest(self._workspace, _FOLDER, _MOST_SESSIONS)
