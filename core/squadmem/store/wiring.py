"""The agents' wiring in the user's own settings, which needs no workspace, and the report on all wiring."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from squadmem.changes import outside
from squadmem.changes.apply import Applied
from squadmem.changes.changeset import Planner
from squadmem.errors import SquadmemError
from squadmem.linking import machine, whereabouts
from squadmem.model import Who
from squadmem.store import Store
from squadmem.store.links import lost_workspaces
from squadmem.wiring import install as installing
from squadmem.wiring import status
from squadmem.wiring.recipes import RECIPES
from squadmem.wiring.status import Wired


class Report(NamedTuple):
    folder: str
    workspace: str | None
    squad: str | None
    wired: list[Wired]
    last_runs: dict[str, dict[str, str]]  # By the agent and the hook, in any of the user's workspaces.
    broken: list[str]  # What is no one agent's.

    @property
    def is_broken(self) -> bool:
        return bool(self.broken) or any(one.broken for one in self.wired)


def for_the_user(agents: Sequence[str], install: bool, dry_run: bool = False) -> Applied:
    def plan(files: Planner) -> str:
        step = installing.install if install else installing.uninstall
        return step(files, agents, installing.scope_of(files, for_the_user=True))

    return Applied(outside.change(plan, dry_run), None)


def is_wired_for_the_user() -> bool:
    users = outside.planner()
    return any(status.status(agent, users, users) for agent in RECIPES)


def report(folder: Path, store: Store | None) -> Report:
    """`store` is of the workspace that this folder's commands work in."""
    users, broken, squad = outside.planner(), [] if store else lost_workspaces(), None
    scopes = [users, Planner(store.workspace())] if store else [users]
    wired = [one for files in scopes for agent in RECIPES if (one := status.status(agent, files, users))]
    known = machine.load().workspaces
    try:
        squad = store.squad_at(folder) if store else None
    except SquadmemError as error:
        broken.append(str(error))
    is_unknown = store and not whereabouts.workspace_for(str(folder), whereabouts.NO_SIGNS, for_an_agent=True)
    if is_unknown and wired and all(one.scope == "user" for one in wired):
        broken.append(
            "Your agents' wiring does not answer in this folder. In a code repository run "
            "`squadmem link SQUAD`, and in a workspace `squadmem agents install --user`."
        )
    roots = [*filter(os.path.isdir, known), *([str(store.root)] if store else [])]
    return Report(
        str(folder), str(store.root) if store else None, squad, wired, _last_runs(roots, wired), broken
    )


def _last_runs(roots: list[str], wired: list[Wired]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for agent in {one.agent for one in wired}:
        runs = [run for root in roots for run in Store.at(root, Who("script")).hooks.last_runs(agent).items()]
        found[agent] = dict(sorted(runs))  # Of two for one hook, the later stays.
    return found
