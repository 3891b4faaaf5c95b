"""The agents' programs, and what each of them really does."""

import os
from collections.abc import Callable
from typing import NamedTuple


def utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def utf8_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


class Client(NamedTuple):
    name: str  # As entries give their author.
    in_mcp: str  # Part of what it calls itself to a server.
    in_a_shell: str  # A variable that it sets for the commands that it runs.
    measure: Callable[[str], int] = utf16_units
    hook_limit: int = 9_900  # In that measure. Past 10,000 the model gets a preview, or loses the middle.


CLIENTS = {
    "claude": Client("Claude Code", "claude-code", "CLAUDE_CODE_SESSION_ID"),
    "codex": Client("Codex", "codex", "CODEX_SESSION_ID", utf8_bytes),
    "gemini": Client("Gemini CLI", "gemini", "GEMINI_CLI"),
    "cursor": Client("Cursor", "cursor", "CURSOR_AGENT"),
    "opencode": Client("opencode", "opencode", "OPENCODE"),
}


def in_this_shell() -> str:
    """The name of the client that started this process, if any did."""
    return next((client.name for client in CLIENTS.values() if os.environ.get(client.in_a_shell)), "")


def called(in_mcp: str) -> str:
    """The name of the client that introduces itself so."""
    known = (client.name for client in CLIENTS.values() if client.in_mcp in in_mcp.lower())
    return next(known, f"{in_mcp} (MCP)".strip())
