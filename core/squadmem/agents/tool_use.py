"""Each client's account of a tool call, as one record."""

import re
from typing import Any

from squadmem.model import ToolUse

_SHELLS = ("Bash", "PowerShell", "Shell", "run_shell_command")
_READS = ("Read", "read_file")
_EDITS = ("Edit", "MultiEdit", "NotebookEdit", "Write", "apply_patch", "replace", "write_file")
_EXIT_CODE = r"(?m)^(?:Exit [Cc]ode:?|Process exited with code) (-?\d+)$"
_GEMINIS_FRAME = r"^(?:</?untrusted_context>|Process Group PGID: \d+)$|^Output: "


def _text_of(response: object) -> str:
    if not isinstance(response, dict):
        return response if isinstance(response, str) else ""
    parts = (response.get(key) for key in ("llmContent", "stdout", "stderr", "output"))
    return "\n".join(part for part in parts if isinstance(part, str))


def _outcome(given: dict[str, Any], is_a_shell: bool) -> tuple[str, bool | None]:
    """Claude Code has an event for a failure, and Gemini CLI prints the exit code. Codex does not say."""
    response = given.get("tool_response")
    if given.get("hook_event_name") == "PostToolUseFailure":
        failed = None if given.get("is_interrupt") else True
        return re.sub(_EXIT_CODE, "", str(given.get("error") or ""), count=1), failed
    if isinstance(response, dict) and response.get("error"):
        return _text_of(response), True
    output = _text_of(response) if is_a_shell or isinstance(response, str) else ""
    is_claudes = isinstance(response, dict) and "stdout" in response
    if not is_claudes and (code := re.search(_EXIT_CODE, f"{output[:200]}\n{output[-200:]}")):
        start, rest = output[:200], output[200:]
        start, end = (re.sub(f"{_EXIT_CODE}|{_GEMINIS_FRAME}", "", one) for one in (start, rest[-200:]))
        return start + rest[:-200] + end, code[1] != "0"
    return output, False if isinstance(response, dict) else None


def tool_use(given: dict[str, Any], folder: str) -> ToolUse | None:
    """None for a tool that neither runs a command nor touches a file."""
    name, arguments = given.get("tool_name"), given.get("tool_input")
    if name not in (*_SHELLS, *_READS, *_EDITS) or not isinstance(arguments, dict):
        return None
    is_done = "tool_response" in given or "error" in given
    output, failed = _outcome(given, name in _SHELLS) if is_done else ("", None)
    command = arguments.get("command")
    command = command if isinstance(command, str) else ""
    if name in _SHELLS:
        return ToolUse(folder, command, is_done=is_done, output=output, failed=failed)
    files = re.findall(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", command)
    files += [path for key in ("file_path", "notebook_path") if isinstance(path := arguments.get(key), str)]
    usable = tuple(path for path in files if "\0" not in path)
    return ToolUse(folder, files=usable, edits=name in _EDITS, is_done=is_done, failed=failed)
