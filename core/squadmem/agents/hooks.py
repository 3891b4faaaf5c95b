"""What happens as an agent's session starts, loses its context, calls one of our tools, and ends."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import Any, NamedTuple

from squadmem import codec
from squadmem.agents.hook_input import EVENTS, folders_in, session_in, workspace_of
from squadmem.clients import CLIENTS, program
from squadmem.errors import SquadmemError
from squadmem.model import Who
from squadmem.store import Store
from squadmem.text import printable, quoted


class Wiring(NamedTuple):
    """How the hook was installed."""

    client: str  # Empty for a script, which gets plain text.
    everywhere: bool  # For the user, and not in a workspace.
    root: str | None


def run_hook(event: str, data: bytes, wiring: Wiring) -> str:
    """What to print for the client. In a folder that has no workspace there is nothing."""
    if event not in EVENTS:
        raise SquadmemError(f"The hook's event is one of {', '.join(EVENTS)}.")
    given = codec.parse(data, "The hook's input") if data.strip() else {}
    if not isinstance(given, dict) or not isinstance(given.get("cwd") or "", str):
        raise SquadmemError("The hook's input must be a JSON object with session_id and cwd.")
    folders = folders_in(given)
    if not (root := wiring.root or workspace_of(folders, wiring.everywhere)):
        return ""
    client = "cursor" if "cursor_version" in given else wiring.client  # It also runs Claude Code's hooks.
    store = Store.find(root, Who("hook", session_in(given), client=CLIENTS[client or "claude"].name))
    store.hooks.note_run(client or "claude", event)
    text = _Hook(store, given, folders, client or "claude").answer(event, wiring)
    return text and _as_the_client_reads_it(printable(text), client, event)


def _as_the_client_reads_it(text: str, client: str, event: str) -> str:
    if client == "cursor":
        return json.dumps({"additional_context": text})
    name = "SessionStart" if event == "session-start" else "BeforeAgent"
    return (
        json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}})
        if client
        else text
    )


class _Hook(NamedTuple):
    store: Store
    given: dict[str, Any]
    folders: list[str]
    client: str

    def answer(self, event: str, wiring: Wiring) -> str:
        hooks, given = self.store.hooks, self.given
        if event == "session-end":
            self.store.sessions.end()
        elif event == "tool":
            if ours := re.fullmatch(r"mcp_+squadmem_+(\w+)", str(given.get("tool_name"))):
                hooks.announce_call(ours[1], given.get("tool_input") or {})
        elif event == "prompt":
            return self._brief() if hooks.take_owed_brief() else ""
        elif self._has_lost_its_brief(event):
            hooks.owe_brief()
        elif event == "session-start":
            is_a_script = not (wiring.client or os.environ.get("CLAUDE_PROJECT_DIR"))
            if is_a_script or hooks.is_the_one_that_briefs(f"{wiring.client} {wiring.everywhere}"):
                return self._brief()
        return ""

    def _has_lost_its_brief(self, event: str) -> bool:
        """Gemini CLI starts nothing after it compresses, and drops what a hook says at `/clear`."""
        if event != "context":
            return self.client == "gemini" and self.given.get("source") == "clear"
        if request := self.given.get("llm_request"):
            return "# Brief: " not in json.dumps(request)
        return self.given.get("trigger") == "manual"

    def _brief(self) -> str:
        sessions, client = self.store.sessions, CLIENTS[self.client]
        is_new = self.given.get("source") == "startup"
        try:
            name, remarks = sessions.squad_for(map(Path, self.folders), is_new) or "stamper", []
        except SquadmemError as error:  # A link leads nowhere.
            name, remarks = "stamper", [str(error)]
        remarks += sessions.about_a_worktree(Path(self.folders[0]))
        end = "\n" + "\n".join([*remarks, _how_to_go_on(name)]) + "\n"
        budget = min(client.hook_limit - client.measure(end), self.store.budget)
        loaded = client.loaded_manuals(self.folders[-1])
        return sessions.open(name, budget, True, client.measure, loaded).text + end


def _how_to_go_on(name: str) -> str:
    command = "" if shutil.which("squadmem") else f" In a shell, `squadmem` is `{quoted(program())}`."
    return (
        f"squadmem's tool `open_squad`, or `squadmem open {quoted(name)}`, gives the whole brief. "
        f"`lookup` searches all memory, and `close_session` or /fechar-squad records a session.{command}"
    )
