"""What a client tells a hook: which session it is, and where that works. It imports little."""

import io
import json
import os
import sys
from typing import Any

from squadmem.linking import whereabouts

EVENTS = ("session-start", "session-end", "prompt", "tool", "context")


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


def is_for_no_workspace(words: list[str]) -> bool:
    """False wherever there is any doubt. Standard input is left for the hook to read."""
    others = [word for word in words if word.startswith("-") and word not in ("--user", "--client")]
    if others or not words or words[0] not in EVENTS or sys.stdin.isatty():
        return False
    data = sys.stdin.buffer.read(64 << 20)
    sys.stdin = io.TextIOWrapper(io.BytesIO(data))
    try:
        return not workspace_of(folders_in(json.loads(data.strip() or b"{}")), "--user" in words)
    except Exception:  # The hook itself says what is wrong.
        return False
