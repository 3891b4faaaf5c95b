"""The user's own settings: where the workspaces, the linked repositories and the model are on this machine.

Only these, and never a file that came with a clone, can lead from one folder to a workspace in another.
"""

import json
import os
from typing import NamedTuple

from squadmem.linking.checkout import checkout_at


class Linked(NamedTuple):
    workspace: str
    address: str  # The repository's when it was linked, which outlasts a change of its remote.
    folder: str


class Machine(NamedTuple):
    workspaces: list[str]
    repositories: dict[str, Linked]  # By each checkout's identity.
    meaning: str = ""  # The installed model's folder, while search by meaning is on.

    def knowing(self, workspace: str) -> "Machine":
        return self._replace(workspaces=list(dict.fromkeys([*self.workspaces, workspace])))

    def clones_of(self, address: str) -> list[str]:
        """The folders of a repository that were linked here, and are still there."""
        return [
            one.folder
            for identity, one in self.repositories.items()
            if one.address == address and (there := checkout_at(one.folder)) and there.identity == identity
        ]

    def text(self) -> str:
        repositories = {identity: linked._asdict() for identity, linked in self.repositories.items()}
        return json.dumps(self._asdict() | {"repositories": repositories}, indent=2) + "\n"


def file() -> str:
    """The same on every system, and moved by no variable: Codex gives a server only HOME and PATH."""
    return os.path.join(os.path.expanduser("~"), ".config", "squadmem", "settings.json")


def load() -> Machine:
    try:
        with open(file(), "rb") as opened:
            stored = json.loads(opened.read().strip() or b"{}")
        workspaces, repositories = stored.get("workspaces", []), stored.get("repositories", {})
        if not isinstance(workspaces, list):
            raise TypeError
        return Machine(
            [os.path.realpath(os.path.expanduser(folder)) for folder in workspaces],
            {
                identity: Linked(*(one[key] for key in Linked._fields))
                for identity, one in repositories.items()
            },
            os.fspath(stored.get("meaning") or ""),
        )
    except (FileNotFoundError, NotADirectoryError):
        return Machine([], {})
    except (OSError, ValueError, TypeError, AttributeError, KeyError, RecursionError):
        from squadmem.errors import SquadmemError

        raise SquadmemError(
            f"{file()} cannot be read as squadmem's settings. Mend it, or delete it and link again."
        ) from None
