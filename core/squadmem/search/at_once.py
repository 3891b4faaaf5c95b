"""The index for a hook or a write, which may spend a moment on it but never waits."""

from squadmem.errors import SquadmemError
from squadmem.search.index import Index, LargeJobError
from squadmem.workspace import local
from squadmem.workspace.root import Workspace

_MOST_BYTES = 300_000  # About a tenth of a second's work. More goes to the background.


def index_at_once(workspace: Workspace) -> tuple[Index, bool]:
    """With whether it is up to date."""
    index = Index(workspace, seconds=0)
    try:
        index.refresh(most_bytes=_MOST_BYTES)
        return index, True
    except LargeJobError:
        from squadmem.search import child_refresh
        from squadmem.workspace.background import command_for, detach

        local.save_cues(workspace, b"")  # Tool hooks stay quick until the index is ready, which removes this.
        detach(command_for(workspace, child_refresh.__name__))
    except SquadmemError as error:
        if "locked" not in str(error):
            raise
    index.take_as_it_stands()
    return index, False
