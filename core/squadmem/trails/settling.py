"""Which trails a close accounts for."""

import contextlib
from collections.abc import Mapping

from squadmem.trails.trail import Trail, name_of, settled_file
from squadmem.workspace.root import Workspace


def by_a_session(workspace: Workspace, session: str, now: float, closed: str = "") -> dict[str, str]:
    """Its own so far, and the ended ones in its brief of the `closed` Squad. Each with a time up to which."""
    own = Trail(workspace, name_of(session))
    squad = own.last("squad")
    since = squad.at if squad and closed in ("", squad.text) else now
    shown = (step for step in own.steps if step.kind == "shown" and step.at >= since)
    return ({step.text: step.detail for step in shown} | {own.name: str(now)}) if own.steps else {}


def marks(workspace: Workspace, settled: Mapping[str, str]) -> dict[str, object]:
    """The local files that say so."""
    found: dict[str, object] = {}
    for name, until in settled.items():
        with contextlib.suppress(ValueError):
            if (trail := Trail(workspace, name)).steps and float(until) > trail.settled:
                found[settled_file(name)] = {"until": float(until)}
    return found
