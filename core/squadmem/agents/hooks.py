"""What happens as an agent's session starts, is prompted, uses a tool, loses its context, and ends."""

import contextlib
import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from squadmem.agents.hook_input import Wiring, session_in
from squadmem.agents.tool_use import tool_use
from squadmem.clients import CLIENTS, program
from squadmem.errors import SquadmemError
from squadmem.model import Who
from squadmem.store import Store
from squadmem.store.hooks import HookStore
from squadmem.text import printable, quoted

if TYPE_CHECKING:
    from squadmem.store.trails import OwnTrail


_EVENT_NAMES = {"session-start": "SessionStart", "prompt": "UserPromptSubmit", "tool": "PreToolUse"}


def answer(event: str, given: dict[str, Any], folders: list[str], wiring: Wiring) -> str:
    """As the client reads it."""
    client = "cursor" if "cursor_version" in given else wiring.client  # It also runs Claude Code's hooks.
    store = HookStore.find(
        wiring.root, Who("hook", session_in(given), client=CLIENTS[client or "claude"].name)
    )
    store.hooks.note_run(client or "claude", event)
    text = printable(_Hook(store, given, folders, client or "claude").answer(event, wiring))
    if not text or (event == "session-start" and not client):
        return text
    if client == "cursor":
        return json.dumps({"additional_context": text})
    usual = "BeforeAgent" if (client, event) == ("gemini", "prompt") else _EVENT_NAMES[event]
    output = {"hookEventName": given.get("hook_event_name") or usual, "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output})


class _Hook(NamedTuple):
    store: Store
    given: dict[str, Any]
    folders: list[str]
    client: str

    def answer(self, event: str, wiring: Wiring) -> str:
        hooks = self.store.hooks
        if event == "tool":
            return self._tool()
        if event == "prompt":
            return self._prompt()
        if event == "stop":
            message = self.given.get("last_assistant_message") or self.given.get("prompt_response") or ""
            self._trail().keeper.said(str(message))
        elif event == "session-end":
            self.store.sessions.end()
        elif self._has_lost_its_brief(event):
            hooks.owe_brief()
        elif event == "session-start":
            is_a_script = not (wiring.client or os.environ.get("CLAUDE_PROJECT_DIR"))
            if is_a_script or hooks.is_the_one_that_briefs(f"{wiring.client} {wiring.everywhere}"):
                return self._brief()
        return ""

    def _trail(self) -> "OwnTrail":
        trail = self.store.trails.own()
        trail.squad(self.folders)
        return trail

    def _prompt(self) -> str:
        prompt = str(self.given.get("prompt") or "")
        prompt = prompt.rpartition("</hook_context>")[2].strip()  # Gemini CLI puts hooks' own text first.
        if not re.match(r"<[\w-]+>", prompt):  # Else the client wrote it, as when a background task ends.
            self._trail().keeper.asked(prompt)
        else:
            prompt = ""
        return self._brief() if self.store.hooks.take_owed_brief() else self.store.recall.for_a_prompt(prompt)

    def _tool(self) -> str:
        given = self.given
        if ours := re.fullmatch(r"mcp_+squadmem_+(\w+)", str(given.get("tool_name"))):
            if "tool_response" not in given:
                self.store.hooks.announce_call(ours[1], given.get("tool_input") or {})
            return ""
        use = tool_use(given, self.folders[0])
        if not use or given.get("hook_event_name") == "BeforeTool":  # Gemini CLI takes no text then.
            return ""
        trail = self._trail()
        if use.is_done:
            trail.used(use)
        return self.store.recall.for_a_tool(use, trail.squad(self.folders))

    def _has_lost_its_brief(self, event: str) -> bool:
        """Gemini CLI starts nothing after it compresses, and drops what a hook says at `/clear`."""
        if event != "context":
            return self.client == "gemini" and self.given.get("source") == "clear"
        if request := self.given.get("llm_request"):
            return "# Brief: " not in json.dumps(request)
        return self.given.get("trigger") == "manual"

    def _brief(self) -> str:
        sessions, client = Store.at(self.store.root, self.store.who).sessions, CLIENTS[self.client]
        if self.given.get("source") != "resume":
            sessions.start_afresh()
        is_new = self.given.get("source") == "startup"
        try:
            name, remarks = sessions.squad_for(map(Path, self.folders), is_new) or "stamper", []
        except SquadmemError as error:  # A link leads nowhere.
            name, remarks = "stamper", [str(error)]
        remarks += sessions.about_a_worktree(Path(self.folders[0]))
        end = "\n" + "\n".join([*remarks, _how_to_go_on(name)]) + "\n"
        budget = min(client.hook_limit - client.measure(end), self.store.budget)
        loaded = client.loaded_manuals(self.folders[-1])
        brief = sessions.open(name, budget, True, client.measure, loaded)
        with contextlib.suppress(SquadmemError):  # The first prompt says what is wrong.
            self.store.recall.get_ready()
        sessions.look_for_outdated(self.folders[-1])
        return brief.text + end


def _how_to_go_on(name: str) -> str:
    import shutil

    command = "" if shutil.which("squadmem") else f" In a shell, `squadmem` is `{quoted(program())}`."
    return (
        f"squadmem's tool `open_squad`, or `squadmem open {quoted(name)}`, gives the whole brief. "
        f"`lookup` searches all memory, and `close_session` or /fechar-squad records a session.{command}"
    )
