"""The code repositories that are linked to the Squads, and what this machine knows of them."""

import os
from typing import NamedTuple

from squadmem.linking import links, machine
from squadmem.linking.machine import Machine
from squadmem.store import Store

FIRST_WORKSPACE = "~/memory"  # Offered to a user who has none.


class LinkedFolder(NamedTuple):
    squad: str  # As it is called now, or as the link has it if it is gone.
    repository: str
    folder: str
    checkouts: list[str]  # The linked folder in each clone that was linked on this machine.
    shared: bool
    gone: bool

    @property
    def label(self) -> str:
        return links.Link(self.repository, self.folder, self.squad).label


def known_workspaces() -> list[str]:
    return list(filter(os.path.isdir, machine.load().workspaces))


def lost_workspaces() -> list[str]:
    """For each of the user's that is no longer there, what to do."""
    return [
        f"Your workspace {root} is gone. If it moved, run `squadmem agents install --user` in its new place. "
        f"Else take it out of {machine.file()}."
        for root in machine.load().workspaces
        if not os.path.isdir(root)
    ]


def linked_workspace(folder: str) -> str | None:
    match = links.match(os.path.realpath(folder), machine.load())
    return match.workspace if match else None


class Links:
    def __init__(self, store: Store) -> None:
        self._store, self._root = store, str(store.root)

    def listed(self) -> list[LinkedFolder]:
        stored = [(path, link) for path, link in links.stored(self._root).items() if link]
        if not stored:
            return []
        ids, settings, found = self._store.ids(), machine.load(), []
        for path, link in stored:
            squad = ids.former_squad(link.squad, link.fingerprints)
            clones = [os.path.normpath(f"{top}/{link.folder}") for top in settings.clones_of(link.repository)]
            name, shared = squad.name if squad else link.squad, path.startswith(links.SHARED)
            found.append(LinkedFolder(name, link.repository, link.folder, clones, shared, not squad))
        return sorted(found)

    def adopt(self, linked_folder: str = "") -> None:
        """Make this one of the user's workspaces, whose links then hold on this machine."""
        from squadmem.changes import outside
        from squadmem.operations.link import address_of, code_folder

        def update(settings: Machine) -> Machine:
            addresses = {link.repository for link in links.stored(self._root).values() if link}
            repositories = dict(settings.repositories)
            for identity, one in settings.repositories.items():
                if one.address in addresses and not os.path.isdir(one.workspace):  # It has moved here.
                    repositories[identity] = one._replace(workspace=self._root)
            if linked_folder:
                checkout, _ = code_folder(linked_folder)
                linked = machine.Linked(self._root, address_of(checkout), checkout.main)
                repositories[checkout.identity] = linked
            settings = settings._replace(repositories=repositories)
            used = {one.workspace for one in settings.repositories.values()}
            kept = [root for root in settings.workspaces if root in used or os.path.isdir(root)]
            return settings._replace(workspaces=kept).knowing(self._root)

        outside.remember(update)

    def importable(self, folder: str) -> list[str]:
        """What other tools' memory a linked folder holds."""
        from squadmem.importing import sources

        found = sources.find(folder, self._store.workspace()).sources
        kept = (source for source in found if source.kind is not sources.Kind.NOTES)
        return [f"{source.kind.value} in {source.name_of() or '.'}" for source in kept]
