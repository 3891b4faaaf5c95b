"""The index for a hook, which may spend a moment on it but never waits."""

import contextlib

from squadmem.errors import SquadmemError
from squadmem.search.index import Index, LargeJobError
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL, Workspace

_MOST_BYTES = 300_000  # About a tenth of a second's work. More goes to the background.


def index_now(workspace: Workspace) -> Index | None:
    """Up to date, and with the file of cues in step. None while it is not."""
    if workspace.exists(f"{LOCAL}/pending"):  # A change is half written.
        return None
    index = Index(workspace, seconds=0)
    try:
        index.refresh(most_bytes=_MOST_BYTES)
        _save_cues(index)
        return index
    except LargeJobError:
        from squadmem.search.child_refresh import command_for
        from squadmem.workspace.background import detach

        _save(workspace, b"")  # Tool hooks stay quick until the index is ready, which removes this.
        detach(command_for(workspace))
    except SquadmemError as error:
        if "locked" not in str(error):
            raise
    return None


def _save(workspace: Workspace, cues: bytes) -> None:
    with contextlib.suppress(OSError, SquadmemError):
        local.replace(workspace, local.CUES, cues)


def cues_of(index: Index) -> bytes:
    lines = index.read(lambda db: db.execute("SELECT group_concat(line, char(10)) FROM cues").fetchone()[0])
    return f"{_stamp(index)}{lines or ''}\n".encode()


def _stamp(index: Index) -> str:
    return f"{index.read(lambda db: db.execute('SELECT * FROM meta').fetchall())}\n"


def _save_cues(index: Index) -> None:
    if not (local.read(index.workspace, local.CUES) or b"").startswith(_stamp(index).encode()):
        _save(index.workspace, cues_of(index))
