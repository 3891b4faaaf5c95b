"""Agents' sessions: what each one is given as it starts or opens a Squad, and its end."""

import contextlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from squadmem import had, l1, open_sessions, outdated_marks
from squadmem.errors import SquadmemError
from squadmem.linking.checkout import checkout_at
from squadmem.markdown import state
from squadmem.model import Brief, Memory
from squadmem.seen import Seen, texts_of
from squadmem.store import Store
from squadmem.trails import trail
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, SELF
from squadmem.workspace.settings import MIN_BUDGET

if TYPE_CHECKING:
    from squadmem.brief.opening import Opening

_MOST_SESSIONS = 200


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store, self._session = store, store.who.session or store.who.connection

    def open(
        self,
        name: str | None,
        budget: int | None = None,
        notices_inside: bool = False,
        measure: Callable[[str], int] = len,
        loaded: Sequence[str] = (),
    ) -> Brief:
        """The brief, noting that the session has it. `loaded` are manuals that its client gave it already."""
        budget, opening = self.checked_budget(budget), self.opening(name, loaded)
        session = self._store.who.session
        drafts = [one for one in self._store.trails.drafts() if one.trail != trail.name_of(session)]
        brief = opening.brief(budget, notices_inside, measure, drafts)
        if session:
            had.Had(opening.reader.workspace, session).add(brief.whole)
            self._store.trails.own().opened(
                brief.squad or "", (one for one in drafts if one.key in brief.whole)
            )
        if self._session:
            open_sessions.mark_open(opening.reader, self._session, opening.squad, self._store.today)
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

    def squad_for(self, folders: Iterable[Path], is_new: bool = False) -> str | None:
        """The Squad that the session last opened, wherever it has gone since. A new one's is its folder's."""
        last = open_sessions.last_opened(self._store.ids(), self._session) if self._session else None
        if last and not is_new:
            return last.name
        return next(filter(None, map(self._store.squad_at, folders)), last.name if last else None)

    def about_a_worktree(self, folder: Path) -> list[str]:
        """For an agent in a worktree that holds a copy of the memory."""
        checkout, root = checkout_at(str(folder)), self._store.root
        if not (checkout and checkout.is_a_worktree and root.is_relative_to(checkout.main)):
            return []
        if root.is_relative_to(checkout.top):
            return []  # Each write says so.
        return [
            f"This folder is a git worktree, whose copy of the memory may be thrown away. squadmem reads and "
            f"records in {root}, so record through it, and do not edit the copy."
        ]

    def start_afresh(self) -> None:
        """The session's context is empty, as at its start or after compaction. Old sessions' files go now."""
        workspace = self._store.workspace()
        with contextlib.suppress(OSError, SquadmemError):  # A read-only workspace can still be read.
            had.Had(workspace, self._store.who.session).clear()
            local.keep_newest(workspace, had.FOLDER, _MOST_SESSIONS)
            trail.prune(workspace, self._store.clock().timestamp())

    def look_for_outdated(self, folder: str) -> None:
        """In the background, if the folder's repository has moved on since the last look."""
        workspace, checkout = self._store.workspace(), checkout_at(folder)
        if not checkout or workspace.root.is_relative_to(checkout.main):
            return
        files = (f"{workspace.root}/{LOCAL}/{outdated_marks.FILE}", f"{checkout.shared}/logs/HEAD")
        looked, committed = (os.path.getmtime(file) if os.path.isfile(file) else 0.0 for file in files)
        if looked < committed:
            from squadmem.workspace.background import detach

            detach([*SELF, "review", "--kind", "outdated", "--root", str(workspace.root)])

    def has_ended(self, session: str) -> bool:
        return open_sessions.has_ended(self._store.workspace(), session)

    def end(self) -> None:
        workspace = self._store.workspace()
        open_sessions.mark_ended(workspace, self._store.who.session, self._store.trails.own().end())
        self._store.hooks.release_briefing()
        if workspace.settings.decay_on_session_end and self._store.decay.is_due():
            from squadmem.workspace.background import detach

            # An agent gives its last hook a second or two.
            detach([*SELF, "decay", "--apply", "--if-due", "--root", str(workspace.root)])

    def opening(self, name: str | None, loaded: Sequence[str] = ()) -> "Opening":
        from squadmem.brief.opening import Opening

        return Opening(self._store.ids(), name, self._store.today, self._save_l1, loaded)

    def checked_budget(self, budget: int | None) -> int:
        if budget is not None and budget < MIN_BUDGET:
            raise SquadmemError(f"A brief needs a budget of at least {MIN_BUDGET} characters.")
        return budget or self._store.budget

    def _save_l1(self, times: list[str]) -> Sequence[str]:
        from squadmem.operations.aggregate import Aggregate

        return self._store.apply(Aggregate(tuple(times))).change.notices
