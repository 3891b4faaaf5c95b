"""Turning an operation into a change set, with all that every change needs and no operation should repeat."""

import datetime as dt
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

from squadmem import codec, l1
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.ids import Ids
from squadmem.linking import machine
from squadmem.linking.checkout import checkout_at
from squadmem.model import Who
from squadmem.text import typed
from squadmem.workspace.layout import kind_of, time_of
from squadmem.workspace.root import Workspace

if TYPE_CHECKING:
    from squadmem.search.index import Index


class Planning(Planner):
    """What an operation plans with."""

    def __init__(
        self, workspace: Workspace, who: Who, now: dt.datetime, index: "Callable[[], Index]"
    ) -> None:
        super().__init__(workspace)
        self.who, self.now, self.today = who, now, now.date()
        self.ids = Ids(self.reader)
        self.index = index  # It gives the index, up to date with the files.

    @cached_property
    def author(self) -> str:
        """An agent's client, or the person as git knows them."""
        if self.who.is_an_agent:
            return self.who.client or "an agent"
        from squadmem.workspace import git

        return git.user_name(self.workspace.root)


class Operation(Protocol):
    """A request to change memory: a named tuple of JSON values. See `squadmem.operations`."""

    def plan(self, planning: Planning) -> str:
        """Plan the edits, and give the change's title."""


def plan(operation: Operation, planning: Planning) -> ChangeSet:
    title = operation.plan(planning)
    if planning.who.is_an_agent and planning.changed() and _may_be_thrown_away(str(planning.workspace.root)):
        planning.notices.append(
            "This is in a git worktree, and is lost with it unless it is committed and merged. Tell the user."
        )
    l1.refresh(planning, planning.ids, _times_to_refresh(planning))
    for place, text in codec.texts(operation):
        planning.typed[place] = f"{planning.typed.get(place, '')}\n{typed(text)}".strip()
    return planning.done(title)


def _may_be_thrown_away(root: str) -> bool:
    checkout = checkout_at(root)
    return bool(checkout and checkout.is_a_worktree and root not in machine.load().workspaces)


def _times_to_refresh(planning: Planning) -> list[str]:
    """Those that the operation worked in, unless it saw to their L1 itself."""
    seen = planning.seen()
    times = {time_of(path) for path in seen} - {time_of(path) for path in seen if kind_of(path) == "l1"}
    return sorted(filter(None, times))
