"""What briefs are made of, and the one table of what each part is worth when not all of them fit."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.plans.suite import Suite
from squadmem.text import one_line, quoted
from squadmem.workspace.tree import Squad


class Worth:
    """From the last to give way to the first. An essential part is never dropped."""

    ESSENTIAL = 100  # The status and the next focus.
    NOTICE = 80  # Something that happened, or a file that could not be read.
    OWN_GOTCHA = 75
    USER_NOTE = 75
    LATEST_DECISION = 70  # Less 3 for each newer one.
    FEEDBACK_NOTE = 70
    INHERITED_GOTCHA = 68
    OPEN_PROBLEMS = 66
    IN_PROGRESS = 64
    PLAN = 60
    LEFT_OPEN_ELSEWHERE = 60
    L1_FOR_STAMPER = 55
    STATE_LEAD = 50
    TEXT_IN_NO_ENTRY = 50
    PROJECT_NOTE = 50
    DOUBT = 50
    JOURNAL = 45  # Less 10 for each newer entry.
    OWN_MANUAL = 40
    SESSION_NOTE = 40
    INHERITED_MANUAL = 35
    L1 = 30
    OTHER_STATE_SECTION = 25
    SUPERSEDED = 20
    EARLIER_DECISION = -20  # Plus up to 1, for being recent.


class Part(NamedTuple):
    section: str
    text: str
    worth: float
    command: str  # What shows it in full.


def document(section: str, text: str, path: str, worth: float) -> Part:
    return Part(section, blocks.demote(text.strip(), 3), worth, f"squadmem show {quoted(path)}")


def l1_part(time: Squad, sections: str, worth: float) -> Part:
    return document(f"Time {time.name} (L1)", sections, time.path("l1"), worth)


def plan_parts(suites: Iterable[Suite]) -> Iterator[Part]:
    for suite in suites:
        command = f"squadmem plan resume {quoted(suite.name)}"
        action = one_line(suite.progress.fields["next_action"]) or "no next action is recorded."
        yield Part("Active plans", f"- {suite.name}: {action} (`{command}`)", Worth.PLAN, command)
