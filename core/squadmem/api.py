"""The functions of the public Python API that take a workspace."""

import datetime as dt
from collections.abc import Callable

from squadmem import clients, codec
from squadmem.changes import apply
from squadmem.changes.changeset import ChangeSet
from squadmem.model import Brief, Who, agent_session
from squadmem.operations.close import Close, Closing
from squadmem.operations.decay import Decay
from squadmem.operations.undo import Undo
from squadmem.search.index import Index
from squadmem.store import Store
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Preset


def _script() -> Who:
    return Who("script", agent_session(), client=clients.in_this_shell())


def _on(workspace: Workspace, today: dt.date) -> Store:
    return Store(workspace, _script(), lambda: dt.datetime.combine(today, dt.time()))


def commit(
    workspace: Workspace, plan: Callable[[], ChangeSet], actor: str = "script", allow_secrets: bool = False
) -> apply.Applied:
    """Call `plan` under the lock, and apply the change set that it gives."""
    return apply.commit(workspace, plan, Who(actor, agent_session()), allow_secrets)


def plan_close(workspace: Workspace, squad: str | None, values: object, now: dt.datetime) -> ChangeSet:
    """`values` is the close's JSON."""
    operation = Close(squad or "", codec.load(Closing, values, "the close"))
    return Store(workspace, _script(), lambda: now).preview(operation, allow_secrets=True)


def plan_decay(index: Index, preset: Preset, today: dt.date) -> ChangeSet:
    return _on(index.workspace, today).preview(Decay(preset))


def plan_undo(workspace: Workspace, number: int | None = None) -> ChangeSet:
    return Store(workspace, _script()).preview(Undo(number))


def open_brief(workspace: Workspace, name: str | None, today: dt.date, budget: int | None = None) -> Brief:
    return _on(workspace, today).brief(name, budget)
