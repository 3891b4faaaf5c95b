"""Which Squad a folder on disk belongs to: by lying in it, or by a link."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from squadmem.errors import SquadmemError
from squadmem.linking import links, machine
from squadmem.linking.checkout import checkout_at
from squadmem.workspace import tree
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad

Follow = Callable[[str, Sequence[str]], Squad | None]  # From a name and fingerprints, wherever it is now.
RELINK = "Run `squadmem link SQUAD` there."


def squad_at(workspace: Workspace, place: Path, follow: Follow) -> Squad | None:
    folder = os.path.realpath(place)
    if squad := tree.squad_at(workspace, Path(folder)):
        return squad
    checkout = checkout_at(folder)
    if (
        checkout
        and checkout.is_a_worktree
        and (squad := tree.squad_at(workspace, Path(checkout.in_main(folder))))
    ):
        return squad
    match = links.match(folder, machine.load(), str(workspace.root))
    return _linked_squad(list(match.links.values()), follow) if match else None


def _linked_squad(found: list[links.Link], follow: Follow) -> Squad:
    squads = set(filter(None, (follow(link.squad, link.fingerprints) for link in found)))
    if not squads:
        raise SquadmemError(f"{found[0].label} is linked to {found[0].squad}, which is gone. {RELINK}")
    if len(squads) > 1:
        names = " and ".join(sorted(squad.name for squad in squads))
        raise SquadmemError(f"{found[0].label} is linked to both {names}. {RELINK}")
    return squads.pop()
