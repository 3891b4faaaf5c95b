"""Making the vectors that a workspace lacks. As a program, it does so in the background and ends."""

import contextlib
import os
import sys
from collections.abc import Callable

import filelock

from squadmem.errors import SquadmemError
from squadmem.linking import machine
from squadmem.meaning.encoder import Encoder
from squadmem.meaning.vectors import Vectors, checksums, texts
from squadmem.model import OnProgress
from squadmem.search.index import Index
from squadmem.workspace.root import Workspace

_BATCH, _MOST_THREADS = 32, 4


def prepare(index: Index, folder: str, progress: OnProgress, while_waiting: Callable[[], bool]) -> None:
    """One process does it at a time. Another asks `while_waiting` each second whether to go on waiting."""
    vectors = Vectors(index)
    with contextlib.suppress(SquadmemError):  # Damaged ones are deleted.
        vectors.stored()
    lock = filelock.FileLock(vectors.file + ".lock")
    while True:
        with contextlib.suppress(filelock.Timeout), lock.acquire(timeout=1):
            _fill(vectors, folder, progress)
            return
        if not while_waiting():
            return


def _fill(vectors: Vectors, folder: str, progress: OnProgress) -> None:
    encoder = None
    while missing := vectors.missing():  # More may have been indexed meanwhile.
        encoder = encoder or Encoder(folder, min(_MOST_THREADS, os.cpu_count() or 1))
        total = len(checksums(vectors.index))
        for at in range(0, len(missing), _BATCH):
            progress(max(0, total - len(missing) + at), total)
            vectors.make(encoder, texts(vectors.index, missing[at : at + _BATCH]))
        progress(total, total)
    vectors.drop_unused()


def _in_the_background(root: str) -> None:
    folder = machine.load().meaning

    def while_wanted(*_: int) -> None:
        if machine.load().meaning != folder or not os.path.isdir(root):
            raise SystemExit

    if hasattr(os, "nice"):
        os.nice(10)
    prepare(Index(Workspace(root)), folder, while_wanted, while_waiting=lambda: False)


if __name__ == "__main__":
    _in_the_background(sys.argv[1])
