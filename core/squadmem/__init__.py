"""Markdown memory for coding agents. The names below are the public API; each loads on first use."""

from typing import TYPE_CHECKING

__version__ = "0.2.0"

_MODULES = {
    "Index": "search.index",
    "SquadmemError": "errors",
    "commit": "api",
    "find_workspace": "workspace.root",
    "lookup": "search.lookup",
    "open_brief": "api",
    "plan_close": "api",
    "plan_decay": "api",
    "plan_undo": "api",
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
    from squadmem.api import commit, open_brief, plan_close, plan_decay, plan_undo
    from squadmem.errors import SquadmemError
    from squadmem.search.index import Index
    from squadmem.search.lookup import lookup
    from squadmem.workspace.root import find_workspace


def __getattr__(name: str) -> object:
    import importlib

    if name not in _MODULES:
        raise AttributeError(f"module 'squadmem' has no attribute {name!r}")
    return getattr(importlib.import_module(f"squadmem.{_MODULES[name]}"), name)
