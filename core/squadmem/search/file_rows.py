"""A file as the index's rows. Many files are shared among worker processes."""

import contextlib
import gc
import os
import sys
from collections.abc import Iterator
from typing import NamedTuple

from squadmem.cues.table import lines_of
from squadmem.errors import SquadmemError
from squadmem.markdown.note import DECAY_KEYS, Note
from squadmem.model import Memory, Problem
from squadmem.search import words
from squadmem.text import printable
from squadmem.workspace.background import command_for
from squadmem.workspace.layout import decays, is_archived
from squadmem.workspace.reader import Reader, Reading
from squadmem.workspace.root import Workspace

_BOOKKEEPING = {"title", "name", "created", "date", "access_count", "pinned", "restored", *DECAY_KEYS}
_BYTES_A_WORKER = 1_500_000  # With less to do, it would not repay its start.
_MOST_WORKERS = 4  # More would wait for the one process that writes.

Row = tuple[object, ...]
Text = tuple[str, str, str]  # An entry's title tokens, body tokens and body.


class FileRows(NamedTuple):
    path: str
    problems: list[Problem] = []
    note: Row | None = None
    entries: list[tuple[str, Row, Text]] = []  # Each with its id first.
    cues: list[Row] = []


def storable(path: str) -> str:
    """SQLite takes no name that is not UTF-8."""
    is_not_utf8 = not path.isascii() and any("\ud800" <= char <= "\udfff" for char in path)
    return printable(path) if is_not_utf8 else path


def rows_of(reader: Reader, path: str) -> FileRows:
    if (stored := storable(path)) != path:
        return FileRows(stored, [Problem(stored, 1, "its name is not UTF-8", "Rename it.")])
    reading, entries, cues = reader.read(path), [], list[Row]()
    for memory in filter(None, [reading.preamble, *reversed(reading.memories)]):
        if memory.kind != "l1":  # It only repeats its sources.
            checksum = memory.checksum
            entries.append((memory.id, _entry_row(path, memory, checksum), _text(memory, reading)))
            cues += [(path, printable(line)) for line in lines_of(memory, checksum)]
    note = _note_row(path, reading.note) if reading.note and decays(path) else None
    return FileRows(path, reading.problems, note, entries, cues)


@contextlib.contextmanager
def rows_of_each(reader: Reader, paths: list[str], size: int) -> Iterator[Iterator[FileRows]]:
    """In order. `size` is about how many bytes the files have."""
    count = min(_MOST_WORKERS, os.cpu_count() or 1, size // _BYTES_A_WORKER, len(paths))
    if count < 2:
        yield (rows_of(reader, path) for path in paths)
        return
    import pickle
    from subprocess import DEVNULL, PIPE, Popen

    with contextlib.ExitStack() as running:
        replies = []
        for first in range(count):
            command = command_for(reader.workspace, __name__)
            worker = running.enter_context(
                Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, pipesize=1 << 20)
            )
            running.callback(worker.kill)
            assert worker.stdin
            assert worker.stdout
            with worker.stdin:
                pickle.dump(paths[first::count], worker.stdin)
            replies.append(worker.stdout)
        try:
            yield (FileRows(*pickle.load(replies[n % count])) for n in range(len(paths)))
        except (EOFError, pickle.UnpicklingError):
            raise SquadmemError(
                "A process that was reading files for the index ended early. Try again."
            ) from None


def _work() -> None:
    import pickle

    gc.set_threshold(100_000)
    reader = Reader(Workspace(sys.argv[1]))
    for path in pickle.load(sys.stdin.buffer):
        pickle.dump(tuple(rows_of(reader, path)), sys.stdout.buffer)


def _text(memory: Memory, reading: Reading) -> Text:
    ending = _header_words(reading.note) if reading.note else f" {memory.retirement}"
    return words.tokens(memory.title), words.tokens(memory.body + ending), memory.body


def _header_words(note: Note) -> str:
    """Tags and descriptions are searched as if they ended the body."""
    return "".join(f" {value}" for key, value in note.header.items() if key not in _BOOKKEEPING)


def _note_row(path: str, note: Note) -> Row:
    ageing = note.ageing
    return (
        path,
        note.title,
        _iso(note.date),
        ageing.access_count,
        ageing.pinned,
        ageing.stage,
        ageing.original,
        _iso(ageing.renewed),
        ageing.edited,
        ageing.says_so,
        len(note.body),
        *note.gist,
    )


def _entry_row(path: str, memory: Memory, checksum: int) -> Row:
    return (
        memory.kind,
        memory.squad,
        _iso(memory.date),
        is_archived(path),
        path,
        memory.id,
        memory.line,
        memory.title,
        memory.retired,
        memory.by,
        memory.retirement,
        memory.pinned,
        "](" in memory.body or "[[" in memory.body,
        checksum,
    )


def _iso(date: object) -> str | None:
    return str(date) if date else None


if __name__ == "__main__":
    _work()
