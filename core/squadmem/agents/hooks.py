"""What happens when an agent's session starts and ends."""

import os
from pathlib import Path

from squadmem import codec
from squadmem.errors import NoWorkspaceError, SquadmemError
from squadmem.model import Who
from squadmem.store import Store
from squadmem.text import quoted

# Claude Code takes 10,000 UTF-16 units of a hook's output, and past that gives the agent only a preview.
LIMIT = 9_900


def run_hook(event: str, data: bytes, root: str | None) -> str:
    """The text for the agent. Outside a workspace there is none."""
    if event not in ("session-start", "session-end"):
        raise SquadmemError("The hook's event must be session-start or session-end.")
    given = codec.parse(data, "The hook's input") if data.strip() else {}
    if not isinstance(given, dict) or not isinstance(cwd := given.get("cwd") or os.getcwd(), str):
        raise SquadmemError("The hook's input must be a JSON object with session_id and cwd.")
    try:
        store = Store.find(root, Who("hook", str(given.get("session_id") or "session")), Path(cwd))
    except NoWorkspaceError:
        return ""
    if event == "session-end":
        store.sessions.end()
        return ""
    return _start(store, Path(cwd))


def _start(store: Store, cwd: Path) -> str:
    name = store.sessions.starting_point(cwd)
    end = (
        f"\n`squadmem open {quoted(name)}` prints the whole brief, "
        "`squadmem lookup WORDS` searches all memory, and /fechar-squad records a session.\n"
    )

    def fits(text: str) -> bool:
        return len((text + end).encode("utf-16-le", "replace")) <= 2 * LIMIT

    budget = min(LIMIT - len(end), store.budget)
    return store.sessions.open(name, budget, notices_inside=True, fits=fits).text + end
