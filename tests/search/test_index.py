import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from squadmem.search import update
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
