"""Asking FTS5 for the few dozen entries that are worth ranking closely.

It scores every entry with all the words, those with the rarer words, and those with the words in their
title. Ties go by date and id, never by the order of indexing, so the same files give the same answer.
"""

import itertools
import sqlite3
from collections.abc import Iterable, Iterator

from squadmem.search import words
from squadmem.search.catalogue import SHORTENED
from squadmem.search.query import Period, Query
from squadmem.search.terms import Term, Terms

_RARE = 2000  # Words are rare while together they are in no more entries than this.
_ANY_DATE = "%"
_BATCH = 500
# The archived original of a shortened note stands for that note, which is still active.
_ARCHIVED = f"(e.archived AND NOT EXISTS (SELECT 1 FROM {SHORTENED} WHERE original = e.path))"


def _any(forms: Iterable[str]) -> str:
    """Indexed words hold no quotes, so quoting them makes them plain text to FTS5."""
    return "(" + " OR ".join(f'"{form}"' for form in forms) + ")"


def _phrase(text: str) -> str:
    return " ".join(word for chunk in text.split() for word in words.split(chunk)[0])


def _filters(query: Query) -> tuple[str, list[object]]:
    clauses = [{"without": f"NOT {_ARCHIVED}", "only": _ARCHIVED, "with": "1"}[query.archive]]
    values: list[object] = []
    if query.kinds:
        clauses.append(f"e.kind IN ({', '.join('?' * len(query.kinds))})")
        values += query.kinds
    if query.squads:
        at_or_below = "e.squad = ? OR (e.squad > ? || '/' AND e.squad < ? || '0')"
        clauses.append(f"({' OR '.join(at_or_below for _ in query.squads)})")
        for name in query.squads:
            values += [name, name, name]
    if query.since:
        clauses.append("e.date >= ?")
        values.append(query.since.isoformat())
    return " AND ".join(clauses), values


class _Picker:
    """Gathers the entries that pass one query's filters, phrases and exclusions."""

    def __init__(self, db: sqlite3.Connection, query: Query, wanted: int) -> None:
        self.db = db
        self.wanted = wanted
        self.where, self.values = _filters(query)
        self.required = [phrase for phrase in map(_phrase, query.phrases) if phrase]
        self.unwanted = [phrase for phrase in map(_phrase, query.excluded) if phrase]
        self.picked: set[int] = set()

    def best(self, match: str, limit: int, dates: str = _ANY_DATE) -> int:
        """Pick the entries that FTS5 scores highest, and say how many there were."""
        required = "".join(f' AND "{phrase}"' for phrase in self.required)
        match = f"({match}{required})"
        if self.unwanted:
            match += f" NOT {_any(self.unwanted)}"
        rows = self.db.execute(
            f"""SELECT n FROM fts CROSS JOIN entries e ON n = fts.rowid
                WHERE fts MATCH ? AND {self.where} AND coalesce(e.date, '') LIKE ?
                ORDER BY bm25(fts, 3, 1), e.date DESC, e.id DESC LIMIT ?""",
            (match, *self.values, dates, limit),
        ).fetchall()
        self.picked.update(n for (n,) in rows)
        return len(rows)

    def _allowed(self) -> tuple[str, list[object]]:
        """The filters with the exclusions, for where FTS5 is not asked."""
        if not self.unwanted:
            return self.where, self.values
        excluding = "n NOT IN (SELECT rowid FROM fts WHERE fts MATCH ?)"
        return f"{self.where} AND {excluding}", [*self.values, _any(self.unwanted)]

    def first_of(self, checksums: Iterator[int]) -> None:
        where, values = self._allowed()
        while len(self.picked) < self.wanted and (batch := list(itertools.islice(checksums, _BATCH))):
            among = f"checksum IN ({', '.join(map(str, batch))})"
            query = f"SELECT checksum, id, n FROM entries e INDEXED BY entries_checksum WHERE {among} AND "
            place = {checksum: n for n, checksum in enumerate(batch)}
            rows = sorted((place[one], *rest) for one, *rest in self.db.execute(query + where, values))
            self.picked.update(n for *_, n in rows[: self.wanted - len(self.picked)])

    def newest(self, dates: str) -> None:
        where, values = self._allowed()
        rows = self.db.execute(
            f"""SELECT n FROM entries e WHERE {where} AND coalesce(date, '') LIKE ?
                ORDER BY date DESC, id DESC LIMIT ?""",
            (*values, dates, self.wanted),
        )
        self.picked.update(n for (n,) in rows)


def candidates(db: sqlite3.Connection, query: Query, found: Terms, total: int, wanted: int) -> set[int]:
    picker = _Picker(db, query, wanted)
    if not query.chunks or (not picker.required and _is_only_a_period(query)):
        picker.newest(_dates_in(query.period))
    if not found.terms:
        return picker.picked
    for literal in found.literals:
        picker.best(f'"{_phrase(literal)}"', wanted)
    _pick_by_words(picker, found, total)
    if query.period:
        picker.best(_some(found.terms, total), wanted // 2, _dates_in_month(query.period))
    return picker.picked


def first_allowed(db: sqlite3.Connection, query: Query, checksums: Iterator[int], wanted: int) -> set[int]:
    """The first entries with these texts that pass the query's filters and exclusions."""
    picker = _Picker(db, query, wanted)
    picker.first_of(checksums)
    return picker.picked


def _is_only_a_period(query: Query) -> bool:
    return query.period is not None and query.period_words >= set(_phrase(" ".join(query.chunks)).split())


def _dates_in_month(period: Period) -> str:
    """A pattern for SQL's LIKE."""
    return f"{period.year or '____'}-{period.month:02}-%"


def _dates_in(period: Period | None) -> str:
    if not period:
        return _ANY_DATE
    month = _dates_in_month(period)
    return f"{month.removesuffix('%')}{period.day:02}" if period.day else month


def _pick_by_words(picker: _Picker, found: Terms, total: int) -> None:
    terms, wanted = found.terms, picker.wanted
    needed = [term for term in terms if term.needed] or terms
    telling = needed
    if not found.keywords:  # In a question, a word that most entries hold is only manner of speech.
        telling = [term for term in needed if term.entries < max(total // 4, _RARE)] or needed[:1]
    everything = " AND ".join(_any(term.forms) for term in telling)
    complete = picker.best(everything, wanted)
    if telling[0].entries > _RARE and complete == wanted:
        picker.best(f"title: ({everything})", wanted // 2)
    if len(terms) > 1 and (complete < wanted or len(telling) < len(needed)):
        picker.best(_some(terms, total), wanted)


def _some(terms: list[Term], total: int) -> str:
    """Entries with any of the rarer words, scored on the commoner ones too."""
    running_totals = itertools.accumulate(term.entries for term in terms)
    count = max(1, sum(entries <= _RARE for entries in running_totals))
    rare = _any(form for term in terms[:count] for form in term.forms)
    common = [form for term in terms[count:] if term.entries < total // 8 for form in term.forms]
    return f"{rare} AND ({rare} OR {_any(common)})" if common else rare
