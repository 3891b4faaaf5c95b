"""The one door. The app, the command line, hooks and MCP read and write memory through a `Store`.

A command pays only for what it runs, so each method imports what it needs, and the larger groups of
reads are attributes that load on first use, such as `sessions` and `browse`. Each of their modules also
exports the records that it gives.
"""

import contextlib
import datetime as dt
import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from squadmem.errors import SquadmemError, UsageError
from squadmem.linking.whereabouts import ANY_SIGNS, Signs
from squadmem.model import Brief, Memory, OnProgress, Results, Shown, Who
from squadmem.workspace.pulls import may_have_pulled
from squadmem.workspace.root import LOCAL, Workspace, find_workspace

if TYPE_CHECKING:
    from squadmem.changes.apply import Applied
    from squadmem.changes.changeset import ChangeSet
    from squadmem.ids import Ids
    from squadmem.planning import Operation
    from squadmem.search.index import Index
    from squadmem.search.query import Query
    from squadmem.store.browse import Browse
    from squadmem.store.changes import Changes
    from squadmem.store.decay import Decay
    from squadmem.store.git import Git
    from squadmem.store.health import Reports
    from squadmem.store.hooks import Hooks
    from squadmem.store.ledgers import Ledgers
    from squadmem.store.links import Links
    from squadmem.store.meaning import Meaning
    from squadmem.store.plans import Plans
    from squadmem.store.recall import Recall
    from squadmem.store.review import Review
    from squadmem.store.sessions import Sessions
    from squadmem.store.trails import Trails

Clock = Callable[[], dt.datetime]


def system_clock() -> dt.datetime:
    return dt.datetime.now().astimezone()


class Store:
    """A workspace, and who is acting in it. Safe to share between threads."""

    def __init__(
        self, workspace: Workspace, who: Who, clock: Clock = system_clock, progress: OnProgress | None = None
    ) -> None:
        """`progress` hears of long work: reading many files into the index, or writing many."""
        self._workspace, self.who, self.clock, self.progress = workspace, who, clock, progress

    @classmethod
    def find(
        cls, root: str | None, who: Who, signs: Signs = ANY_SIGNS, progress: OnProgress | None = None
    ) -> Self:
        """The workspace at `root`, else at SQUADMEM_ROOT, else this folder's."""
        return cls(find_workspace(root, None, signs, who.is_an_agent), who, progress=progress)

    @classmethod
    def at(cls, folder: str | os.PathLike[str], who: Who) -> Self:
        """Any folder, which need not be a workspace yet."""
        return cls(Workspace(folder), who)

    @property
    def root(self) -> Path:
        return self._workspace.root

    @property
    def today(self) -> dt.date:
        return self.clock().date()

    @property
    def budget(self) -> int:
        """The most characters in a brief or a cold start."""
        return self._workspace.settings.budget

    def make_ready(self) -> None:
        """Recover from a crash and refuse broken settings now, for a face that cannot wait later."""
        _ = self.workspace().settings

    # Writing.

    def preview(self, operation: "Operation", allow_secrets: bool = False) -> "ChangeSet":
        """What applying it would change. It refuses whatever applying would."""
        self.workspace()
        change = self._plan(operation)
        if change.edits and not allow_secrets:
            change.refuse_secrets()
        return change

    def apply(self, operation: "Operation", allow_secrets: bool = False) -> "Applied":
        """Plan it under the lock and write it, all or nothing, with its L1 and its record in the history."""
        from squadmem.changes.apply import commit

        self._after_a_pull()
        applied = commit(
            self._workspace, lambda: self._plan(operation), self.who, allow_secrets, self.progress
        )
        self._note_as_had(memory.key for memory in applied.change.recorded)
        return self._after(applied)

    def _after(self, applied: "Applied") -> "Applied":
        change = applied.change
        if change.reviewed and not self.who.is_an_agent:
            from squadmem.review import verdicts

            verdicts.mark_read(self._workspace, map(verdicts.key_when_new, change.reviewed))
        if any(memory.kind != "journal" for memory in change.recorded):
            from squadmem.review import on_writing

            change = change._replace(
                notices=(*change.notices, *on_writing.notices(self._workspace, change.recorded))
            )
        return applied._replace(change=change)

    def _note_as_had(self, keys: Iterable[str]) -> None:
        if self.who.session:
            from squadmem.had import Had

            Had(self._workspace, self.who.session).add(keys)

    def make_workspace(self) -> list[str]:
        """With its settings, in git, and known to the user's agents. Gives what the user should know."""
        from squadmem.operations.make_workspace import MakeWorkspace

        self.apply(MakeWorkspace())
        with contextlib.suppress(SquadmemError, OSError):  # With no home to write to, it works all the same.
            self.links.adopt()
        return self.git.init()

    def _plan(self, operation: "Operation") -> "ChangeSet":
        from squadmem.planning import Planning, plan

        return plan(operation, Planning(self._workspace, self.who, self.clock(), self._refreshed))

    # Reading.

    def brief(self, name: str | None, budget: int | None = None) -> Brief:
        """A Squad's brief, or for `stamper` the one across Squads. `sessions.open` also notes who has it."""
        budget = self.sessions.checked_budget(budget)
        return self.sessions.opening(name).brief(budget, drafts=self.trails.drafts())

    def show(self, name: str, count: bool = True) -> Shown:
        """One memory, by its id or by one that it had."""
        ids = self.ids()
        memory = ids.memory(name)
        if count:
            self.count_access([memory])
        self._note_as_had([memory.key])
        if memory.kind == "state":
            self.sessions.read_state(memory)
        asked = name.strip().replace("\\", "/").removeprefix("./")
        moved = not memory.id.endswith((asked, asked + ".md"))
        newer = successor.id if (successor := ids.successor(memory)) else None
        shortened = bool(ids.reader.original_path(memory.path))
        return Shown(memory, newer, shortened, ids.reader.original(memory), moved)

    def since(self, text: str) -> dt.date:
        """The day that a date, a month, a year or a span such as 7d starts on."""
        from squadmem.search.query import since_date

        if day := since_date(text, self.today):
            return day
        raise UsageError(
            f"{text!r} is not a date such as 2026-05-26, 2026-05 or 2026, nor a span such as 7d."
        )

    def query(
        self, text: str, kinds: Sequence[str] = (), squad: str = "", since: str = "", typing: bool = False
    ) -> "Query":
        """What was typed, with the filters given beside it. While `typing`, its last word is a prefix."""
        from squadmem.search import query

        asked = query.parse(text, typing, self._workspace.settings.date_order, self.today)
        squads = (self.ids().squad(squad).name,) if squad else ()
        days = filter(None, (asked.since, self.since(since) if since else None))
        return asked._replace(
            kinds=(*asked.kinds, *kinds), squads=(*asked.squads, *squads), since=max(days, default=None)
        )

    def lookup(
        self,
        asked: "Query",
        limit: int = 10,
        archive: bool = False,
        near: str | None = None,
        count: bool = True,
        by_meaning: bool = True,
    ) -> Results:
        """The best memories for a `query`. Those of the Squad `near` win near-ties."""
        from squadmem.search.lookup import lookup

        index = self.index()
        answer = partial(lookup, index, asked, limit, self.today, near, archive)
        results = answer()
        if by_meaning and not results.settled:
            from squadmem.store.meaning import Meaning

            results = Meaning(index).added_to(results, " ".join(asked.chunks), answer)
        if count:
            self.count_access(hit.memory for hit in results.hits)
        return results

    def count_access(self, memories: Iterable[Memory]) -> None:
        """`show` and `lookup` do it themselves. This is for opening a hit that did not count."""
        from squadmem import usage

        usage.count(self._workspace, memories, self.today)

    def squad_at(self, folder: Path) -> str | None:
        """The name of the Squad that a folder on disk belongs to."""
        from squadmem.workspace.places import squad_at

        squad = squad_at(self._workspace, folder, lambda name, known: self.ids().former_squad(name, known))
        return squad.name if squad else None

    @property
    def sessions(self) -> "Sessions":
        from squadmem.store.sessions import Sessions

        return Sessions(self)

    @property
    def hooks(self) -> "Hooks":
        from squadmem.store.hooks import Hooks

        return Hooks(self)

    @property
    def recall(self) -> "Recall":
        from squadmem.store.recall import Recall

        return Recall(self)

    @property
    def review(self) -> "Review":
        from squadmem.store.review import Review

        return Review(self)

    @property
    def trails(self) -> "Trails":
        from squadmem.store.trails import Trails

        return Trails(self)

    @property
    def links(self) -> "Links":
        from squadmem.store.links import Links

        return Links(self)

    @property
    def meaning(self) -> "Meaning":
        from squadmem.store.meaning import Meaning

        return Meaning(self.index())

    @property
    def browse(self) -> "Browse":
        from squadmem.store.browse import Browse

        return Browse(self)

    @property
    def ledgers(self) -> "Ledgers":
        from squadmem.store.ledgers import Ledgers

        return Ledgers(self)

    @property
    def plans(self) -> "Plans":
        from squadmem.store.plans import Plans

        return Plans(self)

    @property
    def decay(self) -> "Decay":
        from squadmem.store.decay import Decay

        return Decay(self)

    @property
    def changes(self) -> "Changes":
        from squadmem.store.changes import Changes

        return Changes(self)

    @property
    def git(self) -> "Git":
        from squadmem.store.git import Git

        return Git(self)

    @property
    def health(self) -> "Reports":
        from squadmem.store.health import Reports

        return Reports(self)

    # For the modules of this package. A face has no use for these three.

    def workspace(self) -> Workspace:
        """With whatever a crash left half done rolled back, which costs one `stat` when nothing did."""
        if self._workspace.exists(f"{LOCAL}/pending"):
            from squadmem.changes.apply import locked

            with locked(self._workspace):
                pass
        return self._workspace

    def ids(self) -> "Ids":
        """A fresh reading of the files."""
        from squadmem.ids import Ids
        from squadmem.workspace.reader import Reader

        return Ids(Reader(self.workspace()))

    def index(self) -> "Index":
        """Up to date with the files."""
        self._after_a_pull()
        return self._refreshed()

    def _after_a_pull(self) -> None:
        """It costs a few `stat` calls when there was none, and a failure here stops no read or write."""
        if may_have_pulled(self.workspace()):
            from squadmem.sync import pulled
            from squadmem.sync.repo import require_repo

            with contextlib.suppress(SquadmemError, OSError):
                pulled.finish(require_repo(self._workspace))

    def _refreshed(self) -> "Index":
        self._index.refresh(self.progress)
        return self._index

    @cached_property
    def _index(self) -> "Index":
        from squadmem.search.index import Index

        return Index(self._workspace)
