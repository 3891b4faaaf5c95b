"""The start of every hook: which session it is, and whether its folder has memory. It imports little."""

import json
import os
import re
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from squadmem.linking import whereabouts

EVENTS = ("session-start", "session-end", "prompt", "tool", "stop", "context")


class Wiring(NamedTuple):
    """How the hook was installed."""

    client: str  # Empty for a script, which gets plain text.
    everywhere: bool  # For the user, and not in a workspace.
    root: str | None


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


def as_wired(words: list[str]) -> tuple[str, Wiring] | None:
    """The event and its options, if the command is just as wiring writes it."""
    match = re.fullmatch(
        rf"hook ({'|'.join(EVENTS)})(?: --client (claude|codex|gemini|cursor))?( --user)?", " ".join(words)
    )
    return (
        (match[1], Wiring(match[2] or "", bool(match[3]), None)) if match and not sys.stdin.isatty() else None
    )


def _parsed(data: bytes) -> dict[str, Any]:
    try:
        given = json.loads(data or b"{}", strict=False)
    except (ValueError, RecursionError):
        given = None if data.strip() else {}
    if not isinstance(given, dict) or not isinstance(given.get("cwd") or "", str):
        from squadmem.errors import SquadmemError

        raise SquadmemError("The hook's input must be a JSON object with session_id and cwd.")
    return given


def run_hook(event: str, read_input: Callable[[], bytes], wiring: Wiring) -> int:
    """Print what there is to say. Whatever goes wrong, the agent's session goes on."""
    try:
        given = _parsed(read_input())
        folders = folders_in(given)
        if root := wiring.root or workspace_of(folders, wiring.everywhere):
            from squadmem.agents.hooks import answer

            if text := answer(event, given, folders, wiring._replace(root=root)):
                print(text.rstrip())
    except Exception as error:
        from squadmem.errors import explain
        from squadmem.text import one_line, printable

        print(printable(f"squadmem: {one_line(explain(error))}"), file=sys.stderr)
        return 1
    return 0
