import os
import sqlite3
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from squadmem.search import file_rows, update
from squadmem.search.index import Index, cache_file
from squadmem.workspace.root import Workspace

LEDGER = "times/shop/web/memory/decisions.md"


def test_results_are_never_stale(filled):
    file = filled.root / LEDGER
    for old, new in (("builder", "quilter"), ("quilter", "stamped"), ("stamped", "builder")):
        assert filled.found(f'"{old}"') == ["form"]
        before = file.stat()
        filled.replace(LEDGER, old, new)
        if os.name != "nt":
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert filled.found(f'"{old}"') == []
    file.rename(file.with_name("journal.md"))
    assert [hit["kind"] for hit in filled.json("lookup", "builder")] == ["journal"]
    file.with_name("journal.md").unlink()
    assert filled.found("builder") == []


def test_updating_and_rebuilding_agree(demo, monkeypatch):
    def state():
        with closing(Index(Workspace(demo.root))) as index:
            return index.read(
                lambda db: [
                    db.execute(q).fetchall()
                    for q in ("SELECT * FROM words", "SELECT * FROM meta WHERE key != 'generation'")
                ]
            )

    state()
    demo.close("frontend", status="New words", journal="entirely novel")
    demo.ok("decay", "--apply")
    updated = state()
    os.unlink(cache_file(Workspace(demo.root)))
    monkeypatch.setattr(update, "_MANY_FILES", 0)
    assert state() == updated


@pytest.mark.parametrize("damage", ["garbage", "torn", "older", "unwritable"])
def test_a_damaged_index_rebuilds_itself(filled, damage, monkeypatch):
    with closing(Index(Workspace(filled.root))) as index:
        index.refresh()
    file = Path(cache_file(Workspace(filled.root)))
    if damage == "older":
        with closing(sqlite3.connect(file)) as db:
            db.execute("PRAGMA user_version = 999")
    elif damage == "unwritable":
        monkeypatch.setenv("SQUADMEM_CACHE", str(file / "below a file"))
    else:
        file.write_bytes(file.read_bytes()[: 20_000 * (damage == "torn")] + b"junk" * 99_999)
    assert filled.found("builder") == ["form"]


def test_workers_build_the_same_index_as_one_process(wild, monkeypatch):
    def tables():
        with closing(Index(Workspace(wild.root))) as index:
            names = ("entries", "texts", "notes", "cues", "problems", "words", "successors")
            rows = index.read(lambda db: [db.execute(f"SELECT * FROM {name}").fetchall() for name in names])
        os.unlink(cache_file(Workspace(wild.root)))
        return rows

    alone = tables()
    monkeypatch.setattr(file_rows, "_BYTES_A_WORKER", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    monkeypatch.setattr(file_rows, "rows_of", None)  # The workers have their own.
    monkeypatch.setattr(update, "_BATCH", 5)
    assert tables() == alone


def test_a_sqlite_without_fts5_is_named(space, monkeypatch):
    class Without(sqlite3.Connection):
        def execute(self, statement, *values):
            if "USING fts5" in statement:
                raise sqlite3.OperationalError("no such module: fts5")
            return super().execute(statement, *values)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Without))
    assert "SQLite's FTS5" in space.refused("lookup", "anything")
    space.close("web", decisions=[{"title": "Writing needs no index"}])
    assert "Writing needs no index" in space.ok("open", "web")


def test_a_worker_that_dies_leaves_the_index_to_be_built_again(demo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(file_rows, "_BYTES_A_WORKER", 1)
        patch.setattr(os, "cpu_count", lambda: 2)
        patch.setattr(file_rows, "command_for", lambda *_: [sys.executable, "-c", "open(0, 'rb').read()"])
        assert "ended early" in demo.refused("lookup", "password")
    assert demo.found("password")
