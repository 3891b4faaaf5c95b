"""The agents' programs, and what each of them really does."""

import os
import sys
from collections.abc import Callable
from typing import NamedTuple


def utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def utf8_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def _as_gemini_counts(text: str) -> int:
    """It cuts a tool's result at 40,000 units, and again at 64 KB."""
    return max(utf16_units(text), utf8_bytes(text) * 40_000 // 65_000)


class Client(NamedTuple):
    name: str  # As entries give their author.
    in_mcp: str  # Part of what it calls itself to a server.
    in_a_shell: str  # A variable that it sets for the commands that it runs.
    measure: Callable[[str], int] = utf16_units
    hook_limit: int = 9_900  # In that measure. Past 10,000 the model gets a preview, or loses the middle.
    measure_result: Callable[[str], int] = len
    result_limit: int = 40_000  # Of a tool's, in that measure. Claude Code cuts one at 25,000 tokens.
    manual: str = ""  # The file that it loads by itself, from its folder upwards.

    def loaded_manuals(self, folder: str) -> list[str]:
        """Their texts. Claude Code goes up to the root, and the others to the top of the repository."""
        from squadmem.linking.checkout import checkout_at, read_small, upwards

        checkout, texts = checkout_at(folder), []
        for above in upwards(folder) if self.manual else ():
            if not os.path.exists(os.path.join(above, "AGENTS.override.md")) or self.manual == "CLAUDE.md":
                texts.append(read_small(os.path.join(above, self.manual)))
            if self.manual != "CLAUDE.md" and (not checkout or above == checkout.top):
                break
        return texts


CLIENTS = {
    "claude": Client("Claude Code", "claude-code", "CLAUDE_CODE_SESSION_ID", manual="CLAUDE.md"),
    "codex": Client("Codex", "codex", "CODEX_SESSION_ID", utf8_bytes, manual="AGENTS.md"),
    "gemini": Client(
        "Gemini CLI", "gemini", "GEMINI_CLI", measure_result=_as_gemini_counts, result_limit=39_900
    ),
    "cursor": Client("Cursor", "cursor", "CURSOR_AGENT"),
    "opencode": Client("opencode", "opencode", "OPENCODE"),
}


def in_this_shell() -> str:
    """The name of the client that started this process, if any did."""
    return next((client.name for client in CLIENTS.values() if os.environ.get(client.in_a_shell)), "")


def named(name: str) -> Client:
    """Of one that we do not know, the usual limits are assumed."""
    return next((client for client in CLIENTS.values() if client.name == name), Client(name, "", ""))


def called(in_mcp: str) -> str:
    """The name of the client that introduces itself so."""
    known = (client.name for client in CLIENTS.values() if client.in_mcp in in_mcp.lower())
    return next(known, f"{in_mcp} (MCP)".strip())


def program() -> str:
    """The whole path of the `squadmem` command that belongs to this installation."""
    import shutil
    import sysconfig

    folders = (os.path.dirname(os.path.abspath(sys.argv[0])), sysconfig.get_path("scripts"))
    name = "squadmem.exe" if os.name == "nt" else "squadmem"
    found = (shutil.which(place) for place in (*(os.path.join(folder, name) for folder in folders), name))
    whole = next((one for one in found if one and os.path.isabs(one)), "squadmem")  # Windows also tries ".".
    return whole.replace(os.sep, "/")  # Git Bash would take backslashes for escapes.
