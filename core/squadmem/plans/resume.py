"""The cold start: all that a new session needs in order to continue a plan, in a fixed order."""

from typing import NamedTuple

from squadmem.markdown import blocks, progress
from squadmem.plans import critical
from squadmem.plans.suite import Suite, phase_folders
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

_CUT = "[Cut to fit. Read the file, or raise --budget.]"


class _Section(NamedTuple):
    title: str
    body: str
    fence: str = ""  # Around a critical file's text.

    def whole(self) -> str:
        return f"{self.fence}\n{self.body}\n{self.fence}" if self.fence else self.body

    def within(self, room: int) -> str:
        """A fenced text that is cut still ends with its fence."""
        whole = self.whole()
        if len(whole) <= room:
            return whole
        inside = whole.removeprefix(self.fence).removesuffix(self.fence)
        frame = f"{self.fence}\n{self.fence}\n\n{_CUT}"
        kept = blocks.cut(inside, room - len(frame))
        if not kept:
            return _CUT
        return f"{self.fence}{kept}\n{self.fence}\n\n{_CUT}".replace("\n\n\n", "\n\n")


def _contract_faults(suite: Suite) -> list[str]:
    fields = suite.progress.fields
    named = suite.phase(fields["phase"])
    running = [phase.number for phase in suite.progress.phases if phase.status == "In Progress"]
    found = []
    if suite.active and slug(fields["next_action"]) in ("", "none", "n-a", "tbd"):
        found.append("The contract has no next action.")
    if named and named.status not in ("In Progress", "BLOCKED"):
        found.append(
            f"The contract has phase {named.number} in progress, but the tracker says {named.status}."
        )
    elif not named and slug(fields["phase"]) not in ("", "none"):
        found.append(f"The contract's phase, {fields['phase']}, is not in the tracker.")
    elif not named and running:
        found.append(f"The tracker has phase {running[0]} in progress, but the contract names no phase.")
    return found


def _critical_files(workspace: Workspace, suite: Suite) -> list[critical.File]:
    names = [critical.name_of(item) for item in suite.progress.lists["critical_files"]]
    return critical.read_with_code(workspace, suite, names)


def _file_faults(workspace: Workspace, suite: Suite, files: list[critical.File]) -> list[str]:
    recorded = local.load_json(workspace, f"{suite.folder}/{critical.CHECKSUMS}")
    found = []
    for file in files:
        if file.withheld:
            found.append(f"Critical file {file.name} {file.withheld}.")
        elif recorded.get(file.name, file.checksum) != file.checksum:
            found.append(f"Critical file {file.name} has changed since the checkpoint.")
    return found


def faults(workspace: Workspace, suite: Suite) -> list[str]:
    """What is wrong with the contract."""
    return _contract_faults(suite) + _file_faults(workspace, suite, _critical_files(workspace, suite))


def _last_completed(suite: Suite) -> progress.Phase | None:
    """The nearest complete phase before the current one."""
    phases = suite.progress.phases
    earlier = phases[: phases.index(suite.current)] if suite.current else phases
    return next((phase for phase in reversed(earlier) if phase.status == "Complete"), None)


def _own_files(workspace: Workspace, suite: Suite) -> dict[str, str]:
    """The suite's files in reading order, each with the heading of the part to give, or "" for all of it."""
    folders = phase_folders(workspace, suite)
    parts = {
        workspace.file_in(suite.folder, "PROGRESS.md"): progress.CONTRACT,
        workspace.file_in(suite.folder, "PLAN-NOTES.md"): progress.DECISIONS,
    }
    if suite.current:
        parts[workspace.file_in(folders[suite.current.number], "PHASE.md")] = ""
    parts[workspace.file_in(suite.folder, "PREAMBLE.md")] = ""
    if previous := _last_completed(suite):
        parts[workspace.file_in(folders[previous.number], "REPORT.md")] = ""
    return {path: part for path, part in parts.items() if workspace.exists(path)}


def _own_section(suite: Suite, file: critical.File, part: str) -> _Section:
    span = progress.section(file.text, part) if part else None
    start, end = span or (0, len(file.text))
    name = file.name.removeprefix(suite.folder + "/")
    title = f"{part} ({name})" if start else name
    body = blocks.demote(file.text[start:end].strip(), 3)
    return _Section(title, body or f"(This file {file.withheld or 'is empty'}.)")


def _critical_section(file: critical.File) -> _Section:
    return _Section(f"Critical file: {file.name}", file.text.rstrip(), fence=blocks.fence_for(file.text))


def _sections(workspace: Workspace, suite: Suite) -> list[_Section]:
    files = _critical_files(workspace, suite)
    sections = []
    if wrong := _contract_faults(suite) + _file_faults(workspace, suite, files):
        sections.append(_Section("Check first", "\n".join(f"- {fault}" for fault in wrong)))
    parts = _own_files(workspace, suite)
    for file in critical.read(workspace, suite, list(parts)):
        sections.append(_own_section(suite, file, parts[file.name]))
    return sections + [_critical_section(file) for file in files if not file.withheld]


def _headed(title: str, body: str) -> str:
    return f"\n## {title}\n\n{body}\n"


def resume(workspace: Workspace, suite: Suite, budget: int | None = None) -> str:
    budget = budget or workspace.settings.budget
    sections = _sections(workspace, suite)
    text = (
        f"# Resuming {suite.name}\n\n{suite.done} of {len(suite.progress.phases)} phases are done. "
        f"The plan is in {suite.folder}/.\n"
    )
    # The order is also the priority, but after the first, every later file keeps room to be named.
    named = [len(_headed(section.title, _CUT)) for section in sections]
    for n, section in enumerate(sections):
        reserved = min(sum(named[n + 1 :]), budget // 4) if n else 0
        room = budget - len(text) - reserved - len(_headed(section.title, ""))
        text += _headed(section.title, section.within(room))
    return blocks.cut(text, budget)
