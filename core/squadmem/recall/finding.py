"""The entries that a prompt, an error or a cue calls for. Usually there are none."""

import re
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from squadmem.cues.shell import looks_failed
from squadmem.cues.table import RECALLED_KINDS, Cue
from squadmem.model import Memory
from squadmem.recall import symptoms
from squadmem.search.candidates import candidates
from squadmem.search.catalogue import COLUMNS, active_note, memories, memory_of
from squadmem.search.index import Index
from squadmem.search.query import Query
from squadmem.search.strength import WORTH_OFFERING, Judge
from squadmem.search.terms import Vocabulary, terms_of
from squadmem.workspace.layout import is_archived

_CANDIDATES = 30
_WHOLE, _PIECE, _ENDS = 400, 300, 1500  # Characters of a prompt.
_BESIDE_A_STRONG_ONE = 0.75


class Found(NamedTuple):
    memory: Memory
    occasion: str  # "prompt", "command", "file" or "error".
    matched: str  # Words that the entry itself has, so that nothing of the session's is kept.
    strength: float = 0.0


class _Judged(NamedTuple):
    memory: Memory
    title_tokens: str
    body_tokens: str


def _near(index: Index, text: str, kinds: tuple[str, ...]) -> tuple[Judge, list[_Judged]]:
    def read(db: sqlite3.Connection) -> tuple[Judge, list[_Judged]]:
        asked = Query(tuple(text.split()), kinds=kinds, as_written=True)
        found = terms_of(asked, Vocabulary(db, index.memo))
        (total,) = db.execute("SELECT value FROM meta WHERE key = 'entries'").fetchone()
        judge = Judge(found, total)
        numbers = candidates(db, asked, found, total, _CANDIDATES) if found.terms else ()
        query = f"SELECT {COLUMNS}, title_tokens, body_tokens FROM entries JOIN texts USING (n) WHERE n IN "
        rows = db.execute(f"{query}({', '.join(map(str, numbers))})").fetchall()
        return judge, [_Judged(active_note(db, memory_of(row[:-2])), *row[-2:]) for row in rows]

    return index.read(read)


def _pieces(prompt: str) -> list[str]:
    """A long prompt would drown what any one of its sentences is about."""
    ends = prompt if len(prompt) <= 2 * _ENDS else f"{prompt[:_ENDS]}\n{prompt[-_ENDS:]}"
    sentences = [one[:_PIECE] for one in re.split(r"(?<=[.?!])\s+|\n", ends) if len(one.split()) > 2]
    whole = [prompt] if len(prompt) <= _WHOLE else []
    first = 1 if len(prompt) > 2 * _ENDS else 3  # Then most of it was pasted.
    return list(dict.fromkeys([*whole, *sentences[:first], *sentences[-1:]]))


def for_a_prompt(index: Index, prompt: str) -> list[Found]:
    found = []
    for piece in _pieces(prompt):
        judge, near = _near(index, piece, RECALLED_KINDS)
        for memory, title, body in near:
            strength = judge.of(title, body).strength
            if strength >= _BESIDE_A_STRONG_ONE * WORTH_OFFERING:
                found.append(
                    Found(memory, "prompt", " ".join(judge.words_in(f"{title} {body}")[:4]), strength)
                )
    if "\n" in prompt and looks_failed(prompt):
        found += for_an_error(index, prompt)
    return _strongest_first(found)


def for_an_error(index: Index, output: str) -> list[Found]:
    found = []
    for line in symptoms.lines_of(output):
        judge, near = _near(index, symptoms.telling_part(line), ("gotcha", "incident"))
        for memory, title, body in near:
            worth, run = symptoms.best_quotation(line, f"{title} | {body}", judge.worth_of)
            strength = max(worth, judge.of(title, body).strength)
            if strength >= WORTH_OFFERING:
                matched = run if worth == strength else " ".join(judge.words_in(f"{title} {body}")[:4])
                found.append(Found(memory, "error", matched, strength))
    return _strongest_first(found)


def _strongest_first(found: list[Found]) -> list[Found]:
    """None, unless one is worth offering by itself. Those far behind that one are left out."""
    best = max((one.strength for one in found), default=0.0)
    kept = [one for one in found if best >= WORTH_OFFERING and one.strength >= best / 2]
    return sorted(kept, key=lambda one: (one.strength, str(one.memory.date), one.memory.id), reverse=True)


def _with_text(index: Index, cues: Sequence[Cue]) -> list[Memory]:
    return memories(index, f"checksum IN ({', '.join({str(int(cue.checksum)) for cue in cues})})")


def for_cues(index: Index, met: Sequence[tuple[Cue, str]]) -> list[Found]:
    """Commands come first, and the more exactly named; then by kind, and newest first."""
    by_key = {cue.key: (cue, path) for cue, path in sorted(met, key=lambda pair: len(pair[0].named))}
    found = []
    for memory in _with_text(index, [cue for cue, _ in by_key.values()]):
        if memory.key in by_key and not is_archived(memory.path):
            cue, path = by_key[memory.key]
            exactness = (0 if path else len(cue.named.split())) + (cue.named in memory.title)
            found.append(Found(memory, "file" if path else "command", cue.named, exactness))
    found.sort(key=lambda one: (str(one.memory.date or ""), one.memory.id), reverse=True)
    return sorted(found, key=lambda one: (-one.strength, RECALLED_KINDS.index(one.memory.kind)))
