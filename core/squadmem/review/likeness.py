"""Which entries say nearly the same, or the opposite.

The two look alike: they differ by a number, a "not" or one name. So numbers and negations count for nothing.
"""

import itertools
import math
import re
import sqlite3
from collections import Counter
from typing import NamedTuple, cast

from squadmem.model import Memory
from squadmem.search import words
from squadmem.search.catalogue import COLUMNS, NOT_REPLACED, memory_of
from squadmem.search.index import Index
from squadmem.text import fold

KINDS = ("decision", "gotcha", "note")
IN_FORCE = f"kind IN {KINDS} AND NOT archived AND (kind = 'note' OR id != path) AND {NOT_REPLACED}"
_START, _SOUGHT, _CANDIDATES = 1200, 8, 10  # Characters, words and entries.
_NOTHING = frozenset("always cannot never nunca sempre must dont avoid evite deve".split()) | words.STOP
_LABEL = (
    r"(?m)^(?:[-*] )?\*\*(?:author|by|date|data|status|source|quem decidiu)\b.*|^#+ .*|\*\*[^*\n]{1,30}:\*\*"
)
_AROUND_A_FILES_NAME = r"(?<![\w.-])(?:[\w.-]{1,60}/)+(?=[\w-]+\.\w)|(?<=\w)\.[a-z]{1,4}\b"
_BOILERPLATE = (
    r"\b(?:squad|time|team|project|projeto|ledger|memory|memoria)\b.{0,40}"
    r"\b(?:created|criad[oa]|bootstrap\w*|initiali[sz]ed|inicializad[oa])\b"
    r"|\b(?:bootstrap|criacao|creation)\b.{0,12}\b(?:squad|time|team)\b|^\W*(?:template|example|exemplo)\W*$"
    r"|^\W*(?:no|none|nothing|nenhuma?|sem)\b.{0,30}\b(?:yet|ainda)\b"
)


class _Bag(NamedTuple):
    """Each stem with its weight."""

    title: dict[str, float]
    text: dict[str, float]


class _Word(NamedTuple):
    holding: int  # Entries.
    stem: str
    weight: float


def _shared(one: dict[str, float], other: dict[str, float]) -> float:
    total = sum(one.values()) + sum(other.values())
    return sum(one[stem] + other[stem] for stem in one.keys() & other.keys()) / total if total else 0.0


def is_boilerplate(memory: Memory) -> bool:
    return bool(re.search(_BOILERPLATE, fold(memory.title)))


class Likeness:
    """For one consistent view of the index."""

    def __init__(self, index: Index, db: sqlite3.Connection) -> None:
        self._db = db
        (self._total,) = db.execute("SELECT value FROM meta WHERE key = 'entries'").fetchone()
        self._words = cast(dict[str, _Word | None], index.memo.setdefault("likeness", {}))
        self._bags = dict[int, _Bag]()

    def _telling(self, text: str) -> dict[str, _Word]:
        known, found = self._words, dict.fromkeys(words.tokens(text).split())
        if new := [word for word in found if word not in known]:
            query = f"SELECT word, entries FROM words WHERE word IN ({', '.join('?' * len(new))})"
            holding = dict(self._db.execute(query, new))
            known |= {word: self._word(word, holding.get(word, 0)) for word in new}
        return {word: about for word in found if (about := known[word])}

    def _word(self, word: str, holding: int) -> _Word | None:
        """In a small workspace every word is rare, so it counts as a larger one."""
        if word in _NOTHING or not word.isalpha():
            return None
        return _Word(holding, words.stems(word)[0], math.log((self._total + 50) / (holding + 2)))

    def _weighed(self, text: str) -> dict[str, float]:
        return {stem: weight for _, stem, weight in self._telling(text).values()}

    def _bag(self, memory: Memory) -> _Bag:
        if (key := memory.checksum) not in self._bags:
            text = f"{memory.title}\n{re.sub(_LABEL, '', memory.body[:_START])}"
            title, text = (re.sub(_AROUND_A_FILES_NAME, " ", one) for one in (memory.title[:_START], text))
            self._bags[key] = _Bag(self._weighed(title), self._weighed(text))
        return self._bags[key]

    def _candidates(self, memory: Memory) -> list[Memory]:
        def rarest(text: str) -> dict[str, int]:
            held = [(word, about.holding) for word, about in self._telling(text).items() if about.holding]
            return dict(sorted(held, key=lambda pair: pair[1])[:_SOUGHT])

        sought = rarest(memory.title) | rarest(memory.body[:_START])
        rare = [word for n, (word, holding) in enumerate(sought.items()) if n < 2 or holding < 500]
        query = f"""SELECT {COLUMNS} FROM (
                        SELECT n AS found FROM fts CROSS JOIN entries ON n = fts.rowid
                        WHERE fts MATCH ? AND {IN_FORCE} ORDER BY bm25(fts, 3, 1), id LIMIT {_CANDIDATES + 1}
                    ) JOIN entries ON n = found JOIN texts USING (n)"""
        match = " OR ".join(f'"{word}"' for word in rare)
        return list(map(memory_of, self._db.execute(query, (match,)))) if rare else []

    def to(self, memory: Memory) -> list[tuple[float, Memory]]:
        """The entries in force that are like it, the most alike first."""
        others = [] if is_boilerplate(memory) else self._candidates(memory)
        own, found = self._bag(memory), []
        titles = Counter(frozenset(self._bag(other).title) for other in others)
        for other in itertools.filterfalse(is_boilerplate, others):
            bag = self._bag(other)
            by_title, by_text = _shared(own.title, bag.title), _shared(own.text, bag.text)
            # Many entries under one title, such as "User directive", have it as a label.
            if len(own.title.keys() & bag.title.keys()) < 2 or titles[frozenset(bag.title)] > 3:
                by_title = by_text
            is_alike = by_title >= 0.8 or by_text >= 0.55 or (by_title >= 0.5 and by_text >= 0.33)
            if is_alike and other.id != memory.id:
                found.append(((by_title + 2 * by_text) / 3, other))
        return sorted(found, key=lambda pair: (-pair[0], pair[1].id))
