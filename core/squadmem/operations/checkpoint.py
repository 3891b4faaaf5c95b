"""A checkpoint: the contract, new decisions and a finished phase, as one change set."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, NamedTuple

from squadmem.changes import secrets
from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, progress
from squadmem.markdown.items import bullets
from squadmem.markdown.progress import Phase
from squadmem.planning import Planning
from squadmem.plans import critical
from squadmem.plans.suite import Suite, find_suite, phase_folders
from squadmem.recording.fields import cleaned, refuse_if_both_changed
from squadmem.text import one_line, slug, typed

TEXT_KEYS = ("phase", "task", "task_status", "next_action", "blockers", "watch_items")
LIST_KEYS = ("conventions", "critical_files")
_IS_OURS = re.compile(r"(?i)none|not started|complete|(?:Start|Unblock) phase \w+: [^.]*\.")


class Standpoint(NamedTuple):
    """Where a plan stands. A field left out stays as it is."""

    phase: Annotated[str | None, "The phase in progress, by its number in the tracker"] = None
    task: str | None = None
    task_status: str | None = None
    next_action: Annotated[str | None, "Precise and imperative"] = None
    blockers: str | tuple[str, ...] | None = None
    watch_items: str | tuple[str, ...] | None = None
    conventions: Annotated[tuple[str, ...] | None, "Replaces the list"] = None
    critical_files: Annotated[tuple[str, ...] | None, "Replaces the list"] = None
    decisions: Annotated[tuple[str, ...], "Each is added under the next number"] = ()
    complete: Annotated[bool | str, "The number of a finished phase, or true for the current one"] = False
    report: Annotated[str, "What the finished phase delivered"] = ""

    def texts(self) -> dict[str, str]:
        found = {}
        for key in TEXT_KEYS:
            if (given := getattr(self, key)) is not None:
                value = cleaned(given)
                found[key] = value if isinstance(value, str) else "; ".join(value) or "none"
        return found

    def lists(self) -> dict[str, tuple[str, ...]]:
        return {key: tuple(cleaned(items)) for key in LIST_KEYS if (items := getattr(self, key)) is not None}


class Checkpoint(NamedTuple):
    name: str  # With none, the only active plan.
    checkpoint: Standpoint
    base: Mapping[str, str] = {}  # The text that each field had when the sender began on it.

    def plan(self, planning: Planning) -> str:
        suite = find_suite(planning.workspace, self.name)
        path = planning.workspace.file_in(suite.folder, "PROGRESS.md")
        text = planning.read(path)
        before = progress.parse(text)
        suite = suite._replace(progress=before)
        fields, lists = self.checkpoint.texts(), self.checkpoint.lists()
        refuse_if_both_changed(self.base, {**fields, **lists}, {**before.fields, **before.lists})

        text, fields = self._move_through_phases(planning, suite, text, fields)
        fields["last_session"] = planning.today.isoformat()
        if "critical_files" in lists:
            lists["critical_files"] = tuple(map(_as_code, lists["critical_files"]))
        lists["active_decisions"] = before.lists["active_decisions"] + self._decide(planning, suite)
        planning.write(path, _with_contract(text, before, fields, lists))
        _keep_replaced(planning, suite, fields, lists)
        _record_checksums(planning, suite, (before.lists | lists)["critical_files"])
        return f"Checkpoint {suite.name}"

    def _move_through_phases(
        self, planning: Planning, suite: Suite, text: str, fields: dict[str, str]
    ) -> tuple[str, dict[str, str]]:
        """The tracker with the finished and the started phase marked, and the fields that follow."""
        finished, report = self._finished(suite), typed(self.checkpoint.report)
        if report and not finished:
            raise SquadmemError(
                "A report belongs to a finished phase. Mark the phase complete, or leave the report out."
            )
        if finished:
            report_path = _write_report(planning, suite, finished, report)
            text = progress.set_status(text, finished.number, "Complete", report_path)
            if finished == suite.current and suite.phase(fields.get("phase", finished.number)) == finished:
                given = {key: value for key, value in fields.items() if key != "phase"}
                fields = _contract_after(suite, finished) | given
        if slug(fields.get("phase", "")) not in ("", "none") and suite.progress.phases:
            started = _phase(suite, fields["phase"])
            if started.status == "Pending":
                text = progress.set_status(text, started.number, "In Progress")
        return text, fields

    def _finished(self, suite: Suite) -> Phase | None:
        complete = self.checkpoint.complete
        if not complete:
            return None
        if isinstance(complete, str):
            return _phase(suite, typed(complete))
        if not suite.current:
            raise SquadmemError(f"No phase of {suite.name} is in progress. Name the one to complete.")
        return suite.current

    def _decide(self, planning: Planning, suite: Suite) -> tuple[str, ...]:
        """Number the decisions into PLAN-NOTES. Gives the contract's lines for those that are new."""
        path, lines = planning.workspace.file_in(suite.folder, "PLAN-NOTES.md"), []
        for decision in cleaned(self.checkpoint.decisions):
            notes = planning.read(path)
            written, number = progress.add_decision(notes or f"# PLAN-NOTES — {suite.name}\n", decision)
            if written != notes:
                planning.write(path, written)
                lines.append(f"{number}: {one_line(decision)}")
        return tuple(lines)


def _phase(suite: Suite, name: str) -> Phase:
    if phase := suite.phase(name):
        return phase
    numbers = ", ".join(phase.number for phase in suite.progress.phases) or "none"
    raise SquadmemError(f"The tracker of {suite.name} has no phase {name!r}. Its phases: {numbers}.")


def _as_code(item: str) -> str:
    is_a_bare_path = not any(mark in item for mark in ("`", "](", " "))
    return f"`{item}`" if is_a_bare_path else item


def _with_contract(
    text: str, before: progress.Progress, fields: dict[str, str], lists: dict[str, tuple[str, ...]]
) -> str:
    for key, value in fields.items():
        if value != before.fields[key]:
            text = progress.set_field(text, key, value)
    for key, items in lists.items():
        if items != before.lists[key]:
            text = progress.set_list(text, key, items)
    return text


def _keep_replaced(
    planning: Planning, suite: Suite, fields: dict[str, str], lists: dict[str, tuple[str, ...]]
) -> None:
    """What leaves the contract goes to the suite's log, unless the tracker or the calendar says it too."""
    before = suite.progress
    gone = [
        (key, before.fields[key])
        for key in ("task", "task_status", "next_action", "blockers", "watch_items")
        if not one_line(fields.get(key, before.fields[key])).startswith(one_line(before.fields[key]))
    ]
    gone += [(key, item) for key, items in lists.items() for item in before.lists[key] if item not in items]
    lines = [
        f"**{key.replace('_', ' ').capitalize()}:** {text}"
        for key, text in gone
        if not _IS_OURS.fullmatch(text)
    ]
    if lines:
        path = planning.workspace.file_in(suite.folder, "REPLACED.md")
        log = planning.read(path) or f"# Replaced in the contract of {suite.name}\n"
        planning.write(path, blocks.append(log, f"## {planning.today}\n\n{secrets.masked(bullets(lines))}"))


def _write_report(planning: Planning, suite: Suite, phase: Phase, report: str) -> str:
    """Gives its path inside the suite."""
    workspace = planning.workspace
    path = workspace.file_in(phase_folders(workspace, suite)[phase.number], "REPORT.md")
    opening = f"# Phase {phase.number} — {phase.name}: report\n\nCompleted on {planning.today}.\n"
    written = planning.read(path) or opening
    held = not report or f"\n{report}\n" in f"\n{written}\n"  # A repeated checkpoint adds nothing.
    planning.write(path, written if held else blocks.append(written, report))
    return path.removeprefix(suite.folder + "/")


def _contract_after(suite: Suite, finished: Phase) -> dict[str, str]:
    """It moves on to the next phase that can be worked on, else to a blocked one."""
    phases = suite.progress.phases
    at = phases.index(finished)
    rest = phases[at + 1 :] + phases[:at]
    workable = [phase for phase in rest if phase.status in ("Pending", "In Progress")]
    blocked = [phase for phase in rest if phase.status == "BLOCKED"]
    if not workable and not blocked:
        done = "None: the plan is complete."
        return {"phase": "none", "task": "none", "task_status": "complete", "next_action": done}
    verb, following = ("Start", workable[0]) if workable else ("Unblock", blocked[0])
    action = f"{verb} phase {following.number}: {following.name}."
    return {"phase": following.number, "task": "none", "task_status": "not started", "next_action": action}


def _record_checksums(planning: Planning, suite: Suite, items: tuple[str, ...]) -> None:
    files = critical.read_with_code(planning.workspace, suite, [critical.name_of(item) for item in items])
    # A file that this very checkpoint rewrites would seem changed at once.
    rewritten = [f"/{path}" for path in planning.changed()]
    files = [file for file in files if not any(path.endswith(f"/{file.name}") for path in rewritten)]
    sums = {file.name: file.checksum for file in files if not file.withheld}
    path = f"{suite.folder}/{critical.CHECKSUMS}"
    if sums or planning.workspace.exists(path):
        planning.write(path, json.dumps(sums, indent=2, ensure_ascii=False) + "\n")
