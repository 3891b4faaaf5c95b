from contextlib import closing

from squadmem.search import child_refresh
from squadmem.search.index import Index
from squadmem.search.lookup import lookup
from squadmem.workspace.root import Workspace


def test_a_large_refresh_runs_in_a_child_process(demo, monkeypatch):
    monkeypatch.setattr(child_refresh, "_MANY_FILES", 10)
    reported = []
    with closing(Index(Workspace(demo.root))) as index:
        child_refresh.refresh_in_child(index, lambda *step: reported.append(step))
        assert [done for done, _ in reported[:2]] == [0, 64]
        assert lookup(index, "max_rows").hits
