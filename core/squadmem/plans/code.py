"""Where a plan's code is on this machine."""

import os
from collections.abc import Iterator

from squadmem.ids import Ids
from squadmem.linking import links, machine
from squadmem.linking.checkout import checkout_at
from squadmem.plans.suite import Suite, owner_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace


def code_folders(workspace: Workspace, suite: Suite) -> Iterator[tuple[Workspace, str]]:
    """Checkouts, each with a folder in it. The one that we are in comes first, as it may be a worktree."""
    here, root, settings = os.path.realpath(os.getcwd()), str(workspace.root), machine.load()
    checkout = checkout_at(here)
    if checkout and checkout.is_a_worktree and workspace.root.is_relative_to(checkout.main):
        yield Workspace(checkout.top), workspace.root.relative_to(checkout.main).as_posix()
    ids = Ids(Reader(workspace))
    owner = owner_of(suite, ids)

    def is_the_plans(link: links.Link) -> bool:
        squad = ids.former_squad(link.squad, link.fingerprints)
        return bool(owner and squad and (owner.holds(squad.name) or squad.holds(owner.name)))

    own = [link for link in links.stored(root).values() if link and is_the_plans(link)]
    places: list[tuple[str, str]] = []
    if match := links.match(here, settings, root):
        addresses = links.addresses_of(match.checkout, settings)
        near = [link for link in own if link.repository in addresses] if own else match.links.values()
        places = [(match.checkout.top, link.folder) for link in near]
        own = [link for link in own if link not in near]  # Another checkout of it may be on another branch.
    places += [(top, link.folder) for link in own for top in settings.clones_of(link.repository)]
    for top, folder in dict.fromkeys([*places, *((top, "") for top, _ in places)]):
        yield Workspace(top), folder
