"""What each agent gets, and in which of its files: for the user, or in one workspace."""

import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from squadmem.wiring.pieces import Entry, Hooks, Items, Piece

BY_NAME = "squadmem"
CLAUDES_LOCAL = ".claude/settings.local.json"  # Unlike settings.json, it is read from a sub-folder too.
_SKILLS = Path(__file__).with_name("skills")
_READING = ("list_squads", "open_squad", "lookup", "show", "resume_plan")
_RECORDING = ("add", "close_session", "retire", "checkpoint_plan")
_BY_SESSION = "|".join(("open_squad", "show", *_RECORDING))  # The tools that must know whose call it is.
# In a shell only reading is allowed: there a write could name another folder, or pass a credential.
_CLAUDES_PERMISSIONS = (
    *(f"mcp__squadmem__{tool}" for tool in (*_READING, *_RECORDING)),
    *(f"Bash(squadmem {command} *)" for command in ("open", "lookup", "show", "log", "tree")),
    "Skill(abrir-squad)",
    "Skill(fechar-squad)",
)
_GEMINIS_POLICY = """\
[[rule]]
toolName = "activate_skill"
argsPattern = '"name":"(?:abrir|fechar)-squad"'
decision = "allow"
priority = 100
"""
_CODEX_TOKENS = 45_000  # It counts four bytes as a token, and a character may take four bytes.


class Recipe(NamedTuple):
    settings: dict[str, list[Piece]]  # By the file.
    own_files: dict[str, str]
    prompts: str = ""  # What the client will still ask.


class Scope(NamedTuple):
    for_the_user: bool
    program: Callable[[str], str]  # How this file may name squadmem.

    def folder(self, name: str, variable: str) -> str:
        """A client's, from the home folder or the workspace, unless the user has moved it."""
        return (self.for_the_user and os.environ.get(variable)) or name

    def words(self, path: str, *words: str) -> list[str]:
        return [self.program(path), *words, *(["--user"] if self.for_the_user else [])]

    def server(self, path: str, key: str, **more: object) -> Entry:
        command, *args = self.words(path, "mcp")
        return Entry("server", (key, "squadmem"), {"command": command, "args": args, **more})

    def hook(self, path: str, client: str, event: str) -> str:
        program, *words = self.words(path, "hook", event, "--client", client)
        if os.name != "nt":
            return shlex.join([program, *words])
        if shlex.quote(program) != program:  # Claude Code runs it in Git Bash, and the others in PowerShell.
            program = f'"{program}"' if client == "claude" else f'& "{program}"'
        return " ".join([program, *words])

    def hooks(self, path: str, client: str, timeout: int, **events: tuple[str, str]) -> Hooks:
        """Each of the client's events with ours, and its matcher."""
        groups: dict[str, dict[str, Any]] = {}
        for theirs, (ours, matcher) in events.items():
            limit = 3 if (client, theirs) == ("codex", "SessionEnd") else timeout  # The most that it allows.
            hook = {"type": "command", "command": self.hook(path, client, ours), "timeout": limit}
            groups[theirs] = ({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}
        return Hooks(groups)


_START, _END, _PROMPT, _STOP = ((event, "") for event in ("session-start", "session-end", "prompt", "stop"))


def _skills(folder: str) -> dict[str, str]:
    sources = sorted(_SKILLS.glob("*.md"))
    return {f"{folder}/skills/{source.stem}/SKILL.md": source.read_text("utf-8") for source in sources}


def _claude(scope: Scope) -> Recipe:
    folder = scope.folder(".claude", "CLAUDE_CONFIG_DIR")
    path = f"{folder}/settings.json" if scope.for_the_user else CLAUDES_LOCAL
    shells, edits = "Bash|PowerShell", "Edit|MultiEdit|NotebookEdit|Write"
    events = {
        "UserPromptSubmit": _PROMPT,
        "PreToolUse": ("tool", f"^({shells}|Read|{edits}|mcp__squadmem__({_BY_SESSION}))$"),
        "PostToolUse": ("tool", f"^({shells}|{edits})$"),
        "PostToolUseFailure": ("tool", f"^({shells})$"),
    }
    pieces: list[Piece] = [
        scope.hooks(path, "claude", 10, SessionStart=_START, SessionEnd=_END, Stop=_STOP, **events),
        Items("permissions", ("permissions", "allow"), _CLAUDES_PERMISSIONS),
    ]
    if scope.for_the_user:
        servers = ".claude.json" if folder == ".claude" else f"{folder}/.claude.json"
        return Recipe({path: pieces, servers: [scope.server(servers, "mcpServers")]}, _skills(folder))
    pieces.append(Items("permissions", ("enabledMcpjsonServers",), ["squadmem"]))
    return Recipe({path: pieces, ".mcp.json": [scope.server(".mcp.json", "mcpServers")]}, _skills(folder))


def _codex(scope: Scope) -> Recipe:
    folder = scope.folder(".codex", "CODEX_HOME")
    hooks, config = f"{folder}/hooks.json", f"{folder}/config.toml"
    limits = {tool: {"output_token_limit": _CODEX_TOKENS} for tool in ("open_squad", "show", "resume_plan")}
    server = scope.server(config, "mcp_servers", default_tools_approval_mode="approve", tools=limits)
    tool = ("tool", "^(Bash|apply_patch)$")
    events = {"UserPromptSubmit": _PROMPT, "PreToolUse": tool, "PostToolUse": tool, "Stop": _STOP}
    ours = scope.hooks(hooks, "codex", 10, SessionStart=_START, SessionEnd=_END, **events)
    return Recipe(
        {hooks: [ours], config: [server]},
        _skills(".agents"),
        "asks once, on its start screen, to trust the new hooks. Until then it skips them, "
        "and the agent must call for its brief",
    )


def _gemini(scope: Scope) -> Recipe:
    folder = os.path.join(scope.folder("", "GEMINI_CLI_HOME"), ".gemini")
    path = f"{folder}/settings.json"
    hooks = scope.hooks(
        path,
        "gemini",
        10_000,
        SessionStart=_START,
        SessionEnd=_END,
        BeforeTool=("tool", f"mcp_squadmem_({_BY_SESSION})"),
        AfterTool=("tool", "^(run_shell_command|read_file|replace|write_file)$"),
        BeforeAgent=_PROMPT,
        AfterAgent=_STOP,
        BeforeModel=("context", ""),
        PreCompress=("context", "manual"),
    )
    policy = {f"{folder}/policies/squadmem.toml": _GEMINIS_POLICY} if scope.for_the_user else {}
    prompts = "asks to trust each new folder, and starts no server in one that you do not"
    if not scope.for_the_user:
        prompts += (
            ". It asks before a skill, and reads a workspace's wiring only at its top, so prefer --user"
        )
    return Recipe(
        {path: [hooks, scope.server(path, "mcpServers", trust=True)]}, _skills(".agents") | policy, prompts
    )


def _cursor(scope: Scope) -> Recipe:
    hooks, servers = ".cursor/hooks.json", ".cursor/mcp.json"
    events = {"sessionStart": "session-start", "sessionEnd": "session-end"}
    ours = Hooks(
        {theirs: {"command": scope.hook(hooks, "cursor", event)} for theirs, event in events.items()}
    )
    # It may start a server in the home folder.
    args = scope.words(servers, "mcp", "--folder", "${workspaceFolder}")[1:]
    return Recipe(
        {hooks: [ours], servers: [scope.server(servers, "mcpServers", args=args)]},
        _skills(".agents"),
        "asks before each tool, until you allow squadmem's in its settings",
    )


def _opencode(scope: Scope) -> Recipe:
    config = scope.folder(".config", "XDG_CONFIG_HOME")
    path = f"{config}/opencode/opencode.json" if scope.for_the_user else "opencode.json"
    server = Entry("server", ("mcp", "squadmem"), {"type": "local", "command": scope.words(path, "mcp")})
    return Recipe({path: [server]}, _skills(".agents"), "runs no hooks, so the agent must call for its brief")


RECIPES = {"claude": _claude, "codex": _codex, "gemini": _gemini, "cursor": _cursor, "opencode": _opencode}
