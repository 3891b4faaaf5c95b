"""Answering a query."""

import datetime as dt
import re
import sqlite3
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple, cast

from squadmem import usage
from squadmem.errors import SquadmemError
from squadmem.model import LEDGER_KINDS, Hit, Memory, Results
from squadmem.search import blend
from squadmem.search.candidates import candidates, first_allowed
from squadmem.search.catalogue import COLUMNS, active_note, chain_from, memory_of, successors
from squadmem.search.flags import with_exclusions
from squadmem.search.index import Index
from squadmem.search.query import Query, parse
from squadmem.search.rank import Scorer, timeliness
from squadmem.search.strength import WORTH_OFFERING, Judge, Verdict
from squadmem.search.terms import Vocabulary, terms_of
from squadmem.workspace.layout import is_archived

Nudge = Callable[[Memory], float]
_SETTLED = 0.9  # Of the query's words, in the best hit.
_RETIRED = 0.4  # Of its score.
_MOST_NAMED = 5


class _Ranked(NamedTuple):
    names: int  # How many of the query's it holds exactly.
    score: float
    memory: Memory
    matched: Memory  # For a shortened note, perhaps its original.
    tokens: tuple[str, str]
    checksum: int
    closeness: float = 0.0
    by_meaning: bool = False


def lookup(
    index: Index,
    query: str | Query,
    limit: int = 10,
    today: dt.date | None = None,
    squad: str | None = None,
    archive: bool = False,
    sense: blend.Sense | None = None,
) -> Results:
    """The best memories for a query. Recency, use and being in `squad` only break near-ties."""
    asked = (
        parse(query, False, index.workspace.settings.date_order, today) if isinstance(query, str) else query
    )
    if asked == Query():
        return Results([], [])
    if archive and asked.archive == "without":
        asked = asked._replace(archive="with")
    nudge = partial(_nudge, today, squad, index.accesses())

    def answer(db: sqlite3.Connection) -> Results:
        try:
            squads = tuple(_whole_name(index, name) for name in asked.squads)
        except SquadmemError as error:
            return Results([], [str(error)])
        return _Search(index, db, asked._replace(squads=squads), nudge).answer(limit, sense)

    return index.read(answer)


class _Search:
    def __init__(self, index: Index, db: sqlite3.Connection, asked: Query, nudge: Nudge) -> None:
        self.index, self.db, self.nudge = index, db, nudge
        self.asked = with_exclusions(db, asked)
        self.found = terms_of(self.asked, Vocabulary(db, index.memo))
        totals = dict(db.execute("SELECT key, value FROM meta"))
        self.total = totals["entries"]
        self.scorer = Scorer(self.found, self.total, totals["length"])
        self.judge = Judge(self.found, self.total)
        self.remarks: list[str] = []

    def answer(self, limit: int, sense: blend.Sense | None) -> Results:
        asked, wanted = self.asked, max(40, 2 * limit)
        ranked = self._by_words(self._candidates(wanted))
        share = self._verdict(ranked[0]).share if ranked else 0.0
        settled = share >= _SETTLED or bool(asked.phrases) or not self.judge.terms
        if self.found.literals and self.found.keywords and not asked.unfinished and ranked:
            self._remark_on_names(ranked)
        if sense and not settled:
            near = first_allowed(self.db, asked, sense.closest_first(blend.RELATED), wanted)
            ranked = self._with_meaning(ranked, list(filter(_says_something, self._rows(near))), share, sense)
        hits = self._hits(ranked, limit, sense)
        remarks = [*self._saying_no(hits), *self._as_understood(), *self.remarks]
        return Results(hits, remarks, settled, self.scorer.marks)

    def _candidates(self, wanted: int) -> set[int]:
        asked = self.asked
        pick = partial(candidates, self.db, found=self.found, total=self.total, wanted=wanted)
        if numbers := pick(asked):
            return numbers
        # A question may misquote, and a pasted error quotes names that differ from one time to the next.
        among_other_words = len(asked.chunks) > len(" ".join(asked.phrases).split())
        if asked.phrases and among_other_words and (numbers := pick(asked._replace(phrases=()))):
            self.remarks.append("Nothing has what is in quotes, so it counts as plain words.")
        elif asked.archive == "without" and (older := pick(asked._replace(archive="only"))):
            self.remarks.append(
                f"Nothing active has these words, but the archive has {len(older)}. Add in:archive."
            )
        return numbers

    def _rows(self, numbers: set[int]) -> list[_Ranked]:
        query = f"""SELECT {COLUMNS}, title_tokens, body_tokens, checksum FROM entries JOIN texts USING (n)
                    WHERE n IN ({", ".join(map(str, numbers))})"""
        rows = []
        for *columns, title_tokens, body_tokens, checksum in self.db.execute(query).fetchall():
            matched = memory_of(columns)
            names, memory = self.scorer.exact(matched.title, matched.body), active_note(self.db, matched)
            rows.append(_Ranked(names, 0.0, memory, matched, (title_tokens, body_tokens), checksum))
        return rows

    def _by_words(self, numbers: set[int]) -> list[_Ranked]:
        tiers, scored = [], []
        for one in self._rows(numbers):
            relevance, complete = self.scorer.score(*one.tokens)
            # In a whole question some words are only manner of speech, so having them all proves little.
            tiers.append(
                2 * one.names + (1 if complete and self.found.keywords and not one.memory.retired else 0)
            )
            scored.append(one._replace(score=(relevance + 0.01) * self._fit(one.memory)))
        return _best_first(scored, tiers)

    def _fit(self, memory: Memory) -> float:
        standing = _RETIRED if memory.retired else 1.0
        return standing * timeliness(memory.date, self.asked.period) * self.nudge(memory)

    def _with_meaning(
        self, by_words: list[_Ranked], near: list[_Ranked], share: float, sense: blend.Sense
    ) -> list[_Ranked]:
        rows = [
            one._replace(closeness=sense.closeness(one.checksum)) if _says_something(one) else one
            for one in (*by_words, *near)
        ]
        closest, scored = max((one.closeness for one in rows), default=0.0), []
        for one in rows:
            of_words = blend.of_words(one.score, by_words[0].score, share) if one.score else 0.0
            of_meaning = blend.of_meaning(one.closeness, closest) * self._fit(one.memory)
            scored.append(one._replace(score=of_words + of_meaning, by_meaning=of_meaning > of_words))
        return _best_first(scored, [one.names for one in scored])

    def _verdict(self, one: _Ranked) -> Verdict:
        return self.judge.of(*one.tokens)

    def _has_the_words(self, one: _Ranked) -> bool:
        verdict = self._verdict(one)
        numbered = [name for name in self.found.literals if re.search(r"\d", name)]
        if numbered and not one.names:  # ACM in one place and 12 in another are not ACM-12.
            return verdict.strength >= WORTH_OFFERING and len(self.asked.chunks) > len(numbered)
        return verdict.strength >= WORTH_OFFERING or verdict.has_what_tells

    def _hits(self, ranked: list[_Ranked], limit: int, sense: blend.Sense | None) -> list[Hit]:
        replaced, by_id = successors(self.index, self.db), {one.memory.id: one for one in ranked}
        order = _successors_first(list(by_id), replaced)[:limit]
        # Each place keeps its score, so that scores still fall where a successor moved up.
        return [
            self._hit(by_id[memory_id], place.score, replaced.get(memory_id), sense)
            for memory_id, place in zip(order, ranked, strict=False)
        ]

    def _hit(self, one: _Ranked, score: float, successor: str | None, sense: blend.Sense | None) -> Hit:
        memory, text, has_the_words = one.memory, one.matched.body, self._has_the_words(one)
        by_meaning = not has_the_words and (one.by_meaning or one.closeness >= blend.SAME)
        if by_meaning and sense:
            text = sense.passage(one.checksum, text)
        snippet, archived = self.scorer.snippet(text), is_archived(memory.path)
        note = self.db.execute("SELECT original, stage FROM notes WHERE path = ?", (memory.path,)).fetchone()
        original, stage = note or ("", "full")
        return Hit(
            memory,
            score,
            snippet,
            archived,
            superseded_by=successor,
            title_marks=self.scorer.marks(memory.title),
            snippet_marks=self.scorer.marks(snippet),
            original=original,
            stage="archived" if archived else stage,
            strong=has_the_words or one.closeness >= blend.SAME,
            by_meaning=by_meaning,
        )

    def _remark_on_names(self, ranked: list[_Ranked]) -> None:
        if not ranked[0].names:
            self.remarks.append(f"Nothing has {self.found.literals[0]} just so; these have parts of it.")

    def _saying_no(self, hits: list[Hit]) -> list[str]:
        said = ["No strong match."] if hits and not any(hit.strong for hit in hits) else []
        if nowhere := self.judge.nowhere():
            more = ", …" if nowhere[_MOST_NAMED:] else "."
            said.append(f"No entry has {', '.join(nowhere[:_MOST_NAMED])}{more}")
        return [" ".join(said)] if said else []

    def _as_understood(self) -> list[str]:
        said = list(self.asked.doubts)
        if corrections := self.found.corrections:
            said.insert(0, "Corrected: " + ", ".join(f"{a} → {b}" for a, b in corrections.items()))
        if self.asked.excluded:
            said.append(f"Excluded: entries with {' or '.join(self.asked.excluded)}.")
        return said


def _says_something(one: _Ranked) -> bool:
    """A ledger's preamble is close to any question about decisions, and answers none."""
    return one.memory.is_entry or one.memory.kind not in LEDGER_KINDS


def _best_first(scored: list[_Ranked], tiers: list[int]) -> list[_Ranked]:
    """Each memory once. A higher tier beats any score, and the scores are raised to show it."""
    step, lowest = max((one.score for one in scored), default=0.0), min(tiers, default=0)
    raised = [
        one._replace(score=one.score + (tier - lowest) * step)
        for one, tier in zip(scored, tiers, strict=True)
    ]
    raised.sort(key=lambda one: (one.score, one.memory.date or dt.date.min, one.memory.id), reverse=True)
    unique: dict[str, _Ranked] = {}
    for one in raised:
        unique.setdefault(one.memory.id, one)
    return list(unique.values())


def _whole_name(index: Index, name: str) -> str:
    from squadmem.ids import Ids
    from squadmem.workspace.reader import Reader

    names = cast(dict[str, str], index.memo.setdefault("squads", {}))
    if name not in names:
        names[name] = Ids(Reader(index.workspace)).squad(name).name
    return names[name]


def _nudge(today: dt.date | None, squad: str | None, accesses: Mapping[str, int], memory: Memory) -> float:
    """At most three percent in all."""
    recent = 1 / (1 + abs((today - memory.date).days) / 30) if today and memory.date else 0.0
    used = accesses.get(usage.key(memory.id, memory.date), 0)
    near = 1 if squad and memory.squad == squad else 0
    return 1 + 0.01 * (recent + used / (used + 5) + near)


def _successors_first(ids: list[str], replaced: dict[str, str]) -> list[str]:
    """A decision that matches too takes the place just above the one that it superseded."""
    matching, ordered = set(ids), dict[str, None]()
    for memory_id in ids:
        chain = chain_from(memory_id, replaced)
        ordered |= dict.fromkeys(link for link in reversed(chain) if link in matching)
    return list(ordered)
