"""Installing the wiring, and taking exactly that out again."""

import contextlib
import os
import shutil
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from squadmem.changes.changeset import Planner
from squadmem.clients import CLIENTS, program
from squadmem.errors import UsageError
from squadmem.wiring import files as settings
from squadmem.wiring.pieces import Hooks, Piece, add_all, are_in, remove_all
from squadmem.wiring.recipes import BY_NAME, CLAUDES_LOCAL, RECIPES, Recipe, Scope
from squadmem.workspace import git

_IGNORE = "# This clone's own agent wiring.\n/{}\n"
_SHARED_SETTINGS = ".claude/settings.json"  # Claude Code does not read it from a sub-folder.


def _is_tracked(files: Planner, path: str) -> bool:
    """A user's settings may be in a repository too, with their other dotfiles."""
    real = Path(files.workspace.locate(path))
    question = ("ls-files", "--error-unmatch", "--", f":(literal){real.name}")
    return real.exists() and bool(git.ask(real.parent, *question))


def _is_ignored(files: Planner, path: str) -> bool:
    with contextlib.suppress(git.GitError):
        return bool(git.ignored(files.workspace.root, [path]))
    return False


def scope_of(files: Planner, for_the_user: bool) -> Scope:
    """A file that git carries to other machines, or may yet, names squadmem without its path."""

    @cache
    def program_for(path: str) -> str:
        is_meant_for_one = for_the_user or path == CLAUDES_LOCAL or not files.workspace.exists(path)
        is_personal = not _is_tracked(files, path) if is_meant_for_one else _is_ignored(files, path)
        return program() if is_personal else BY_NAME

    return Scope(for_the_user, program_for)


def is_wired(files: Planner, recipe: Recipe) -> bool:
    return any(
        "squadmem" in files.read(path) and settings.looked_at(files, path, partial(are_in, pieces))
        for path, pieces in recipe.settings.items()
    )


def _add_for_cursor(pieces: list[Piece], table: Any) -> None:
    table.setdefault("version", 1)
    add_all(pieces, table)


def _take_out(files: Planner, path: str, pieces: list[Piece]) -> None:
    if "squadmem" in files.read(path):  # Else it is none of our business whether it can be parsed.
        settings.edit(files, path, partial(remove_all, pieces))


def _checked(agents: Sequence[str]) -> Sequence[str]:
    if unknown := set(agents).difference(RECIPES):
        raise UsageError(f"An agent is one of {', '.join(RECIPES)}, not {min(unknown)!r}.")
    return list(dict.fromkeys(agents))


def usual_agents(files: Planner, scope: Scope) -> list[str]:
    """Claude Code and any that is wired. For the user also Codex, Gemini CLI and any that is there."""

    def is_there(agent: str) -> bool:
        folders = (os.path.dirname(path) for path in RECIPES[agent](scope).settings)
        return (
            agent in ("codex", "gemini")
            or bool(shutil.which(agent))
            or any(map(files.workspace.exists, folders))
        )

    return [
        agent
        for agent in RECIPES
        if agent == "claude"
        or is_wired(files, RECIPES[agent](scope))
        or (scope.for_the_user and is_there(agent))
    ]


def install(files: Planner, agents: Sequence[str], scope: Scope) -> str:
    """Gives the change's title."""
    agents = _checked(agents) or usual_agents(files, scope)
    by_name = []
    for agent in agents:
        recipe = RECIPES[agent](scope)
        for path, pieces in recipe.settings.items():
            settings.edit(
                files, path, partial(_add_for_cursor if path == ".cursor/hooks.json" else add_all, pieces)
            )
            if scope.program(path) == BY_NAME:
                by_name.append(path)
            elif not scope.for_the_user:
                _ignore(files, path)
        for path, text in recipe.own_files.items():
            settings.put_own(files, path, text)
        if recipe.prompts:
            files.notices.append(f"{CLIENTS[agent].name} {recipe.prompts}.")
    if "claude" in agents:
        files.notices.append("Claude Code asks to trust each new folder, and nothing about squadmem.")
        if not scope.for_the_user:
            _leave_the_shared_settings(files)
    if by_name:
        files.notices.append(
            f"{', '.join(by_name)} may go to other machines, so squadmem is named there without its path, "
            "and must be on the agent's PATH."
        )
    return f"Install agent wiring: {', '.join(agents)}"


def _leave_the_shared_settings(files: Planner) -> None:
    before = files.read(_SHARED_SETTINGS)
    _take_out(files, _SHARED_SETTINGS, [Hooks({})])
    if files.read(_SHARED_SETTINGS) != before:
        files.notices.append(
            "The hooks are now in this clone's own settings. Each teammate installs them once."
        )


def _ignore(files: Planner, path: str) -> None:
    """In the workspace's own list, since the user's may not be on the next machine that it is copied to."""
    if f"/{path}" not in (listed := files.read(".gitignore")).split("\n"):
        files.write(".gitignore", _IGNORE.format(path) + listed)


def _stop_ignoring(files: Planner, path: str) -> None:
    if files.read_bytes(path) is None and _IGNORE.format(path) in (listed := files.read(".gitignore")):
        if rest := listed.replace(_IGNORE.format(path), ""):
            files.write(".gitignore", rest)
        else:
            files.put(".gitignore", None)


def uninstall(files: Planner, agents: Sequence[str], scope: Scope) -> str:
    """Gives the change's title."""
    agents = _checked(agents) or list(RECIPES)
    recipes = {agent: make(scope) for agent, make in RECIPES.items()}
    for agent in agents:
        for path, pieces in recipes[agent].settings.items():
            _take_out(files, path, pieces)
            if not scope.for_the_user:
                _stop_ignoring(files, path)
    others = (recipe for agent, recipe in recipes.items() if agent not in agents and is_wired(files, recipe))
    still_used = {path for recipe in others for path in recipe.own_files}
    for path in {path for agent in agents for path in recipes[agent].own_files} - still_used:
        settings.put_own(files, path, None)
    if "claude" in agents and not scope.for_the_user:
        _take_out(files, _SHARED_SETTINGS, [Hooks({})])
    return f"Uninstall agent wiring: {', '.join(agents)}"
