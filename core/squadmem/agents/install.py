"""Wiring a workspace for coding agents. Their settings are merged into, never replaced."""

import copy
import importlib.util
import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from squadmem.changes import request
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import NO_MCP, SquadmemError
from squadmem.text import checksum
from squadmem.workspace.root import Workspace

AGENTS = ("claude", "codex", "cursor")
_SERVER = {"command": "squadmem", "args": ["mcp"]}
_HOOKS: dict[str, dict[str, Any]] = {
    "SessionStart": {
        "matcher": "startup|resume|clear|compact|fork",
        "hooks": [{"type": "command", "command": "squadmem hook session-start", "timeout": 10}],
    },
    "SessionEnd": {"hooks": [{"type": "command", "command": "squadmem hook session-end", "timeout": 10}]},
}
_MARK = re.compile(r"\n<!-- squadmem:installed (\w+) -->\s*\Z")


def plan_install(
    workspace: Workspace, agents: Sequence[str] = ("claude",), install: bool = True
) -> ChangeSet:
    """With `install` false, take out exactly what installing put in."""
    planner = Planner(workspace)
    if "claude" in agents:
        _edit(planner, ".claude/settings.json", lambda table: _hooks(table, install))
        _edit(planner, ".mcp.json", lambda table: _server(table, "mcpServers", install))
        for source in sorted(Path(__file__).with_name("skills").glob("*.md")):
            _skill(planner, f".claude/skills/{source.stem}/SKILL.md", source.read_text("utf-8"), install)
    if "cursor" in agents:
        _edit(planner, ".cursor/mcp.json", lambda table: _server(table, "mcpServers", install))
    if "codex" in agents:
        _edit(planner, ".codex/config.toml", lambda table: _server(table, "mcp_servers", install))
    if install and not shutil.which("squadmem"):
        planner.notices.append(
            "Agents run `squadmem`, which is not on the PATH. Install it with pipx or `uv tool install`."
        )
    if install and not importlib.util.find_spec("mcp"):
        planner.notices.append(NO_MCP)
    return planner.done(f"{'Install' if install else 'Uninstall'} agent wiring: {', '.join(agents)}")


def _edit(planner: Planner, path: str, change: Callable[[Any], None]) -> None:
    import tomlkit

    text, toml = planner.read(path), path.endswith(".toml")
    try:
        table: Any = (
            tomlkit.parse(text) if toml else request.load(text.encode(), path) if text.strip() else {}
        )
        before = copy.deepcopy(table.unwrap() if toml else table)
        change(table)
    except tomlkit.exceptions.TOMLKitError as error:
        raise SquadmemError(f"{path} is not valid TOML: {error}. Fix it first.") from None
    except (TypeError, AttributeError, KeyError):
        raise SquadmemError(f"{path} is not laid out as its agent documents it. Fix it first.") from None
    if table != before:
        indent = re.search(r"^[ \t]+", text, re.MULTILINE)
        new = (
            tomlkit.dumps(table)
            if toml
            else json.dumps(table, indent=indent[0] if indent else 2, ensure_ascii=False)
        )
        if new.strip() in ("", "{}"):
            planner.put(path, None)
        else:
            planner.write(path, new.rstrip("\n") + "\n")


def _server(table: Any, key: str, install: bool) -> None:
    if install:
        table.setdefault(key, {}).setdefault("squadmem", dict(_SERVER))
    elif table.get(key, {}).pop("squadmem", None) is not None and not table[key]:
        del table[key]


def _hooks(table: Any, install: bool) -> None:
    for event, group in _HOOKS.items():
        command, groups = group["hooks"][0]["command"], table.get("hooks", {}).get(event, [])
        holders = [
            found
            for found in groups
            if any(command in hook.get("command", "") for hook in found.get("hooks", []))
        ]
        if install and not holders:
            table.setdefault("hooks", {}).setdefault(event, []).append(group)
        for holder in () if install else holders:
            holder["hooks"] = [hook for hook in holder["hooks"] if command not in hook.get("command", "")]
            if not holder["hooks"]:
                groups.remove(holder)
            if not groups:
                del table["hooks"][event]
            if not table["hooks"]:
                del table["hooks"]


def _skill(planner: Planner, path: str, text: str, install: bool) -> None:
    old = planner.read(path)
    mark = _MARK.search(old)
    if old.strip() and not (mark and mark[1] == checksum(old[: mark.start()])):
        planner.notices.append(f"{path} holds your own text, so it stays as it is.")
    elif install:
        planner.write(path, f"{text}\n<!-- squadmem:installed {checksum(text)} -->\n")
    else:
        planner.put(path, None)
