"""The cold start: all that a new session needs in order to continue a plan, in a fixed order."""

from squadmem.markdown import blocks, progress
from squadmem.plans import critical
from squadmem.plans.suite import Suite, phase_folders
from squadmem.text import slug
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

_CUT = "[Cut to fit. Read the file, or raise --budget.]"


def _contract_faults(suite: Suite) -> list[str]:
    fields, found = suite.progress.fields, []
    named, running = (
        suite.phase(fields["phase"]),
        [p.number for p in suite.progress.phases if p.status == "In Progress"],
    )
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


def _critical(workspace: Workspace, suite: Suite) -> tuple[list[critical.File], list[str]]:
    files = critical.read(
        workspace, suite, [critical.name_of(item) for item in suite.progress.lists["critical_files"]]
    )
    recorded, found = local.load_json(workspace, f"{suite.folder}/{critical.CHECKSUMS}"), []
    for file in files:
        if file.withheld:
            found.append(f"Critical file {file.name} {file.withheld}.")
        elif recorded.get(file.name, file.checksum) != file.checksum:
            found.append(f"Critical file {file.name} has changed since the checkpoint.")
    return files, found


def faults(workspace: Workspace, suite: Suite) -> list[str]:
    """What is wrong with the contract."""
    return _contract_faults(suite) + _critical(workspace, suite)[1]


def _own_files(workspace: Workspace, suite: Suite) -> list[tuple[str, str]]:
    folders, current, phases = phase_folders(workspace, suite), suite.current, suite.progress.phases
    earlier = phases[: phases.index(current)] if current else phases
    previous = next((phase for phase in reversed(earlier) if phase.status == "Complete"), None)
    wanted = [
        (suite.folder, "PROGRESS.md", progress.CONTRACT),
        (suite.folder, "PLAN-NOTES.md", "Resolved Decisions"),
        *([(folders[current.number], "PHASE.md", "")] if current else []),
        (suite.folder, "PREAMBLE.md", ""),
        *([(folders[previous.number], "REPORT.md", "")] if previous else []),
    ]
    parts = {workspace.file_in(folder, name): part for folder, name, part in wanted}
    found = []
    for file in critical.read(workspace, suite, [path for path in parts if workspace.exists(path)]):
        title, part = file.name.removeprefix(suite.folder + "/"), parts[file.name]
        start, end = (progress.section(file.text, part) if part else None) or (0, len(file.text))
        body = blocks.demote(file.text[start:end].strip(), 3) or f"(This file {file.withheld or 'is empty'}.)"
        found.append((f"{part} ({title})" if start else title, body))
    return found


def resume(workspace: Workspace, suite: Suite, budget: int | None = None) -> str:
    budget = budget or workspace.settings.budget
    files, wrong = _critical(workspace, suite)
    wrong = _contract_faults(suite) + wrong
    sections = [("Check first", "\n".join(f"- {fault}" for fault in wrong))] if wrong else []
    sections += _own_files(workspace, suite)
    for file in files:
        if not file.withheld:
            fence = "`" * (3 + max((n for n in range(9) if "`" * (2 + n) in file.text), default=0))
            sections.append((f"Critical file: {file.name}", f"{fence}\n{file.text.rstrip()}\n{fence}"))

    text = (
        f"# Resuming {suite.name}\n\n{suite.done} of {len(suite.progress.phases)} phases are done. "
        f"The plan is in {suite.folder}/.\n"
    )
    # The order is also the priority, but every later file keeps room to be named.
    named = [len(f"\n## {title}\n\n{_CUT}\n") for title, _ in sections]
    for n, (title, body) in enumerate(sections):
        room = (
            budget
            - len(text)
            - min(sum(named[n + 1 :]), budget // 4 if n else 0)
            - len(f"\n## {title}\n\n\n")
        )
        if len(body) > room:
            fence = body.partition("\n")[0] if title.startswith("Critical") else ""
            kept = blocks.cut(
                body[len(fence) : len(body) - len(fence)], room - len(_CUT) - 2 * len(fence) - 3
            )
            body = f"{fence}{kept}\n{fence}\n\n{_CUT}".replace("\n\n\n", "\n\n") if kept else _CUT
        text += f"\n## {title}\n\n{body}\n"
    return blocks.cut(text, budget)
