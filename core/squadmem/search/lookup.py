"""Answering a query."""

import datetime as dt
import sqlite3
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, cast

from squadmem import usage
from squadmem.errors import SquadmemError
from squadmem.model import Hit, Memory, Results
from squadmem.search.candidates import candidates
from squadmem.search.catalogue import COLUMNS, SHORTENED, memory_of, successors
from squadmem.search.flags import with_exclusions
from squadmem.search.index import Index
from squadmem.search.query import Query, parse
from squadmem.search.rank import Scorer, timeliness
from squadmem.search.terms import Terms, Vocabulary, terms_of
from squadmem.workspace.layout import is_archived

Nudge = Callable[[Memory], float]


class _Ranked(NamedTuple):
    tier: int  # Two for each name that it holds exactly, and one for having all the words.
    score: float
    memory: Memory
    body: str  # What matched: for a shortened note, perhaps its original.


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
    nudge = partial(_nudge, today, squad, index.accesses())
    return index.read(lambda db: _answer(index, db, asked, limit, nudge))


def _answer(index: Index, db: sqlite3.Connection, asked: Query, limit: int, nudge: Nudge) -> Results:
    try:
        asked = asked._replace(squads=tuple(_whole_name(index, name) for name in asked.squads))
    except SquadmemError as error:
        return Results([], [str(error)])
    asked = with_exclusions(db, asked)
    totals = dict(db.execute("SELECT key, value FROM meta"))
    found = terms_of(asked, Vocabulary(db, index.memo))
    remarks = list(asked.doubts)
    if asked.excluded:
        remarks.append(f"Excluded: entries with {' or '.join(asked.excluded)}.")
    if found.corrections:
        remarks.insert(0, "Corrected: " + ", ".join(f"{a} → {b}" for a, b in found.corrections.items()))

    pick = partial(candidates, db, found=found, total=totals["entries"], wanted=max(40, 2 * limit))
    numbers = pick(asked)
    # A question may misquote, and a pasted error quotes names that differ from one time to the next.
    among_other_words = len(asked.chunks) > len(" ".join(asked.phrases).split())
    if not numbers and asked.phrases and among_other_words and (numbers := pick(asked._replace(phrases=()))):
        remarks.append("Nothing has what is in quotes, so it counts as plain words.")
    if not numbers:
        if asked.archive == "without" and (older := pick(asked._replace(archive="only"))):
            remarks.append(f"Nothing active matches, but the archive has {len(older)}. Add in:archive.")
        return Results([], remarks)

    scorer = Scorer(found, totals["entries"], totals["length"])
    ranked = _rank(db, numbers, asked, scorer, found.keywords, nudge)
    if _has_only_parts_of_a_name(asked, found, ranked):
        remarks.append(f"Nothing has {found.literals[0]} just so; these have parts of it.")
    hits = _hits(ranked, successors(index, db), scorer, limit)
    return Results([hit._replace(original=_original(db, hit.memory)) for hit in hits], remarks)


def _original(db: sqlite3.Connection, memory: Memory) -> str:
    row = db.execute("SELECT original FROM notes WHERE path = ?", (memory.path,)).fetchone()
    return str(row[0]) if row else ""


def _whole_name(index: Index, name: str) -> str:
    from squadmem.ids import Ids
    from squadmem.workspace.reader import Reader

    names = cast(dict[str, str], index.memo.setdefault("squads", {}))
    if name not in names:
        names[name] = Ids(Reader(index.workspace)).squad(name).name
    return names[name]


def _has_only_parts_of_a_name(asked: Query, found: Terms, ranked: dict[str, _Ranked]) -> bool:
    exact = any(one.tier > 1 for one in ranked.values())
    return bool(found.literals) and found.keywords and not exact and not asked.unfinished


def _rank(
    db: sqlite3.Connection, numbers: set[int], asked: Query, scorer: Scorer, keywords: bool, nudge: Nudge
) -> dict[str, _Ranked]:
    """The candidates by id, best first."""
    query = f"SELECT {COLUMNS}, title_tokens, body_tokens FROM entries JOIN texts USING (n) WHERE n IN "
    rows = db.execute(f"{query}({', '.join(map(str, numbers))})").fetchall()
    scored = []
    for *columns, title_tokens, body_tokens in rows:
        matched = memory_of(columns)
        relevance, complete = scorer.score(title_tokens, body_tokens)
        # In a whole question some words are only manner of speech, so having them all proves little.
        tier = 2 * scorer.exact(matched.title, matched.body) + (1 if complete and keywords else 0)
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


def _hits(ranked: dict[str, _Ranked], replaced: dict[str, str], scorer: Scorer, limit: int) -> list[Hit]:
    hits, order = [], _successors_first(list(ranked), replaced)[:limit]
    # Each place keeps its score, so that scores still fall where a successor moved up.
    for memory_id, place in zip(order, ranked.values(), strict=False):
        memory, snippet = ranked[memory_id].memory, scorer.snippet(ranked[memory_id].body)
        hit = Hit(
            memory,
            place.score,
            snippet,
            archived=is_archived(memory.path),
            superseded_by=replaced.get(memory.id),
            title_marks=scorer.marks(memory.title),
            snippet_marks=scorer.marks(snippet),
        )
        hits.append(hit)
    return hits


def _nudge(today: dt.date | None, squad: str | None, accesses: Mapping[str, int], memory: Memory) -> float:
    """At most three percent in all."""
    recent = 1 / (1 + abs((today - memory.date).days) / 30) if today and memory.date else 0.0
    used = accesses.get(usage.key(memory.id, memory.date), 0)
    near = 1 if squad and memory.squad == squad else 0
    return 1 + 0.01 * (recent + used / (used + 5) + near)


def _active_note(db: sqlite3.Connection, memory: Memory) -> Memory:
    """A match in a shortened note's original is a match of that note."""
    if is_archived(memory.path):
        owner = f"(SELECT path FROM {SHORTENED} WHERE original = ?)"
        query = f"SELECT {COLUMNS} FROM entries JOIN texts USING (n) WHERE path = {owner}"
        if row := db.execute(query, (memory.path,)).fetchone():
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
