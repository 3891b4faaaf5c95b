"""Reports on the memory as a whole."""

from squadmem.health import check, report
from squadmem.health.report import Alert, Finding, Health
from squadmem.model import Problem
from squadmem.search import catalogue
from squadmem.store import Store

__all__ = ["Alert", "Finding", "Health", "Reports"]


class Reports:
    def __init__(self, store: Store) -> None:
        self._store = store

    def report(self) -> Health:
        return report.health(self._store.index(), self._store.ids(), self._store.today)

    def check(self) -> tuple[list[Problem], list[Problem]]:
        """Everything doubtful, and apart from it the wiki links to pages that no one has written."""
        index, ids = self._store.index(), self._store.ids()
        return check.problems(index, ids, catalogue.notes(index)), check.unwritten_pages(index, ids)
