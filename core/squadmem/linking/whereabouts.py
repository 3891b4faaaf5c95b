"""Which workspace a folder's commands, hooks and MCP calls work in."""

import os
from collections.abc import Sequence

from squadmem.linking import links, machine
from squadmem.linking.checkout import checkout_at, upwards

# What shows a folder to be a workspace, if the user's settings do not. Each group is looked for in turn.
Signs = Sequence[Sequence[str]]
NO_SIGNS: Signs = ((),)  # For wiring that runs in every folder, such as in any repository that was cloned.
SURE_SIGNS: Signs = (("squadmem.toml", "times/"),)
ANY_SIGNS: Signs = (*SURE_SIGNS, ("knowledge/", "stamper/memory/", ".apothem/plans/", ".plans/"))


def _nearest(folder: str, known: Sequence[str], signs: Signs) -> str | None:
    for group in signs:
        for above in upwards(folder):
            if above in known or any(os.path.exists(f"{above}/{sign}") for sign in group):
                return above
    return None


def _lies_in(folder: str | None, top: str) -> bool:
    return folder is not None and top in upwards(folder)


def named_by_the_environment(signs: Signs) -> str | None:
    """Wiring that runs in every folder does not take it to mean that every folder has memory."""
    return None if signs is NO_SIGNS else os.environ.get("SQUADMEM_ROOT")


def workspace_for(folder: str, signs: Signs, for_an_agent: bool) -> str | None:
    """The one that it is linked to, else the one that it lies in."""
    folder, settings = os.path.realpath(folder), machine.load()
    if named := os.environ.get("SQUADMEM_ROOT"):
        settings = settings.knowing(os.path.realpath(os.path.expanduser(named)))
    own = _nearest(folder, settings.workspaces, NO_SIGNS)
    linked = links.match(folder, settings)
    if linked and not _lies_in(own, linked.checkout.top):
        return linked.workspace
    checkout = checkout_at(folder) if for_an_agent else None
    if checkout and checkout.is_a_worktree and not _lies_in(own, checkout.top):
        # What an agent recorded in the worktree's copy of the memory would be thrown away with it.
        lasting = _nearest(checkout.in_main(folder), settings.workspaces, signs)
        if _lies_in(lasting, checkout.main):
            return lasting
    return _nearest(folder, settings.workspaces, signs)
