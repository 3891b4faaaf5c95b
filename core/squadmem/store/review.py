"""The one queue of what waits for a person, and settling its items."""

from collections.abc import Collection, Sequence

from squadmem.changes.apply import Applied
from squadmem.errors import SquadmemError
from squadmem.health import check
from squadmem.model import OnProgress
from squadmem.outdated_marks import OutdatedMarks
from squadmem.review import items, outdated, verdicts
from squadmem.review.items import KINDS, Item
from squadmem.search import catalogue
from squadmem.store import Store
from squadmem.workspace import git
from squadmem.workspace.layout import Role, classify

__all__ = ["KINDS", "Item", "Review"]
_ABOUT_CONTENT = ("alike", "repeated", "outdated")


class Review:
    def __init__(self, store: Store) -> None:
        self._store, self._workspace = store, store.workspace()

    def waiting(self, kinds: Collection[str] = KINDS, progress: OnProgress = lambda *_: None) -> list[Item]:
        """In the order of the kinds. `progress` hears of each comparison, and may raise to stop them."""
        workspace, index, ids = self._workspace, self._store.index(), self._store.ids()
        kept, found = self.settled(), list[Item]()
        if "unclosed" in kinds:
            found += (items.unclosed(draft) for draft in self._store.trails.drafts() if draft.is_over)
        if "new" in kinds:
            found += items.new(
                index, git.user_name(workspace.root), verdicts.first_day(workspace, self._store.today)
            )
        if "alike" in kinds or "repeated" in kinds:
            found += items.likenesses(index, progress)
        if "outdated" in kinds:
            stale = [one for one in outdated.find(index, ids) if items.outdated(one).key not in kept]
            OutdatedMarks(workspace).save([(one.memory, one.text) for one in stale])
            found += map(items.outdated, stale)
        if "doubtful" in kinds:
            problems = check.problems(index, ids, catalogue.notes(index))
            found += (items.doubtful(one, (classify(one.path) or Role("")).squad) for one in problems)
        unsettled = {item.key: item for item in found if item.kind in kinds and item.key not in kept}
        return sorted(unsettled.values(), key=lambda item: KINDS.index(item.kind))

    def settled(self) -> set[str]:
        return verdicts.kept(self._workspace)

    def keep(self, chosen: Sequence[Item]) -> Applied | None:
        """Leave them as they are, which for a draft is to dismiss it. Gives the change, if one is shared."""
        from squadmem.operations.keep import Keep

        if any(item.kind == "doubtful" for item in chosen):
            raise SquadmemError("A doubtful file leaves the review once it is mended.")
        shared = tuple(item.key for item in chosen if item.kind in _ABOUT_CONTENT)
        applied = self._store.apply(Keep(shared)) if shared else None
        self._store.trails.dismiss({item.draft.trail: str(item.draft.until) for item in chosen if item.draft})
        verdicts.mark_read(
            self._workspace, (item.key for item in chosen if item.kind not in ("unclosed", *_ABOUT_CONTENT))
        )
        if any(item.kind == "outdated" for item in chosen):
            self.waiting(["outdated"])  # Which takes their marks out of briefs.
        return applied

    def unkeep(self, chosen: Sequence[Item]) -> None:
        """Take back what `keep` did in this clone alone. Undoing its change does the rest."""
        verdicts.mark_read(self._workspace, (item.key for item in chosen), read=False)
        for item in chosen:
            if item.draft:
                self._store.trails.reopen(item.draft)
