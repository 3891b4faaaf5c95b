"""Telling the flags of a pasted command, as in `rm -rf build`, from words to exclude, as in `-postgres`."""

import itertools
import re
import sqlite3

from squadmem.search import words
from squadmem.search.query import Query


def with_exclusions(db: sqlite3.Connection, query: Query) -> Query:
    """One flag makes the whole query a command, in which every dash is text."""
    if not query.dashed:
        return query
    if _is_a_command(db, query):
        wordy = [chunk[1:] for chunk in query.dashed if len(chunk) > 4 and chunk[1:].isalpha()]
        doubts = (f'-{word} counts as a flag. To exclude it, write -"{word}".' for word in wordy[:1])
        return query._replace(doubts=(*query.doubts, *doubts))
    return query._replace(
        chunks=tuple(chunk for chunk in query.chunks if chunk not in query.dashed),
        excluded=(*query.excluded, *(chunk[1:] for chunk in query.dashed)),
        unfinished=query.unfinished and query.chunks[-1] not in query.dashed,
    )


def _is_a_command(db: sqlite3.Connection, query: Query) -> bool:
    if any(re.match(r"--\w|-[^\W\d][\w.-]*[=:]", chunk) for chunk in query.chunks):
        return True
    from squadmem.cues.naming import PROGRAMS

    if query.chunks[0] in PROGRAMS and _has_a_commands_shape(query):
        return True
    pairs = itertools.pairwise(("", *query.chunks))
    return any(_is_a_flag(db, before, chunk) for before, chunk in pairs if chunk in query.dashed)


def _has_a_commands_shape(query: Query) -> bool:
    """People put what they exclude last, and as plain words. A command's arguments follow its flags."""
    first = query.chunks.index(query.dashed[0])
    has_arguments = any(chunk not in query.dashed for chunk in query.chunks[first:])
    return has_arguments or any(re.search(r"^\.|[/*|]|^-\w+-", chunk) for chunk in query.chunks)


def _is_a_flag(db: sqlite3.Connection, before: str, chunk: str) -> bool:
    """No one excludes a single letter or "it". Anything longer is a flag if memory writes it as one."""
    name = re.split(r"[^\w-]", chunk[1:])[0]
    if len(name) < 2 or name in words.ENGLISH_STOP:
        return True
    beside = " AND ".join(f'"{word}"' for word in (*words.split(before)[0][-1:], *words.split(name)[0]))
    written = """SELECT 1 FROM fts JOIN entries e ON e.n = fts.rowid JOIN texts t ON t.n = e.n
                 WHERE fts MATCH ? AND ' ' || e.title || ' ' || t.body || ' ' GLOB ?"""
    return bool(beside and db.execute(written, (beside, f"*[ `\t\n]-{name}[^A-Za-z]*")).fetchone())
