"""Linking a code repository, or a folder of one, to a Squad. Nothing in the repository changes."""

import os
from pathlib import Path
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.ids.names import fingerprints_of
from squadmem.linking import links, machine
from squadmem.linking.checkout import Checkout, checkout_at
from squadmem.operations.new_squad import found_or_made
from squadmem.planning import Planning
from squadmem.workspace import git
from squadmem.workspace.private import would_leak
from squadmem.workspace.tree import Squad


class Link(NamedTuple):
    folder: str
    squad: str
    create: bool = False  # A missing time/squad is made.

    def plan(self, planning: Planning) -> str:
        checkout, inner = code_folder(self.folder)
        if not self.squad.strip():
            raise SquadmemError("Name the Squad, such as shop/web.")
        squad = found_or_made(planning, self.squad) if self.create else planning.ids.squad(self.squad)
        fingerprints = tuple(fingerprints_of(planning.reader, squad))
        link = links.Link(address_of(checkout), inner, squad.name, fingerprints)
        home, old = _home(planning, checkout, squad), links_of(planning, self.folder)
        # Its fingerprints change with each entry, which is no reason to write it again.
        held = [(os.path.dirname(path), one._replace(fingerprints=fingerprints)) for path, one in old.items()]
        if held != [(home, link)]:
            for path in old:
                planning.put(path, None)
            planning.write(f"{home}/{link.file_name()}", link.text())
        return f"Link {link.label} to {squad.name}"


def _home(planning: Planning, checkout: Checkout, squad: Squad) -> str:
    """The folder that the link goes to."""
    if not checkout.remotes():
        why = "the repository has no remote. Once it has one, link again"
    elif would_leak(planning.workspace, squad.path("state"), f"{links.SHARED}/link.json"):
        why = f"git ignores {squad.name}"
    else:
        return links.SHARED
    planning.notices.append(f"The link stays on this machine, since {why}.")
    return links.PRIVATE


def links_of(planning: Planning, folder: str) -> dict[str, links.Link]:
    """Those of this very folder, by their files."""
    checkout, inner = code_folder(folder)
    addresses = links.addresses_of(checkout, machine.load())
    stored = links.stored(str(planning.workspace.root), addresses).items()
    return {path: one for path, one in stored if one and one.repository in addresses and one.folder == inner}


def code_folder(given: str) -> tuple[Checkout, str]:
    """The checkout that holds a folder, and the folder's path in it."""
    folder = os.path.realpath(os.path.expanduser(given))
    if not given.strip() or not os.path.isdir(folder):
        raise SquadmemError(f"There is no folder {given!r} to link.")
    if not (checkout := checkout_at(folder)):
        raise SquadmemError(f"{folder} is in no git repository. Go to one, or run `git init` there.")
    return checkout, checkout.inner(folder)


def address_of(checkout: Checkout) -> str:
    """As a teammate's clone has it, so with any short form of the user's own spelt out."""
    if not checkout.remotes():
        return links.addresses_of(checkout, machine.load())[0]
    url = checkout.remotes()[0]
    spelt_out = git.ask(Path(checkout.top), "ls-remote", "--get-url", "--", url) if "://" not in url else None
    return checkout.address(spelt_out or url)
