"""Sessions' trails: keeping this one's, and the draft closes that they leave."""

import contextlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from squadmem.cues import shell
from squadmem.errors import SquadmemError
from squadmem.model import ToolUse
from squadmem.store import Store
from squadmem.trails import settling
from squadmem.trails.keeping import Keeper, masked
from squadmem.trails.trail import Trail, name_of, settled_file
from squadmem.workspace import local

if TYPE_CHECKING:
    from squadmem.trails.drafts import Draft

_DAYS_WITHOUT_A_CLOSE = 14  # Of commits, for a Squad that has never been closed.


class Start(NamedTuple):
    """What a close can start from."""

    journal: str = ""
    source: str = ""
    settles: Mapping[str, str] = {}


class OwnTrail:
    """That of the session that is acting."""

    def __init__(self, store: Store) -> None:
        self._store, self._now = store, store.clock().timestamp()
        self._trail = Trail(store.workspace(), name_of(store.who.session))
        self.keeper = Keeper(self._trail, self._now, store.who.client)

    def squad(self, folders: Iterable[str]) -> str:
        """The one that it last opened, else its folder's. It is looked for once."""
        if known := self._trail.last("squad"):
            return known.text
        name = None
        with contextlib.suppress(SquadmemError):  # A link that leads nowhere is the brief's to report.
            name = self._store.sessions.squad_for(map(Path, folders))
        self.keeper.note("squad", name or "")
        return name or ""

    def opened(self, squad: str, drafts: "Iterable[Draft]") -> None:
        self.keeper.note("squad", squad)
        for draft in drafts:
            if draft.is_over and draft.squad:
                self.keeper.note("shown", draft.trail, str(draft.until))

    def used(self, use: ToolUse) -> None:
        self.keeper.used(use)
        if self._store.who.client == "Gemini CLI" and use.failed is False and _closes(use.command):
            # Its shell names no session, so that close could not tell whose it was.
            self._store.trails.dismiss(
                settling.by_a_session(self._store.workspace(), self._store.who.session, self._now)
            )

    def end(self) -> bool:
        """Whether hooks followed the session, so that its trail says all that it left."""
        from squadmem.trails.drafts import has_work

        was_followed = bool(self._trail.last("asked", "ran", "changed", "said"))
        self.keeper.end_the_turn()
        if has_work(self._trail.unsettled()):
            self.keeper.note("ended")
        else:
            self._trail.delete()
        return was_followed


def _closes(line: str) -> bool:
    ours = (one for one in shell.commands(line) if one.program == "squadmem")
    return any(
        {"close", "fechar-squad"} & {*one.subcommands} and not {"--dry-run", "--help"} & one.flags
        for one in ours
    )


class Trails:
    def __init__(self, store: Store) -> None:
        self._store = store

    def own(self) -> OwnTrail:
        return OwnTrail(self._store)

    def drafts(self) -> "list[Draft]":
        from squadmem.trails import drafts

        return drafts.waiting(self._store.ids(), self._store.clock().timestamp())

    def dismiss(self, settles: Mapping[str, str]) -> None:
        workspace = self._store.workspace()
        for name, mark in settling.marks(workspace, settles).items():
            local.save(workspace, name, mark)

    def reopen(self, draft: "Draft") -> None:
        just_before = min(step.at for step in draft.steps) - 1e-6
        local.save(self._store.workspace(), settled_file(draft.trail), {"until": just_before})

    def start_of_a_close(self, squad: str) -> Start:
        """The Squad's drafts, else one of no Squad, else its code's commits since its last close."""
        waiting = self.drafts()
        of_no_squad = [one for one in waiting if not one.squad]
        drafts = [one for one in waiting if one.squad == squad] or of_no_squad[:1]
        if not drafts:
            commits = "\n".join(f"- {masked(commit)}" for commit in self._commits(squad))
            return (
                Start(f"Commits since the last close:\n\n{commits}", "from commits") if commits else Start()
            )
        journal = "\n\n".join(f"{one.heading}\n\n" + "\n".join(one.lines()) for one in reversed(drafts))
        return Start(journal, "unreviewed draft", {one.trail: str(one.until) for one in drafts})

    def _commits(self, name: str) -> list[str]:
        from squadmem.markdown import state
        from squadmem.trails import repository

        folders = [one for link in self._store.links.listed() if link.squad == name for one in link.checkouts]
        if not folders:
            return []
        ids = self._store.ids()
        text = ids.reader.text(ids.squad(name).path("state"))
        since = self._store.clock().timestamp() - _DAYS_WITHOUT_A_CLOSE * 86_400
        if state.parse(text, ids.reader.settings.date_order).last_session:
            since = state.closed_at(text) + 1
        found = (one for folder in folders for one in reversed(repository.commits_since(folder, since, ".")))
        return list(dict.fromkeys(found))
