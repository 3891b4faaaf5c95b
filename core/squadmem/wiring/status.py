"""What is wired, and what is wrong with it: whatever installing again would change, or could not start."""

import copy
import re
import shutil
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from squadmem.changes.changeset import Planner
from squadmem.errors import SquadmemError
from squadmem.wiring import files as settings
from squadmem.wiring.install import is_wired
from squadmem.wiring.pieces import Entry, Piece, at, hook_commands
from squadmem.wiring.recipes import BY_NAME, RECIPES, Recipe, Scope


class Wired(NamedTuple):
    agent: str
    scope: str  # "user", or "workspace".
    has: list[str]
    broken: list[str]  # Each with its remedy.
    waiting: str = ""  # For the user to answer the client.


def _program_in(pieces: list[Piece], table: Any) -> str:
    """As the file names it. Another installation of squadmem than this one will do."""
    for command in hook_commands(table):
        return command.partition(" hook ")[0].partition(" --root ")[0].strip("&'\" ")
    for piece in pieces:
        if isinstance(piece, Entry) and (command := at(table, (*piece.keys, "command"))):
            return str(command[0] if isinstance(command, list) else command)
    return BY_NAME


def _lacking(pieces: list[Piece], table: Any) -> list[str]:
    found = []
    for piece in pieces:
        piece.add(mended := copy.deepcopy(table))
        if mended != table:
            found.append(f"has {'outdated' if piece.is_in(table) else 'no'} {piece.what}")
    return found


def _faults(files: Planner, recipe: Recipe, scope: Scope) -> Iterator[str]:
    for path, pieces in recipe.settings.items():
        place = files.workspace.root / path
        yield from (f"{place} {lack}" for lack in settings.looked_at(files, path, partial(_lacking, pieces)))
        program = scope.program(path)
        if "squadmem" in files.read(path) and not shutil.which(program):
            yield f"{place} runs {program}, which is not {'on the PATH' if program == BY_NAME else 'there'}"
    for path, text in recipe.own_files.items():
        before = files.read(path)
        settings.put_own(files, path, text)
        if files.read(path) != before:
            yield f"{files.workspace.root / path} is {'outdated' if before else 'missing'}"
        files.write(path, before)


def _waiting(agent: str, recipe: Recipe, files: Planner, users: Planner) -> str:
    """Codex notes each hook that it trusts under the path of its file."""
    if agent != "codex":
        return ""
    hooks = next(iter(recipe.settings))
    _, config = RECIPES[agent](Scope(True, lambda _: BY_NAME)).settings
    place = re.escape(str(files.workspace.root / hooks)).replace("\\\\", "\\\\+")
    return "" if re.search(f"{place}:session_start", users.read(config)) else recipe.prompts


def status(agent: str, files: Planner, users: Planner) -> Wired | None:
    """Of an agent's wiring in `files`, which are the user's own or a workspace's. None if it has none."""
    for_the_user = files is users
    where, install = (
        ("user", f"install --user {agent}") if for_the_user else ("workspace", f"install {agent}")
    )
    plain = RECIPES[agent](Scope(for_the_user, lambda _: BY_NAME))
    try:
        if not is_wired(files, plain):
            return None
        programs = {
            path: settings.looked_at(files, path, partial(_program_in, pieces))
            for path, pieces in plain.settings.items()
        }
        scope = Scope(for_the_user, programs.__getitem__)
        recipe = RECIPES[agent](scope)
        broken = [f"{fault}. Run `squadmem agents {install}`." for fault in _faults(files, recipe, scope)]
        broken += (
            f"{files.workspace.root / path} turns all hooks off. Remove disableAllHooks."
            for path in recipe.settings
            if re.search(r'"disableAllHooks":\s*true', files.read(path))
        )
    except SquadmemError as error:
        return Wired(agent, where, [], [str(error)])
    has = {piece.what for pieces in recipe.settings.values() for piece in pieces} | {"skills"}
    return Wired(agent, where, sorted(has), broken, _waiting(agent, recipe, files, users))
