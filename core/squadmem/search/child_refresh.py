"""Work on the index for an app that must stay quick and small: a large job goes to a child process."""

import gc
import subprocess
import sys
from collections.abc import Callable

from squadmem.model import OnProgress
from squadmem.search.index import Index, LargeJobError
from squadmem.workspace.background import command_for
from squadmem.workspace.root import Workspace

_MANY_FILES = 1500


def refresh_in_child(index: Index, progress: OnProgress) -> None:
    in_child_if_large(index.refresh, command_for(index.workspace, __name__), _MANY_FILES, progress)


def in_child_if_large(
    work: Callable[[OnProgress], object], command: list[str], large: int, progress: OnProgress
) -> None:
    """`command` does the same work, and prints its progress. `progress` may raise to stop the work."""

    def small_only(done: int, total: int) -> None:
        if total > large:
            raise LargeJobError
        progress(done, total)

    try:
        work(small_only)
    except LargeJobError:
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            try:
                for line in child.stdout or ():
                    progress(*map(int, line.split()))
            except BaseException:
                child.kill()
                raise
        work(progress)  # It finds nothing left to do, unless the child failed.


if __name__ == "__main__":
    gc.set_threshold(100_000)
    Index(Workspace(sys.argv[1])).refresh(lambda done, total: print(done, total, flush=True))
