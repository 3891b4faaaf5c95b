"""One session's trail: a short, private log. Every tool hook reads it, so this imports little."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.text import checksum
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

FOLDER, DAYS = "trails", 30
_MOST_TRAILS, _MOST_STEPS = 200, 400
# Past its size, a trail keeps this many of the first and of the last steps of each kind.
_KEPT = {
    "asked": (3, 10),
    "changed": (0, 100),
    "commit": (0, 50),
    "failed": (0, 20),
    "passed": (0, 20),
    "shown": (0, 9),
}


class Step(NamedTuple):
    at: float
    kind: str
    text: str = ""
    detail: str = ""
    client: str = ""
    process: int = 0  # The client's, perhaps.


def name_of(session: str) -> str:
    """A subagent's work is its parent's."""
    return checksum(session.partition("/")[0])


def settled_file(name: str) -> str:
    if not re.fullmatch(r"c[0-9a-f]{8}", name):
        raise SquadmemError(f"{name!r} names no trail.")
    return f"settled/{name}.json"


def _steps(records: list[local.Record]) -> Iterator[Step]:
    for record in records:
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
            yield Step(*(kind(record[field]) for field, kind in Step.__annotations__.items()))


class Trail:
    def __init__(self, workspace: Workspace, name: str) -> None:
        self.workspace, self.name, self._file = workspace, name, f"{FOLDER}/{name}.jsonl"
        self.steps = list(_steps(local.records(workspace, self._file)))

    def last(self, *kinds: str) -> Step | None:
        return next((step for step in reversed(self.steps) if step.kind in kinds), None)

    @property
    def settled(self) -> float:
        """Up to this time, its work was recorded or dismissed."""
        until = local.load(self.workspace, settled_file(self.name)).get("until")
        return until if isinstance(until, float) else 0.0

    def unsettled(self) -> list[Step]:
        settled = self.settled
        return [step for step in self.steps if step.at > settled]

    def add(self, step: Step) -> None:
        self.steps.append(step)
        local.append(self.workspace, self._file, [step._asdict()])
        if len(self.steps) > _MOST_STEPS:
            self.steps = self._thinned()
            local.rewrite(self.workspace, self._file, (step._asdict() for step in self.steps))

    def _thinned(self) -> list[Step]:
        steps = [*filter(None, [self.last("squad")]), *self.unsettled()]
        totals, passed, kept = Counter(step.kind for step in steps), Counter[str](), []
        for step in steps:
            first, last = _KEPT.get(step.kind, (0, 1))
            passed[step.kind] += 1
            if passed[step.kind] <= first or passed[step.kind] > totals[step.kind] - last:
                kept.append(step)
        return kept

    def delete(self) -> None:
        local.forget(self.workspace, self._file)
        local.forget(self.workspace, settled_file(self.name))


def names(workspace: Workspace) -> list[str]:
    """The latest first."""
    found = (
        re.fullmatch(rf"{FOLDER}/(c[0-9a-f]{{8}})\.jsonl", one)
        for one in local.newest_first(workspace, FOLDER)
    )
    return [match[1] for match in found if match]


def prune(workspace: Workspace, now: float) -> None:
    for count, name in enumerate(names(workspace)):
        with contextlib.suppress(OSError, SquadmemError):
            changed = os.path.getmtime(local.place(workspace, f"{FOLDER}/{name}.jsonl"))
            if count >= _MOST_TRAILS or now - changed > DAYS * 86_400:
                Trail(workspace, name).delete()
