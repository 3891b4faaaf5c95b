"""A workspace's links: which Squad each folder of a code repository belongs to.

Each is a file that is named after its content, so two clones never conflict over one, and the links of
one repository are found by listing a folder.
"""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squadmem.linking.checkout import Checkout, checkout_at, checkouts, read_small
from squadmem.linking.machine import Machine

SHARED = ".squadmem/links"
PRIVATE = ".squadmem/local/links"  # For a repository with no remote, or a Squad that git ignores.


class Link(NamedTuple):
    repository: str  # Its address.
    folder: str  # In it, with `/`. Empty for all of it.
    squad: str
    fingerprints: tuple[str, ...] = ()  # Of some of the Squad's entries, for following it when it moves.

    @property
    def label(self) -> str:
        return f"{self.repository}/{self.folder}".rstrip("/")

    def text(self) -> str:
        return json.dumps(self._asdict(), indent=2) + "\n"

    def file_name(self) -> str:
        return f"{_checksum(self.repository)}-{_checksum(self.text())}.json"


class Match(NamedTuple):
    workspace: str
    checkout: Checkout
    links: dict[str, Link]  # By their files. Several, where two people linked the same folder.


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _read(path: str) -> Link | None:
    try:
        stored = json.loads(read_small(path))
        repository, folder, squad = (str(stored[key]) for key in ("repository", "folder", "squad"))
        return Link(repository, folder, squad, tuple(map(str, stored.get("fingerprints", ()))))
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def stored(workspace: str, addresses: Sequence[str] = ()) -> dict[str, Link | None]:
    """By their files: all links, or those that may be of these repositories. A damaged one is None."""
    starts, found = tuple(map(_checksum, addresses)) or "", {}
    for folder in (PRIVATE, SHARED):
        try:
            names = sorted(os.listdir(os.path.join(workspace, folder)))
        except OSError:
            continue
        for name in names:
            if name.startswith(starts) and name.endswith(".json"):
                found[f"{folder}/{name}"] = _read(os.path.join(workspace, folder, name))
    return found


def addresses_of(checkout: Checkout, machine: Machine) -> list[str]:
    """All that a repository is known by, the surest first."""
    urls = checkout.remotes()
    on_disk = filter(None, map(checkout.on_this_disk, urls))
    cloned_from = [one for folder in on_disk if (one := checkout_at(folder)) and one.top == folder]
    linked = (machine.repositories.get(one.identity) for one in (checkout, *cloned_from))
    remembered = [one.address for one in linked if one]
    return list(dict.fromkeys([*remembered, *map(checkout.address, urls), checkout.own_address]))


def _workspaces_for(checkout: Checkout, machine: Machine) -> Iterator[str]:
    """The one that the user linked this repository to comes first, whatever another one says."""
    addresses = addresses_of(checkout, machine)
    if own := machine.repositories.get(checkout.identity):
        yield own.workspace
    yield from (one.workspace for one in machine.repositories.values() if one.address in addresses)
    yield from machine.workspaces


def match(folder: str, machine: Machine, workspace: str = "") -> Match | None:
    """The link of the deepest folder that holds this one: in one workspace, or else in any of the user's."""
    for checkout in checkouts(folder) if workspace or machine.workspaces else ():
        addresses, inner = addresses_of(checkout, machine), checkout.inner(folder) + "/"
        for root in [workspace] if workspace else dict.fromkeys(_workspaces_for(checkout, machine)):
            ranked = {
                path: (link, (-len(link.folder), addresses.index(link.repository)))
                for path, link in stored(root, addresses).items()
                if link
                and link.repository in addresses
                and inner.startswith(link.folder and link.folder + "/")
            }
            if ranked:
                best = min(rank for _, rank in ranked.values())
                return Match(
                    root, checkout, {path: link for path, (link, rank) in ranked.items() if rank == best}
                )
    return None
