"""Wiring a workspace for coding agents, or taking that out."""

from typing import NamedTuple

from squadmem.planning import Planning
from squadmem.wiring.install import install, scope_of, uninstall


class WireAgents(NamedTuple):
    agents: tuple[str, ...] = ()  # By default Claude Code, and any that is wired already.
    install: bool = True

    def plan(self, planning: Planning) -> str:
        return (install if self.install else uninstall)(planning, self.agents, scope_of(planning, False))
