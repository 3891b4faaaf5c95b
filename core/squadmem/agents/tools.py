"""The MCP tools. Each is a request whose fields give its schema and whose docstring describes it.

No tool deletes anything, applies decay or overrides the credential check.
"""

import enum
import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from squadmem import clients
from squadmem.errors import SquadmemError
from squadmem.model import LEDGER_KINDS
from squadmem.operations.add import Add
from squadmem.operations.checkpoint import Checkpoint, Standpoint
from squadmem.operations.close import Close, Closing
from squadmem.operations.retire import Retire
from squadmem.store import Store
from squadmem.text import clip

MOST_HITS = 30
SquadName = Annotated[
    str, "A Squad's name or any unique tail of it. By default the one last opened, else this folder's"
]
PlanName = Annotated[str, "It may be left out while only one plan is active"]


class ListSquads(NamedTuple):
    """List every Time (team) and Squad, with its status and the date of its last session."""

    def run(self, store: Store) -> str:
        glances, problems = store.browse.glances()
        lines = [
            f"{squad.name} | {state.last_session or 'never closed'} | {clip(state.status, 120)}"
            for squad, state, *_ in glances
        ]
        return "\n".join([*lines, *map(str, problems)]) or "There is no Squad yet."


class OpenSquad(NamedTuple):
    """Get a Squad's brief: its manuals, state, latest decisions and gotchas. Call it before any work.
    The name "stamper" gives the view across all Squads. The session then works on that Squad.
    It writes only the Time's generated overview."""

    squad: SquadName = ""

    def run(self, store: Store) -> str:
        name = self.squad or store.sessions.squad_for([Path.cwd()]) or "stamper"
        measure = clients.named(store.who.client).measure_result
        return store.sessions.open(name, _budget(store), notices_inside=True, measure=measure).text


class Lookup(NamedTuple):
    """Search all memory, in Portuguese or English, by keywords or a question, before a risky step.
    The query also takes "exact phrase", -word, kind:gotcha, squad:loja and since:2026-05.
    Gives JSON hits; pass an id to `show` for the whole text. A hit that is not `strong` is only the
    nearest thing, so do not take it for an answer unread."""

    query: str
    limit: Annotated[int, f"From 1 to {MOST_HITS}; 8 by default"] = 8
    archive: Annotated[bool, "Search archived notes too"] = False

    def run(self, store: Store) -> str:
        if not 1 <= self.limit <= MOST_HITS:
            raise SquadmemError(f"The limit must be from 1 to {MOST_HITS}.")
        results = store.lookup(store.query(self.query), self.limit, self.archive)
        hits = [hit.fields() | {"title": clip(hit.memory.title, 200)} for hit in results.hits]
        return json.dumps({"remarks": results.remarks, "hits": hits}, ensure_ascii=False)


class Show(NamedTuple):
    """Read one memory, by an id from `lookup`. It says so if the memory is superseded or shortened."""

    id: str
    original: Annotated[bool, "Give the full text of a note that decay has shortened"] = False

    def run(self, store: Store) -> str:
        shown = store.show(self.id)
        memory, notices = shown.read(self.original, "Call `show` with original: true for its full text.")
        return "\n\n".join([*(f"[{notice}]" for notice in notices), memory.markdown()])


class CloseSession(NamedTuple):
    """Close the session on a Squad. Record only what will matter later. A key left out of `close` leaves
    its section alone, and an empty list clears it. List items that this session has not
    been shown stay, and what leaves STATE goes to the journal. Sending it twice adds nothing twice."""

    close: Closing
    squad: SquadName = ""

    def run(self, store: Store) -> str:
        return store.apply(Close(self.squad or _own_squad(store), self.close)).summary()


class ResumePlan(NamedTuple):
    """Get what continues a plan: its contract, decisions, current phase and critical files."""

    plan: PlanName = ""

    def run(self, store: Store) -> str:
        return store.plans.cold_start(self.plan, _budget(store))


class CheckpointPlan(NamedTuple):
    """Save where a plan stands, so that any session can continue it. What is left out stays as it is."""

    checkpoint: Standpoint
    plan: PlanName = ""

    def run(self, store: Store) -> str:
        return store.apply(Checkpoint(self.plan, self.checkpoint)).summary()


def _own_squad(store: Store) -> str:
    if name := store.sessions.squad_for([Path.cwd()]):
        return name
    raise SquadmemError(
        "This session has opened no Squad, so it needs `squad`. `list_squads` gives the names."
    )


def _add(what: Add, store: Store) -> str:
    if what.kind in LEDGER_KINDS and not what.squad:
        what = what._replace(squad=_own_squad(store))
    return store.apply(what).summary()


def _budget(store: Store) -> int:
    return min(store.budget, clients.named(store.who.client).result_limit)


class Effect(enum.Enum):
    """On memory. Reading also counts an access."""

    READS = enum.auto()
    ADDS = enum.auto()
    REPLACES = enum.auto()  # What it replaces is kept, in another file.


class Tool(NamedTuple):
    request: type
    run: Callable[[Any, Store], str]
    effect: Effect


TOOLS = {
    "list_squads": Tool(ListSquads, ListSquads.run, Effect.READS),
    "open_squad": Tool(OpenSquad, OpenSquad.run, Effect.ADDS),
    "lookup": Tool(Lookup, Lookup.run, Effect.READS),
    "show": Tool(Show, Show.run, Effect.READS),
    "add": Tool(Add, _add, Effect.ADDS),
    "close_session": Tool(CloseSession, CloseSession.run, Effect.REPLACES),
    "retire": Tool(Retire, lambda what, store: store.apply(what).summary(), Effect.REPLACES),
    "resume_plan": Tool(ResumePlan, ResumePlan.run, Effect.READS),
    "checkpoint_plan": Tool(CheckpointPlan, CheckpointPlan.run, Effect.REPLACES),
}
