"""Asking FTS5 for the few dozen entries that are worth ranking closely.

Scoring costs time for each matching row, so every question to FTS5 scores a bounded number of them:
the entries with all the words, those with the rarer words, and those with the words in their title.
"""

import sqlite3
from collections.abc import Iterable

from squadmem.search import words
from squadmem.search.query import Query
from squadmem.search.terms import Term, Terms
from squadmem.text import fold
from squadmem.workspace.tree import clean_name

MOST_SCORED = 2000
# The archived original of a shortened note stands for that note, which is still active.
_ARCHIVED = (
    "(e.archived AND NOT EXISTS (SELECT 1 FROM notes WHERE original = e.path AND path LIKE 'knowledge/%'))"
)


def _any(forms: Iterable[str]) -> str:
    """Indexed words hold no quotes, so quoting them makes them plain text to FTS5."""
    return "(" + " OR ".join(f'"{form}"' for form in forms) + ")"


def _phrase(text: str) -> str:
    return " ".join(word for chunk in text.split() for word in words.split(chunk)[0])


def squads_named(db: sqlite3.Connection, names: Iterable[str]) -> list[str]:
    """The Squads that have one of these names in their path."""
    wanted = [f"/{fold(clean_name(name))}/" for name in names]
    everyone = db.execute("SELECT DISTINCT squad FROM entries WHERE squad IS NOT NULL")
    return [name for (name,) in everyone if any(part in f"/{fold(name)}/" for part in wanted)]


def _filters(db: sqlite3.Connection, query: Query) -> tuple[str, list[object]]:
    clauses = [{"without": f"NOT {_ARCHIVED}", "only": _ARCHIVED, "with": "1"}[query.archive]]
    values: list[object] = []
    if query.kinds:
        clauses.append(f"e.kind IN ({', '.join('?' * len(query.kinds))})")
        values += query.kinds
    if query.squads:
        names = squads_named(db, query.squads)
        clauses.append(f"e.squad IN ({', '.join('?' * len(names))})")
        values += names
    if query.since:
        clauses.append("e.date >= ?")
        values.append(query.since.isoformat())
    return " AND ".join(clauses), values


def candidates(db: sqlite3.Connection, query: Query, found: Terms, total: int, wanted: int) -> set[int]:
    where, values = _filters(db, query)
    required = "".join(f' AND "{phrase}"' for phrase in map(_phrase, query.phrases) if phrase)
    unwanted = [phrase for phrase in map(_phrase, query.excluded) if phrase]
    without = f" NOT {_any(unwanted)}" if unwanted else ""
    period = f"{query.period.year or '____'}-{query.period.month:02}-%" if query.period else "%"
    picked: set[int] = set()

    def best(match: str, limit: int, dates: str = "%") -> int:
        rows = db.execute(
            f"""SELECT n FROM (
                    SELECT n, bm25(fts, 3, 1) AS score FROM fts CROSS JOIN entries e ON n = fts.rowid
                    WHERE fts MATCH ? AND {where} AND coalesce(e.date, '') LIKE ?
                    ORDER BY fts.rowid DESC LIMIT {max(MOST_SCORED, wanted)}
                ) ORDER BY score LIMIT ?""",
            (f"({match}{required}){without}", *values, dates, limit),
        ).fetchall()
        picked.update(row[0] for row in rows)
        return len(rows)

    def newest(dates: str) -> None:
        lacking = "n NOT IN (SELECT rowid FROM fts WHERE fts MATCH ?)" if unwanted else "? IS NOT NULL"
        sql = (
            f"SELECT n FROM entries e WHERE {where} AND {lacking} "
            "AND coalesce(date, '') LIKE ? ORDER BY date DESC LIMIT ?"
        )
        picked.update(row[0] for row in db.execute(sql, (*values, _any(unwanted), dates, wanted)))

    if not query.chunks or (
        query.period and not required and query.period_words >= set(_phrase(" ".join(query.chunks)).split())
    ):
        newest(period + (f"-{query.period.day:02}" if query.period and query.period.day else ""))
    terms = found.terms
    if not terms:
        return picked

    for literal in found.literals:
        best(f'"{_phrase(literal)}"', wanted)
    needed = [term for term in terms if term.needed] or terms
    # A word that most entries hold narrows nothing, and costs the most.
    telling = [term for term in needed if term.entries < max(total // 4, MOST_SCORED)] or needed[:1]
    everything = " AND ".join(_any(term.forms) for term in telling)
    complete = best(everything, wanted)
    if telling[0].entries > MOST_SCORED and complete == wanted:
        best(f"title: ({everything})", wanted // 2)
    if len(terms) > 1 and (complete < wanted or len(telling) < len(needed)):
        best(_some(terms, total), wanted)
    if query.period:
        best(_some(terms, total), wanted // 2, period)
    return picked


def _some(terms: list[Term], total: int) -> str:
    """Entries with any of the rarer words, scored on the commoner ones too."""
    count, entries = 1, terms[0].entries
    while count < len(terms) and (entries := entries + terms[count].entries) <= MOST_SCORED:
        count += 1
    rare = _any(form for term in terms[:count] for form in term.forms)
    common = [form for term in terms[count:] if term.entries < total // 8 for form in term.forms]
    return f"{rare} AND ({rare} OR {_any(common)})" if common else rare
