"""A small company's memory, dated relative to today, to explore without risk."""

import contextlib
import datetime as dt
import re
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from squadmem.changes.apply import commit
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import SquadmemError
from squadmem.l1 import aggregate
from squadmem.search.index import cache_file, delete_index
from squadmem.workspace.root import Workspace


def dated(text: str, today: dt.date) -> str:
    return re.sub(r"\{\{(\d+)\}\}", lambda match: str(today - dt.timedelta(int(match[1]))), text)


def plan_demo(workspace: Workspace, today: dt.date) -> ChangeSet:
    if taken := [
        name
        for name in ("times", "knowledge", "stamper", "incidents", ".apothem", ".plans")
        if workspace.exists(name)
    ]:
        raise SquadmemError(
            f"{workspace.root} has {taken[0]}/ already, and the demo would mix with it. Use an empty folder."
        )
    planner = Planner(workspace)
    for path, text in tomllib.loads(
        dated(Path(__file__).with_name("company.toml").read_text("utf-8"), today)
    ).items():
        planner.write(path, text)
    return planner.done("Make the demo", routine=True)


def make_demo(workspace: Workspace, today: dt.date) -> None:
    commit(workspace, lambda: plan_demo(workspace, today))
    aggregate(workspace, "script")


@contextlib.contextmanager
def throwaway() -> Iterator[Workspace]:
    """The demo in a temporary folder, with its index, both removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="squadmem-", ignore_cleanup_errors=True) as folder:
        workspace = Workspace(Path(folder, "acme"))
        make_demo(workspace, dt.date.today())
        try:
            yield workspace
        finally:
            delete_index(cache_file(workspace))
