"""Refreshing the index for an app that must stay quick and small: a large job goes to a child process."""

import gc
import subprocess
import sys

from squadmem.model import OnProgress
from squadmem.search.index import Index, LargeJobError
from squadmem.workspace.root import Workspace

_MANY_FILES = 1500


def command_for(workspace: Workspace) -> list[str]:
    return [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(workspace.root)]


def refresh_in_child(index: Index, progress: OnProgress) -> None:
    """`progress` may raise to stop the work."""

    def small_only(done: int, total: int) -> None:
        if total > _MANY_FILES:
            raise LargeJobError
        progress(done, total)

    try:
        index.refresh(small_only)
    except LargeJobError:
        command = command_for(index.workspace)
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            try:
                for line in child.stdout or ():
                    progress(*map(int, line.split()))
            except BaseException:
                child.kill()
                raise
        index.refresh(progress)  # It finds nothing left to do, unless the child failed.


if __name__ == "__main__":
    gc.set_threshold(100_000)
    Index(Workspace(sys.argv[1])).refresh(lambda done, total: print(done, total, flush=True))
