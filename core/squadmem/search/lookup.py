"""Answering a query."""

import datetime as dt
import sqlite3
from collections.abc import Callable, Mapping
from typing import NamedTuple

from squadmem import usage
from squadmem.model import Memory
from squadmem.search.candidates import candidates, squads_named
from squadmem.search.catalogue import COLUMNS, memory_of, successors
from squadmem.search.index import Index
from squadmem.search.query import Query, parse
from squadmem.search.rank import Marks, Scorer, timeliness
from squadmem.search.terms import Vocabulary, terms_of


class Hit(NamedTuple):
    memory: Memory
    score: float
    snippet: str
    archived: bool
    superseded_by: str | None
    title_marks: Marks
    snippet_marks: Marks

    def fields(self) -> dict[str, object]:
        own = {"snippet": self.snippet, "score": round(self.score, 4), "archived": self.archived}
        return self.memory.fields() | own | {"superseded_by": self.superseded_by}


class Results(NamedTuple):
    hits: list[Hit]
    remarks: list[str]  # What was corrected, what was not understood, and what the archive has.


def lookup(
    index: Index,
    query: str | Query,
    limit: int = 10,
    today: dt.date | None = None,
    squad: str | None = None,
    archive: bool = False,
) -> Results:
    """The best memories for a query. Recency, use and being in `squad` only break near-ties."""
    asked = parse(query, date_order=index.workspace.settings.date_order) if isinstance(query, str) else query
    if asked == Query():
        return Results([], [])
    if archive and asked.archive == "without":
        asked = asked._replace(archive="with")
    accesses = index.accesses()

    def answer(db: sqlite3.Connection) -> Results:
        totals = dict(db.execute("SELECT key, value FROM meta"))
        found = terms_of(asked, Vocabulary(db, index.memo))
        scorer = Scorer(found, totals["entries"], totals["length"])
        fixed = ", ".join(f"{typo} → {word}" for typo, word in found.corrections.items())
        remarks = [*[f"Corrected: {fixed}"] * bool(fixed), *asked.doubts]
        if asked.squads and not squads_named(db, asked.squads):
            remarks.append(f"No Squad with memory is called {asked.squads[0]!r}.")
        wanted = max(40, 2 * limit)
        numbers = candidates(db, asked, found, totals["entries"], wanted)
        if not numbers and asked.phrases and "".join(asked.chunks).endswith("?"):  # A question may misquote.
            numbers = candidates(db, asked._replace(phrases=()), found, totals["entries"], wanted)
        if not numbers and asked.archive == "without":
            older = candidates(db, asked._replace(archive="only"), found, totals["entries"], wanted)
            held = f"Nothing active matches, but the archive has {len(older)}. Add in:archive."
            return Results([], remarks + [held] * bool(older))

        ranked = _rank(
            db, numbers, asked, scorer, found.keywords, lambda memory: _nudge(memory, today, squad, accesses)
        )
        replaced, hits = successors(index, db), []
        # Each place keeps its score, so that scores still fall where a successor moved up.
        for memory_id, place in zip(
            _successors_first(list(ranked), replaced)[:limit], ranked.values(), strict=False
        ):
            memory, snippet = ranked[memory_id].memory, scorer.snippet(ranked[memory_id].body)
            archived, marks = memory.path.startswith("archive/"), map(scorer.marks, (memory.title, snippet))
            hits.append(Hit(memory, place.score, snippet, archived, replaced.get(memory.id), *marks))
        exact = any(place.tier > 1 for place in ranked.values())
        if found.literals and found.keywords and hits and not exact and not asked.unfinished:
            remarks.append(f"Nothing has {found.literals[0]} just so; these have parts of it.")
        return Results(hits, remarks)

    return index.read(answer)


class _Ranked(NamedTuple):
    tier: int  # Two for each name that it holds exactly, and one for having all the words.
    score: float
    memory: Memory
    body: str  # What matched: for a shortened note, perhaps its original.


def _rank(
    db: sqlite3.Connection,
    numbers: set[int],
    asked: Query,
    scorer: Scorer,
    keywords: bool,
    nudge: Callable[[Memory], float],
) -> dict[str, _Ranked]:
    """The candidates by id, best first."""
    rows = f"SELECT {COLUMNS}, title_tokens, body_tokens FROM entries JOIN texts USING (n) WHERE n IN "
    scored = []
    for row in db.execute(f"{rows}({', '.join(map(str, numbers))})").fetchall():
        matched = memory_of(row)
        relevance, complete = scorer.score(row[9], row[10])
        # In a whole question some words are only manner of speech, so having them all proves little.
        tier = 2 * scorer.exact(matched.title, matched.body) + (complete and keywords)
        memory = _active_note(db, matched)
        score = (relevance + 0.01) * timeliness(memory.date, asked.period) * nudge(memory)
        scored.append(_Ranked(tier, score, memory, matched.body))
    scored.sort(
        key=lambda one: (one.tier, one.score, one.memory.date or dt.date.min, one.memory.id), reverse=True
    )
    step, ranked = max((one.score for one in scored), default=0.0), dict[str, _Ranked]()
    for one in scored:
        ranked.setdefault(one.memory.id, one._replace(score=one.score + (one.tier - scored[-1].tier) * step))
    return ranked


def _nudge(memory: Memory, today: dt.date | None, squad: str | None, accesses: Mapping[str, int]) -> float:
    """At most three percent in all."""
    recent = 1 / (1 + abs((today - memory.date).days) / 30) if today and memory.date else 0.0
    used = accesses.get(usage.key(memory.id, memory.date), 0)
    return 1 + 0.01 * (recent + used / (used + 5) + (squad is not None and memory.squad == squad))


def _active_note(db: sqlite3.Connection, memory: Memory) -> Memory:
    """A match in a shortened note's original is a match of that note."""
    if memory.path.startswith("archive/"):
        owner = "(SELECT path FROM notes WHERE original = ? AND path LIKE 'knowledge/%')"
        if row := db.execute(
            f"SELECT {COLUMNS} FROM entries JOIN texts USING (n) WHERE path = {owner}", (memory.path,)
        ).fetchone():
            return memory_of(row)
    return memory


def _successors_first(ids: list[str], replaced: dict[str, str]) -> list[str]:
    """A decision that matches too takes the place just above the one that it superseded."""
    matching, ordered = set(ids), dict[str, None]()
    for memory_id in ids:
        chain = [memory_id]
        while (newer := replaced.get(chain[-1])) and newer not in chain:
            chain.append(newer)
        ordered |= dict.fromkeys(link for link in reversed(chain) if link in matching)
    return list(ordered)


def similar(index: Index, text: str, kind: str, limit: int = 4) -> list[Hit]:
    """Earlier entries of one kind, from any Squad, that resemble one being typed."""
    hits = lookup(index, Query(chunks=tuple(text[:1000].split()), kinds=(kind,), unfinished=True), limit).hits
    return [hit for hit in hits if hit.score > hits[0].score / 4]
