"""What briefs are made of, and the one table of what each part is worth when not all of them fit."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.plans.suite import Suite
from squadmem.text import one_line, quoted
from squadmem.trails.drafts import Draft
from squadmem.workspace.tree import Squad


class Worth:
    """From the first to come in to the last. First all that there is in brief, and then the detail."""

    ESSENTIAL = 100  # The status and the next focus.
    OPEN_PROBLEMS = 99
    STATE_FIELD = 98  # The work in progress. Up to here, each first gets only a share of the budget.
    NOTICE = 97  # Something that happened, or a file that could not be read.
    DECISION_TITLE = 95
    PINNED_POINT = 94
    PLAN = 93
    NEWEST_GOTCHA_TITLE = 92
    SHORT_POINT = 91  # What a decision decided.
    GOTCHA_TITLE = 90  # Less 1 if it is inherited.
    LONG_POINT = 88
    REST_OF_A_FIELD = 87
    DOUBT = 80
    PINNED = 76
    OWN_GOTCHA = 75
    USER_NOTE = 75
    LATEST_DECISION = 70  # Less 3 for each newer one.
    FEEDBACK_NOTE = 70
    INHERITED_GOTCHA = 68
    LEFT_OPEN_ELSEWHERE = 60
    L1_FOR_STAMPER = 55
    STATE_LEAD = 50
    TEXT_IN_NO_ENTRY = 50
    PROJECT_NOTE = 50
    GOTCHA_POINT = 45
    JOURNAL = 45  # Less 10 for each newer entry.
    OWN_MANUAL = 40
    SESSION_NOTE = 40
    INHERITED_MANUAL = 35
    L1 = 30
    OTHER_STATE_SECTION = 25
    SUPERSEDED = 20
    EARLIER_DECISION = -20  # Plus up to 1, for being recent.


class Form(NamedTuple):
    """A shorter form of an entry, which is worked out only if its turn comes."""

    worth: float
    text: Callable[[], str]
    longest: int = sys.maxsize  # Past this many characters, it is not worth that much.

    def within(self, room: int) -> str:
        text = self.text()
        return text if len(text) <= min(room, self.longest) else ""


class Part(NamedTuple):
    section: str
    text: str
    worth: float
    command: str  # What shows it in full.
    forms: Sequence[Form] = ()  # A part that has none may be cut between its passages.
    key: str = ""  # Of its entry or draft.


def document(section: str, text: str, path: str, worth: float) -> Part:
    return Part(section, blocks.demote(text.strip(), 3), worth, f"squadmem show {quoted(path)}")


def l1_part(time: Squad, sections: str, worth: float) -> Part:
    return document(f"Time {time.name} (L1)", sections, time.path("l1"), worth)


def draft_parts(drafts: Sequence[Draft]) -> Iterator[Part]:
    for newer, draft in enumerate(drafts):
        advice = (
            "Check it, and put what matters into your own close." if draft.is_over else "Leave it to close."
        )
        lines = [f"{draft.heading} No one has reviewed this draft, which hooks quoted from it. {advice}"]
        text = "\n".join([*lines, *draft.lines(most=5, longest=350)])
        worth = Worth.NOTICE if newer < 2 else Worth.LEFT_OPEN_ELSEWHERE
        yield Part("Unreviewed drafts", text, worth, "squadmem-tui", key=draft.key)


def plan_parts(suites: Iterable[Suite]) -> Iterator[Part]:
    for suite in suites:
        command = f"squadmem plan resume {quoted(suite.name)}"
        action = one_line(suite.progress.fields["next_action"]) or "no next action is recorded."
        yield Part("Active plans", f"- {suite.name}: {action} (`{command}`)", Worth.PLAN, command)
