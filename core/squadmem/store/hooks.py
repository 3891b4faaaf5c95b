"""What hooks leave in the local folder: for each other, for the server, and for `agents status`."""

import contextlib
import json
import time

from squadmem.errors import SquadmemError
from squadmem.store import Store
from squadmem.text import checksum
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

_MOST_KEPT = 100
_CALL_SECONDS = 600  # A person may take a while to approve a call.


class HookStore(Store):
    """For the hooks that run all through a session. They never wait for the lock, even to mend a crash."""

    def workspace(self) -> Workspace:
        return self._workspace


class Hooks:
    def __init__(self, store: Store) -> None:
        self._store, self._workspace, self._who = store, store.workspace(), store.who

    def _save(self, name: str, value: object) -> None:
        with contextlib.suppress(OSError, SquadmemError):  # A read-only workspace can still be read.
            local.save(self._workspace, name, value)
            local.keep_newest(self._workspace, name.partition("/")[0], _MOST_KEPT)

    def _file(self, folder: str) -> str:
        return f"{folder}/{checksum(self._who.session)}.json"

    def note_run(self, client: str, event: str) -> None:
        self._save(f"hooks/{client}.{event}.json", {"at": self._store.clock().isoformat(" ", "seconds")})

    def last_runs(self, client: str) -> dict[str, str]:
        """When each of a client's hooks last ran here."""
        names = sorted(local.newest_first(self._workspace, "hooks"))
        own = (name for name in names if name.startswith(f"hooks/{client}."))
        return {name.split(".")[1]: str(local.load(self._workspace, name).get("at")) for name in own}

    def is_the_one_that_briefs(self, wiring: str) -> bool:
        """A client may be wired for the user and in the workspace too. The first to run keeps the session."""
        name = self._file("briefers")
        try:
            with open(local.place(self._workspace, name), "x", encoding="utf-8") as file:
                json.dump({"wiring": wiring}, file)
            local.keep_newest(self._workspace, "briefers", _MOST_KEPT)
        except FileExistsError:
            return local.load(self._workspace, name).get("wiring") == wiring
        except (OSError, SquadmemError):
            pass
        return True

    def release_briefing(self) -> None:
        """The session may be resumed where only another wiring runs."""
        local.forget(self._workspace, self._file("briefers"))

    def owe_brief(self) -> None:
        self._save(self._file("owed"), {"owed": True})

    def take_owed_brief(self) -> bool:
        return local.take(self._workspace, self._file("owed")) is not None

    def _call(self, tool: str, arguments: object) -> str:
        return "calls/" + checksum(json.dumps([self._who.client, tool, arguments], sort_keys=True))

    def announce_call(self, tool: str, arguments: object) -> None:
        """A hook is told the session that is about to call the server. The server often is not."""
        name = f"{self._call(tool, arguments)}-{checksum(self._who.session)}.json"
        self._save(name, {"session": self._who.session, "at": time.time()})

    def take_caller(self, tool: str, arguments: object) -> str:
        """The session that announced this very call, if any did."""
        call = self._call(tool, arguments)
        for name in local.newest_first(self._workspace, "calls"):
            said = local.take(self._workspace, name) if name.startswith(call) else None
            if said and isinstance(at := said.get("at"), float) and time.time() - at < _CALL_SECONDS:
                return str(said.get("session"))
        return ""
