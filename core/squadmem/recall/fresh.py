"""The index for recall, and the file of cues that is kept in step with it."""

from squadmem.search.at_once import index_at_once
from squadmem.search.index import Index
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, Workspace


def index_now(workspace: Workspace) -> Index | None:
    """None while it is not up to date."""
    if workspace.exists(f"{LOCAL}/pending"):  # A change is half written.
        return None
    index, is_current = index_at_once(workspace)
    if is_current:
        _save_cues(index)
    return index if is_current else None


def cues_of(index: Index) -> bytes:
    lines = index.read(lambda db: db.execute("SELECT group_concat(line, char(10)) FROM cues").fetchone()[0])
    return f"{_stamp(index)}{lines or ''}\n".encode()


def _stamp(index: Index) -> str:
    return f"{index.read(lambda db: db.execute('SELECT * FROM meta').fetchall())}\n"


def _save_cues(index: Index) -> None:
    if not (local.read(index.workspace, local.CUES) or b"").startswith(_stamp(index).encode()):
        local.save_cues(index.workspace, cues_of(index))
