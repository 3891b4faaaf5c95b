"""A query's words as terms: each with the indexed forms that count as that word.

The index holds words as written, so stems, typos and prefixes are all settled here, in its vocabulary.
"""

import re
import sqlite3
import unicodedata
from typing import NamedTuple, cast

from squadmem.search import words
from squadmem.search.query import Query

_STOP = words.ENGLISH_STOP | words.PORTUGUESE_STOP
_MOST_TERMS = 32
_MOST_FORMS = 16
_COMPLETED, _RELATED = 0.7, 0.5
_SHORTEST_ROOT = 5


class Term(NamedTuple):
    forms: dict[str, float]  # Each indexed word, and how much it counts.
    entries: int  # About how many entries hold one of them.
    needed: bool  # Whether an entry must hold it to count as having all the words.


class Terms(NamedTuple):
    terms: list[Term]  # The rarest first.
    corrections: dict[str, str]
    literals: list[str]  # Names such as ACM-487, whose exact form ranks first.
    sequence: str  # The words as typed, in order.
    keywords: bool  # A few words, all of them meant, rather than a whole question.


class Vocabulary:
    def __init__(self, db: sqlite3.Connection, memo: dict[str, object]) -> None:
        self.db, self.memo = db, memo

    def inflections(self, word: str, english_only: bool) -> dict[str, int]:
        english, portuguese = words.stems(word)
        query = "SELECT word, entries, english FROM words WHERE english = ? OR portuguese = ?"
        rows = sorted(
            self.db.execute(query, (english, portuguese)), key=lambda row: (row[0] != word, -row[1])
        )
        same = [row for row in rows if row[2] == english]
        rows = same if len(word) < 4 or (english_only and same) else rows
        return {row[0]: row[1] for row in rows[:_MOST_FORMS]}

    def relatives(self, word: str) -> dict[str, int]:
        """Words on the same root that stemming keeps apart, such as mentor and mentorship."""
        stem = words.stems(word)[0]
        if len(stem) < _SHORTEST_ROOT:
            return {}
        roots = [stem[:length] for length in range(_SHORTEST_ROOT, len(stem))]
        query = f"""SELECT word, entries FROM words WHERE english BETWEEN ?1 AND ?1 || 'zz'
                    OR english IN ({", ".join("?" * len(roots))})
                    ORDER BY entries DESC LIMIT {_MOST_FORMS // 2}"""
        return {
            other: entries for other, entries in self.db.execute(query, (stem, *roots)) if other not in _STOP
        }

    def completions(self, start: str) -> dict[str, int]:
        query = (
            "SELECT word, entries FROM words WHERE word > ?1 AND word < ?1 || char(1114111) "
            "ORDER BY entries DESC LIMIT ?2"
        )
        return dict(self.db.execute(query, (start, _MOST_FORMS // 2)))

    def nearest(self, word: str) -> list[str]:
        """The indexed words that are the fewest slips away, the likeliest first."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        if "words" not in self.memo:
            joined = self.db.execute(
                "SELECT group_concat(word, ' ') FROM words WHERE word >= 'a'"
            ).fetchone()[0]
            self.memo["words"] = (joined or "").split()
        known = cast(list[str], self.memo["words"])
        close = process.extract(
            word, known, scorer=OSA.distance, score_cutoff=1 if len(word) < 8 else 2, limit=12
        )
        best = [match[0] for match in close if match[1] == close[0][1]]
        query = "SELECT entries FROM words WHERE word = ?"
        return sorted(
            best, key=lambda other: (-_likeness(word, other), -self.db.execute(query, (other,)).fetchone()[0])
        )


def _likeness(typo: str, word: str) -> int:
    """Swapped, doubled and dropped letters are likelier slips than a letter from nowhere."""
    return (set(typo) <= set(word)) + (typo[0] == word[0])


def _literal(chunk: str) -> str | None:
    """The chunk without the sentence's punctuation, if it is a name rather than a plain word."""
    text = chunk.strip("?!,;:.\"'`“”‘’*").removesuffix("'s").removesuffix("’s")
    text = text.strip("()[]") if text.startswith(("(", "[")) or "(" not in text else text
    whole, parts = words.split(text)
    named = parts or len(whole) > 1 or not unicodedata.normalize("NFC", text).isalnum()
    return text if whole and named and "'" not in text and "’" not in text else None


def _hyphenated(chunk: str, vocabulary: Vocabulary) -> str:
    """ACM487 means ACM-487, unless it is a word here as it stands."""
    match = re.fullmatch(r"([A-Z]{2,})(\d+)", chunk)
    if not match or vocabulary.inflections(chunk.lower(), True) or vocabulary.completions(chunk.lower()):
        return chunk
    return f"{match[1]}-{match[2]}"


def terms_of(query: Query, vocabulary: Vocabulary) -> Terms:
    chunks = [_hyphenated(chunk, vocabulary) for chunk in query.chunks]
    pieces = [(chunk, *words.split(chunk)) for chunk in chunks]
    typed = [(word, chunk, bool(parts)) for chunk, whole, parts in pieces for word in whole]
    english_only = (
        sum((word in words.ENGLISH_STOP) - (word in words.PORTUGUESE_STOP) for word, _, _ in typed) > 0
    )
    stops = sum(word in _STOP for word, _, _ in typed)
    keywords = not (stops > 1 and len(pieces) > 3)
    quoted = {word for phrase in query.phrases for word in words.tokens(phrase).split()}
    terms: dict[str, Term] = {}
    corrections = {}
    for number, (word, chunk, humped) in enumerate(typed, 1):
        # "IT" and "OS" in capitals are names, not stop words.
        shouted = len(word) > 1 and chunk.isupper() and not "".join(query.chunks).isupper()
        if word in terms or (word in _STOP and stops < len(typed) and not shouted):
            continue
        counts = vocabulary.inflections(word, english_only)
        forms = dict.fromkeys(counts, 1.0)
        if number == len(typed) and query.unfinished and len(word) > 1:
            completed = vocabulary.completions(word)
            forms, counts = dict.fromkeys(completed, _COMPLETED) | forms, completed | counts
        if not forms and word.isalpha() and len(word) > 3 and not humped and word not in quoted:
            guesses = (
                vocabulary.nearest(word)[:3]
                or list(vocabulary.completions(word) if number == len(typed) else ())[:3]
            )
            if guesses:
                corrections[word] = guesses[0]
                if guesses[0] in _STOP and not keywords:
                    continue
            for guess in reversed(guesses):
                inflected = vocabulary.inflections(guess, english_only)
                counts |= inflected
                forms |= dict.fromkeys(inflected, 1.0 if guess == guesses[0] else _COMPLETED)
        if not keywords:
            related = vocabulary.relatives(corrections.get(word, word))
            forms = dict.fromkeys(related, _RELATED) | forms
            counts = {other: entries // 2 for other, entries in related.items()} | counts
        terms[word] = Term(forms, _holding(counts), word not in query.period_words)
    for part in (part for _, _, parts in pieces for part in parts if part not in _STOP and len(part) > 1):
        counts = vocabulary.inflections(part, english_only)
        terms.setdefault(part, Term(dict.fromkeys(counts, _COMPLETED), _holding(counts), False))
    found = sorted((term for term in terms.values() if term.forms), key=lambda term: term.entries)
    return Terms(
        found[:_MOST_TERMS],
        corrections,
        list(filter(None, map(_literal, chunks)))[:8],
        " ".join(word for word, _, _ in typed),
        keywords,
    )


def _holding(counts: dict[str, int]) -> int:
    """Forms of one word tend to share entries, so the lesser ones count for half."""
    return (max(counts.values(), default=0) + sum(counts.values())) // 2
