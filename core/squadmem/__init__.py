"""Markdown memory for coding agents. The names below are the public API; each loads on first use."""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_MODULES = {
    "Index": "search.index",
    "SquadmemError": "errors",
    "commit": "changes.apply",
    "find_workspace": "workspace.root",
    "lookup": "search.lookup",
    "open_brief": "brief.opening",
    "plan_close": "sessions.close",
    "plan_decay": "decay.plan",
    "plan_undo": "sessions.undo",
}
__all__ = [
    "Index",
    "SquadmemError",
    "commit",
    "find_workspace",
    "lookup",
    "open_brief",
    "plan_close",
    "plan_decay",
    "plan_undo",
]

if TYPE_CHECKING:
    from squadmem.brief.opening import open_brief
    from squadmem.changes.apply import commit
    from squadmem.decay.plan import plan_decay
    from squadmem.errors import SquadmemError
    from squadmem.search.index import Index
    from squadmem.search.lookup import lookup
    from squadmem.sessions.close import plan_close
    from squadmem.sessions.undo import plan_undo
    from squadmem.workspace.root import find_workspace


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'squadmem' has no attribute {name!r}")
    return getattr(importlib.import_module(f"squadmem.{_MODULES[name]}"), name)
