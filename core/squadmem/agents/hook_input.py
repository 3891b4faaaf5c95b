"""What a client tells a hook: which session it is, and where that works. It imports little."""

import json
import os
import re
import sys
from typing import Any

from squadmem.linking import whereabouts

EVENTS = ("session-start", "session-end", "prompt", "tool", "stop", "context")


def session_in(given: dict[str, Any]) -> str:
    """A subagent has its parent's id, but has not seen its brief, and may open another Squad."""
    session = str(given.get("session_id") or given.get("conversation_id") or "session")
    return f"{session}/{given['agent_id']}" if given.get("agent_id") else session


def folders_in(given: dict[str, Any]) -> list[str]:
    """Where the agent is now, and then where it was started, if it has moved."""
    roots = given.get("workspace_roots") or [os.getcwd()]  # Cursor's.
    now = given.get("cwd") or roots[0]
    return list(map(os.path.realpath, filter(None, (now, os.environ.get("CLAUDE_PROJECT_DIR")))))


def workspace_of(folders: list[str], everywhere: bool) -> str | None:
    """A session stays with the workspace of the folder that it was started in."""
    signs = whereabouts.NO_SIGNS if everywhere else whereabouts.SURE_SIGNS
    if named := whereabouts.named_by_the_environment(signs):
        return named
    found = (whereabouts.workspace_for(folder, signs, for_an_agent=True) for folder in reversed(folders))
    return next(filter(None, found), None)


def as_wired(words: list[str]) -> tuple[str, str, bool] | None:
    """The event, the client and whether it is the user's, if the command is just as wiring writes it."""
    match = re.fullmatch(
        rf"hook ({'|'.join(EVENTS)})(?: --client (claude|codex|gemini|cursor))?( --user)?", " ".join(words)
    )
    return (match[1], match[2] or "", bool(match[3])) if match and not sys.stdin.isatty() else None


def is_for_no_workspace(data: bytes, everywhere: bool) -> bool:
    """False wherever there is any doubt."""
    try:
        return not workspace_of(folders_in(json.loads(data.strip() or b"{}")), everywhere)
    except Exception:  # The hook itself says what is wrong.
        return False
