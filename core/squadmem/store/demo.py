"""The demo beyond its Markdown: its past, and a copy to throw away."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from squadmem.demo import FIRST_SQUAD, past
from squadmem.errors import SquadmemError
from squadmem.model import Who
from squadmem.operations.make_demo import MakeDemo
from squadmem.search.index import cache_file, delete_database, vectors_file
from squadmem.store import Store
from squadmem.trails.trail import Step, Trail, name_of


def give_a_past(store: Store) -> None:
    workspace, now = store.workspace(), store.clock()
    past.make_history(workspace, now)
    trail = Trail(workspace, name_of("demo"))
    for n, (kind, text) in enumerate(past.STEPS):
        trail.add(Step(now.timestamp() - 7200 + n, kind, text, client="Claude Code"))


@contextlib.contextmanager
def throwaway_demo() -> Iterator[tuple[Path, str]]:
    """The demo in a temporary folder, and the Squad to start at. The folder and its index go afterwards."""
    with tempfile.TemporaryDirectory(prefix="squadmem-", ignore_cleanup_errors=True) as folder:
        store = Store.at(Path(folder, "acme"), Who("script"))
        store.apply(MakeDemo(untidy=True))
        with contextlib.suppress(SquadmemError):
            store.git.init()
        give_a_past(store)
        try:
            yield store.root, FIRST_SQUAD
        finally:
            for file in (cache_file, vectors_file):
                delete_database(file(store.workspace()))
