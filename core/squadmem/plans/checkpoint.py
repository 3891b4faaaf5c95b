"""A checkpoint: the contract, new decisions and a finished phase, as one change set."""

import datetime as dt
import json

from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.changes.request import Request
from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, progress
from squadmem.markdown.progress import Phase
from squadmem.plans import critical
from squadmem.plans.suite import Suite, find_suite, phase_folders
from squadmem.text import one_line
from squadmem.workspace.root import Workspace

TEXT_KEYS = ("phase", "task", "task_status", "next_action", "blockers", "watch_items")
LIST_KEYS = ("conventions", "critical_files")
KEYS = (*TEXT_KEYS, *LIST_KEYS, "decisions", "complete", "report")


def plan_checkpoint(workspace: Workspace, name: str | None, values: object, today: dt.date) -> ChangeSet:
    """`values` is the checkpoint's JSON. A key left out leaves its field alone."""
    request, planner, suite = (
        Request(values, "the checkpoint", KEYS),
        Planner(workspace),
        find_suite(workspace, name),
    )
    path = workspace.file_in(suite.folder, "PROGRESS.md")
    text = planner.read(path)
    suite = suite._replace(progress=progress.parse(text))
    fields = {key: value for key in TEXT_KEYS if (value := _text(request, key)) is not None}
    lists = {key: items for key in LIST_KEYS if (items := request.texts(key)) is not None}
    decisions, report = request.texts("decisions") or (), request.text("report") or ""
    planner.typed |= fields | {
        key: "\n".join(items) for key, items in {**lists, "decisions": decisions}.items()
    }
    planner.typed["report"] = report

    finished = _finished(request, suite)
    if report and not finished:
        raise SquadmemError(
            "A report belongs to a finished phase. Mark the phase complete, or leave the report out."
        )
    if finished:
        text = _complete(planner, suite, finished, report, text, today)
        if finished == suite.current and suite.phase(fields.get("phase", finished.number)) == finished:
            fields.pop("phase", None)
            fields = _after(suite, finished) | fields
    if fields.get("phase", "none") != "none" and suite.progress.phases:
        started = _row(suite, fields["phase"])
        text = (
            progress.set_status(text, started.number, "In Progress") if started.status == "Pending" else text
        )

    notes, active = (
        workspace.file_in(suite.folder, "PLAN-NOTES.md"),
        list(suite.progress.lists["active_decisions"]),
    )
    for decision in decisions:
        written, number = progress.add_decision(
            planner.read(notes) or f"# PLAN-NOTES — {suite.name}\n", decision
        )
        if written != planner.read(notes):
            planner.write(notes, written)
            active.append(f"{number}: {one_line(decision)}")
    if "critical_files" in lists:
        lists["critical_files"] = tuple(
            item if "`" in item or "](" in item or " " in item else f"`{item}`"
            for item in lists["critical_files"]
        )
    for key, value in (fields | {"last_session": today.isoformat()}).items():
        text = progress.set_field(text, key, value) if value != suite.progress.fields[key] else text
    for key, items in (lists | {"active_decisions": tuple(active)}).items():
        text = progress.set_list(text, key, items) if items != suite.progress.lists[key] else text
    planner.write(path, text)

    names = [critical.name_of(item) for item in (suite.progress.lists | lists)["critical_files"]]
    # A file that this very checkpoint rewrites would seem changed at once.
    files = [
        f
        for f in critical.read(workspace, suite, names)
        if not any(p.endswith(f.name) for p in planner.changed())
    ]
    sums = {file.name: file.checksum for file in files if not file.withheld}
    if sums or workspace.exists(f"{suite.folder}/{critical.CHECKSUMS}"):
        planner.write(
            f"{suite.folder}/{critical.CHECKSUMS}", json.dumps(sums, indent=2, ensure_ascii=False) + "\n"
        )
    return planner.done(f"Checkpoint {suite.name}")


def _text(request: Request, key: str) -> str | None:
    """Blockers and watch items are as often sent as lists."""
    if key in ("blockers", "watch_items") and isinstance(request.values.get(key), list):
        return "; ".join(request.texts(key) or ()) or "none"
    return request.text(key)


def _row(suite: Suite, name: str) -> Phase:
    if phase := suite.phase(name):
        return phase
    numbers = ", ".join(phase.number for phase in suite.progress.phases) or "none"
    raise SquadmemError(f"The tracker of {suite.name} has no phase {name!r}. Its phases: {numbers}.")


def _finished(request: Request, suite: Suite) -> Phase | None:
    """`complete` is true for the current phase, or a phase's number."""
    value = request.values.get("complete")
    if value is True:
        if not suite.current:
            raise SquadmemError(f"No phase of {suite.name} is in progress. Name the one to complete.")
        return suite.current
    return _row(suite, request.text("complete") or "") if value else None


def _complete(planner: Planner, suite: Suite, phase: Phase, report: str, text: str, today: dt.date) -> str:
    path = planner.workspace.file_in(phase_folders(planner.workspace, suite)[phase.number], "REPORT.md")
    written = (
        planner.read(path) or f"# Phase {phase.number} — {phase.name}: report\n\nCompleted on {today}.\n"
    )
    held = not report or f"\n{report}\n" in f"\n{written}\n"  # A repeated checkpoint adds nothing.
    planner.write(path, written if held else blocks.append(written, report))
    return progress.set_status(text, phase.number, "Complete", path.removeprefix(suite.folder + "/"))


def _after(suite: Suite, finished: Phase) -> dict[str, str]:
    """The contract once a phase is done: it moves to the next phase that can be worked on."""
    phases, at = suite.progress.phases, suite.progress.phases.index(finished)
    rest = phases[at + 1 :] + phases[:at]
    following = next(
        (p for wanted in (("Pending", "In Progress"), ("BLOCKED",)) for p in rest if p.status in wanted), None
    )
    if not following:
        return {
            "phase": "none",
            "task": "none",
            "task_status": "complete",
            "next_action": "None: the plan is complete.",
        }
    action = (
        f"{'Unblock' if following.status == 'BLOCKED' else 'Start'} phase {following.number}: "
        f"{following.name}."
    )
    return {"phase": following.number, "task": "none", "task_status": "not started", "next_action": action}
