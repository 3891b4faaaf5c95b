"""Agents' sessions: what each one is given as it starts or opens a Squad, and its end."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from squadmem import l1, open_sessions
from squadmem.errors import SquadmemError
from squadmem.markdown import state
from squadmem.model import Brief, Memory
from squadmem.seen import Seen, texts_of
from squadmem.store import Store
from squadmem.workspace.root import SELF
from squadmem.workspace.settings import MIN_BUDGET

if TYPE_CHECKING:
    from squadmem.brief.opening import Opening


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store = store

    def open(
        self,
        name: str | None,
        budget: int | None = None,
        notices_inside: bool = False,
        fits: Callable[[str], bool] | None = None,
    ) -> Brief:
        """The brief, noting that the session has it. `fits` is for a client that counts in other units."""
        budget, opening = self.checked_budget(budget), self.opening(name)
        brief = opening.brief(budget, notices_inside)
        if fits and not fits(brief.text):
            brief = opening.brief(budget // 2, notices_inside)
        open_sessions.mark_open(opening.reader, self._store.who.session, opening.squad, self._store.today)
        self._note_as_seen(brief)
        return brief

    def _note_as_seen(self, brief: Brief) -> None:
        seen = Seen(self._store.workspace(), self._store.who)
        if not seen.file:
            return
        shown = l1.facts_in(brief.text)
        if brief.squad:
            from squadmem.brief.squad import state_in

            shown.setdefault(brief.squad, []).extend(texts_of(state_in(brief.text, brief.squad)))
        seen.record(shown)

    def read_state(self, memory: Memory) -> None:
        """Note that the session was shown a whole STATE, which is how it gets what a brief left out."""
        seen = Seen(self._store.workspace(), self._store.who)
        if seen.file and memory.squad:
            seen.record({memory.squad: texts_of(state.parse(memory.body))})

    def starting_point(self, folder: Path) -> str:
        """The folder's Squad, else the one that this session last opened, else Stamper."""
        if here := self._store.squad_at(folder):
            return here
        last = open_sessions.last_opened(self._store.ids(), self._store.who.session)
        return last.name if last else "stamper"

    def has_ended(self, session: str) -> bool:
        return open_sessions.has_ended(self._store.workspace(), session)

    def end(self) -> None:
        workspace = self._store.workspace()
        open_sessions.mark_ended(workspace, self._store.who.session)
        if workspace.settings.decay_on_session_end and self._store.decay.is_due():
            _detached([*SELF, "decay", "--apply", "--if-due", "--root", str(workspace.root)])

    def opening(self, name: str | None) -> "Opening":
        from squadmem.brief.opening import Opening

        return Opening(self._store.ids(), name, self._store.today, self._save_l1)

    def checked_budget(self, budget: int | None) -> int:
        if budget is not None and budget < MIN_BUDGET:
            raise SquadmemError(f"A brief needs a budget of at least {MIN_BUDGET} characters.")
        return budget or self._store.budget

    def _save_l1(self, times: list[str]) -> Sequence[str]:
        from squadmem.operations.aggregate import Aggregate

        return self._store.apply(Aggregate(tuple(times))).change.notices


def _detached(command: list[str]) -> None:
    """An agent gives its last hook a second or two."""
    import subprocess

    subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
