"""Wiring a workspace for coding agents. Their settings are merged into, never replaced."""

import copy
import importlib.util
import json
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from squadmem import codec
from squadmem.errors import NO_MCP, SquadmemError
from squadmem.planning import Planning
from squadmem.text import checksum

AGENTS = {"claude": "Claude Code", "codex": "Codex", "cursor": "Cursor"}
_SKILLS = Path(__file__).parents[1] / "skills"
# Where each agent lists its MCP servers.
_SERVER_LISTS = {
    "claude": (".mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
}
_SERVER = {"command": "squadmem", "args": ["mcp"]}
_HOOKS: dict[str, dict[str, Any]] = {
    "SessionStart": {
        "matcher": "startup|resume|clear|compact|fork",
        "hooks": [{"type": "command", "command": "squadmem hook session-start", "timeout": 10}],
    },
    "SessionEnd": {"hooks": [{"type": "command", "command": "squadmem hook session-end", "timeout": 10}]},
}
_MARK = re.compile(r"\n<!-- squadmem:installed (\w+) -->\s*\Z")


class WireAgents(NamedTuple):
    agents: tuple[str, ...] = ("claude",)
    install: bool = True  # If false, take out exactly what installing put in.

    def plan(self, planning: Planning) -> str:
        install = self.install
        if unknown := set(self.agents).difference(AGENTS):
            raise SquadmemError(f"An agent is one of {', '.join(AGENTS)}, not {min(unknown)!r}.")
        if "claude" in self.agents:
            _edit(planning, ".claude/settings.json", _add_hooks if install else _remove_hooks)
            for source in sorted(_SKILLS.glob("*.md")):
                _skill(planning, f".claude/skills/{source.stem}/SKILL.md", source.read_text("utf-8"), install)
        for agent in self.agents:
            path, key = _SERVER_LISTS[agent]
            _edit(planning, path, partial(_server, key=key, install=install))
        if install and not shutil.which("squadmem"):
            planning.notices.append(
                "Agents run `squadmem`, which is not on the PATH. Install it with pipx or `uv tool install`."
            )
        if install and not importlib.util.find_spec("mcp"):
            planning.notices.append(NO_MCP)
        return f"{'Install' if install else 'Uninstall'} agent wiring: {', '.join(self.agents)}"


def _edit(planning: Planning, path: str, change: Callable[[Any], None]) -> None:
    text = planning.read(path)
    try:
        new = (
            _changed_toml(text, path, change) if path.endswith(".toml") else _changed_json(text, path, change)
        )
    except (TypeError, AttributeError, KeyError):
        raise SquadmemError(f"{path} is not laid out as its agent documents it. Fix it first.") from None
    if new == text:
        return
    if new.strip() in ("", "{}"):
        planning.put(path, None)
    else:
        planning.write(path, new.rstrip("\n") + "\n")


def _changed_toml(text: str, path: str, change: Callable[[Any], None]) -> str:
    import tomlkit

    try:
        table = tomlkit.parse(text)
        change(table)
    except tomlkit.exceptions.TOMLKitError as error:
        raise SquadmemError(f"{path} is not valid TOML: {error}. Fix it first.") from None
    return tomlkit.dumps(table)


def _changed_json(text: str, path: str, change: Callable[[Any], None]) -> str:
    before = codec.parse(text.encode(), path) if text.strip() else {}
    table = copy.deepcopy(before)
    change(table)
    if table == before:
        return text
    indent = re.search(r"^[ \t]+", text, re.MULTILINE)
    return json.dumps(table, indent=indent[0] if indent else 2, ensure_ascii=False)


def _server(table: Any, key: str, install: bool) -> None:
    if install:
        table.setdefault(key, {}).setdefault("squadmem", dict(_SERVER))
    elif table.get(key, {}).pop("squadmem", None) is not None and not table[key]:
        del table[key]


def _runs(hook: Any, event: str) -> bool:
    return bool(_HOOKS[event]["hooks"][0]["command"] in hook.get("command", ""))


def _our_groups(table: Any, event: str) -> list[Any]:
    groups = table.get("hooks", {}).get(event, [])
    return [group for group in groups if any(_runs(hook, event) for hook in group.get("hooks", []))]


def _add_hooks(table: Any) -> None:
    for event, group in _HOOKS.items():
        if not _our_groups(table, event):
            table.setdefault("hooks", {}).setdefault(event, []).append(group)


def _remove_hooks(table: Any) -> None:
    for event in _HOOKS:
        for group in _our_groups(table, event):
            group["hooks"] = [hook for hook in group["hooks"] if not _runs(hook, event)]
            if not group["hooks"]:
                table["hooks"][event].remove(group)
            if not table["hooks"][event]:
                del table["hooks"][event]
            if not table["hooks"]:
                del table["hooks"]


def _skill(planning: Planning, path: str, text: str, install: bool) -> None:
    old = planning.read(path)
    mark = _MARK.search(old)
    if old.strip() and not (mark and mark[1] == checksum(old[: mark.start()])):
        planning.notices.append(f"{path} holds your own text, so it stays as it is.")
    elif install:
        planning.write(path, f"{text}\n<!-- squadmem:installed {checksum(text)} -->\n")
    else:
        planning.put(path, None)
