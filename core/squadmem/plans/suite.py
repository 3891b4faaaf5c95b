"""Finding a plan's suite and its phases."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from squadmem.errors import SquadmemError, UnreadableError, unknown
from squadmem.markdown import progress
from squadmem.markdown.progress import Phase, Progress
from squadmem.text import checksum, fold, slug
from squadmem.workspace.layout import check_name
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import plans_folder
from squadmem.workspace.tree import Squad
from squadmem.workspace.walk import Walk

if TYPE_CHECKING:
    from squadmem.changes.changeset import Planner
    from squadmem.ids import Ids

_FINISHED = ("Complete", "SKIPPED")


class Suite(NamedTuple):
    name: str
    folder: str
    progress: Progress
    problem: str = ""  # Why its PROGRESS.md could not be read.
    fingerprints: tuple[str, ...] = ()  # Of some of its Squad's entries, to know that Squad by if it moves.

    @property
    def done(self) -> int:
        return sum(phase.status in _FINISHED for phase in self.progress.phases)

    @property
    def active(self) -> bool:
        return self.done < len(self.progress.phases) or not self.progress.phases

    def phase(self, name: str) -> Phase | None:
        """A tracker row by its number, however that is spelt (2a, 02A, Phase 02A — cards), or by its name."""
        by_number = (
            phase
            for phase in self.progress.phases
            if _number(name) and _number(phase.number) == _number(name)
        )
        return next(by_number, None) or next(
            (p for p in self.progress.phases if name and fold(p.name) == fold(name)), None
        )

    @property
    def current(self) -> Phase | None:
        """The contract's phase, else the one that the tracker has in progress."""
        running = (phase for phase in self.progress.phases if phase.status == "In Progress")
        return self.phase(self.progress.fields["phase"]) or next(running, None)

    def fields(self) -> dict[str, object]:
        found = self.progress
        place = {"name": self.name, "path": self.folder, "title": found.title, "squad": found.squad or None}
        return (
            place | {"done": self.done, "phases": [phase._asdict() for phase in found.phases]} | found.fields
        )


def _number(text: str) -> str:
    match = re.match(r"\W*(?:phase|fase)?\s*0*(\d+[a-z]?)(?![a-z])", fold(text))
    return match[1] if match else ""


@lru_cache(maxsize=512)  # A report or a screen asks for all the plans several times.
def _suite(name: str, folder: str, text: str) -> Suite:
    parsed = progress.parse(text)
    mark = re.search(r"^<!-- squadmem:squad ((?:c[0-9a-f]{8} )+)-->", text, re.MULTILINE)
    named, *fingerprints = mark[1].split() if mark else [""]
    if named != checksum(parsed.squad):  # Someone has given the plan to another Squad.
        fingerprints = []
    return Suite(name, folder, parsed, fingerprints=tuple(fingerprints))


def owner_lines(squad: str, fingerprints: list[str]) -> str:
    """What a PROGRESS.md says about its Squad."""
    mark = f"<!-- squadmem:squad {' '.join([checksum(squad), *fingerprints])} -->\n" if fingerprints else ""
    return f"**Squad:** {squad}\n{mark}"


def owner_of(suite: Suite, ids: "Ids") -> Squad | None:
    return ids.former_squad(suite.progress.squad, suite.fingerprints) if suite.progress.squad else None


def suites(workspace: Workspace) -> list[Suite]:
    folder, found = plans_folder(workspace), []
    for name in workspace.names(folder):
        path = workspace.file_in(f"{folder}/{name}", "PROGRESS.md")
        if workspace.exists(path):
            try:
                found.append(_suite(name, f"{folder}/{name}", workspace.read(path).text))
            except UnreadableError as error:
                found.append(Suite(name, f"{folder}/{name}", progress.parse(""), str(error)))
    return found


def find_suite(workspace: Workspace, name: str | None) -> Suite:
    """A suite by name. With none, the only active one."""
    everyone = suites(workspace)
    wanted = fold((name or "").replace("\\", "/").rstrip("/").rpartition("/")[2])
    found = (
        [s for s in everyone if wanted in (fold(s.name), slug(s.name))]
        if name
        else [s for s in everyone if s.active]
    )
    if not name and len(found) != 1:
        raise SquadmemError("Name a plan. `squadmem plan list` lists them.")
    if not found:
        raise unknown(
            "plan", name or "", [suite.name for suite in everyone], "`squadmem plan list` lists them."
        )
    if found[0].problem:
        raise SquadmemError(found[0].problem)
    return found[0]


def phase_folders(workspace: Workspace, suite: Suite) -> dict[str, str]:
    """Each phase's folder by its number: the one that exists, or where it would go."""
    walk, top = Walk(workspace), f"{suite.folder}/phases"
    existing = {
        _number(folder.rpartition("/")[2]): folder
        for folder, _ in (walk.below(top) if walk.enters(top) else ())
    }
    folders = {}
    for phase in suite.progress.phases:
        number = _number(phase.number)
        parent = existing.get(number.rstrip("abcdefghijklmnopqrstuvwxyz"), top)
        folders[phase.number] = (
            number and existing.get(number)
        ) or f"{parent}/{slug(phase.number).upper()}-{slug(phase.name, 40) or 'phase'}"
    return folders


def claim(planner: "Planner", name: str, shared: bool) -> str:
    """The folder for a new suite, which git is told to ignore unless it is `shared`."""
    plans = plans_folder(planner.workspace)
    if fold(check_name(name, "plan")) in {fold(other) for other in planner.workspace.names(plans)}:
        raise SquadmemError(f"{plans}/{name} exists already, and is never overwritten. Choose another name.")
    path, pattern = f"{plans}/.gitignore", re.sub(r"([\[\]])", r"\\\1", name)
    rules = planner.read(path)
    if rules or not shared:
        rules = rules or "# Plans stay on this machine unless a line here says otherwise.\n/.gitignore\n"
        planner.write(
            path, rules.rstrip("\n") + (f"\n!/{pattern}/\n!/{pattern}/**\n" if shared else f"\n/{pattern}/\n")
        )
    return f"{plans}/{name}"
