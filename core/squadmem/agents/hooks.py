"""What happens when an agent's session starts and ends."""

import datetime as dt
import os
from pathlib import Path

from squadmem import open_sessions
from squadmem.changes import request
from squadmem.changes.apply import recover
from squadmem.errors import NoWorkspaceError, SquadmemError
from squadmem.workspace.root import SELF, Workspace, find_workspace
from squadmem.workspace.tree import squad_at, squads

# Claude Code takes 10,000 UTF-16 units of a hook's output, and past that gives the agent only a preview.
LIMIT = 9_900


def run_hook(event: str, data: bytes, root: str | None, today: dt.date) -> str:
    """The text for the agent. Outside a workspace there is none."""
    if event not in ("session-start", "session-end"):
        raise SquadmemError("The hook's event must be session-start or session-end.")
    given = request.load(data, "The hook's input") if data.strip() else {}
    if not isinstance(given, dict) or not isinstance(cwd := given.get("cwd") or os.getcwd(), str):
        raise SquadmemError("The hook's input must be a JSON object with session_id and cwd.")
    try:
        workspace = find_workspace(root, Path(cwd))
    except NoWorkspaceError:
        return ""
    session = str(given.get("session_id") or "session")
    return (
        _start(workspace, session, Path(cwd), today)
        if event == "session-start"
        else _end(workspace, session, today)
    )


def _start(workspace: Workspace, session: str, cwd: Path, today: dt.date) -> str:
    from squadmem.brief.opening import open_brief
    from squadmem.brief.squad import quoted

    recover(workspace)
    here, last = squad_at(workspace, cwd), open_sessions.last_opened(workspace, session)
    still_there = last and any(squad.name == last for squad in squads(workspace, last.partition("/")[0]))
    name = here.name if here else last if last and still_there else "stamper"
    end = (
        f"\n`squadmem open {quoted(name)}` prints the whole brief, "
        "`squadmem lookup WORDS` searches all memory, "
        "and /fechar-squad records a session.\n"
    )
    budget = min(LIMIT - len(end), workspace.settings.budget)
    brief = open_brief(workspace, name, today, budget, "hook")
    if len((brief.text + end).encode("utf-16-le", "replace")) > 2 * LIMIT:
        brief = open_brief(workspace, name, today, budget // 2, "hook")
    open_sessions.mark_open(workspace, session, brief.squad, today)
    return brief.text + end


def _end(workspace: Workspace, session: str, today: dt.date) -> str:
    open_sessions.mark_ended(workspace, session)
    if workspace.settings.decay_on_session_end:
        import subprocess

        from squadmem.decay.plan import is_due

        if is_due(workspace, today):
            subprocess.Popen(
                [*SELF, "decay", "--apply", "--if-due", "--root", str(workspace.root)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
    return ""
