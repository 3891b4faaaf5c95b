"""A query's words as terms: each with the indexed forms that count as that word.

The index holds words as written, so stems, typos and prefixes are all settled here, in its vocabulary.
"""

import itertools
import re
import sqlite3
import unicodedata
from typing import NamedTuple, cast

from squadmem.search import lexicon, words
from squadmem.search.query import Query

_MOST_TERMS = 32
_MOST_FORMS = 16
_MOST_LITERALS = 8
_MOST_GUESSES = 3
_COMPLETED = 0.7
RELATED = 0.5
_SHORTEST_ROOT = 5


class Term(NamedTuple):
    forms: dict[str, float]  # Each indexed word, and how much it counts.
    entries: int  # About how many entries hold one of them.
    needed: bool  # Whether an entry must hold it to count as having all the words.
    word: str  # As typed, or as corrected.
    found: bool  # Whether some entry has that word itself, and not only a guess at it or a relative.


class Terms(NamedTuple):
    terms: list[Term]  # The rarest first.
    absent: list[Term]  # Those with no form at all.
    corrections: dict[str, str]
    literals: list[str]  # Names such as ACM-487, whose exact form ranks first.
    sequence: str  # The words as typed, in order.
    keywords: bool  # A few words, all of them meant, rather than a whole question.


class _Word(NamedTuple):
    text: str
    chunk: str  # The run of characters that it was typed in.
    humped: bool  # That chunk has camelCase.
    last: bool


_Forms = dict[str, tuple[float, int]]  # Each indexed word: how much it counts, and how many entries hold it.


class Vocabulary:
    def __init__(self, db: sqlite3.Connection, memo: dict[str, object]) -> None:
        self.db = db
        self.memo = memo

    def inflections(self, word: str, english_only: bool) -> dict[str, int]:
        english, portuguese = words.stems(word)
        query = "SELECT word, entries, english FROM words WHERE english = ? OR portuguese = ?"
        rows = self.db.execute(query, (english, portuguese)).fetchall()
        counts = {form: entries for form, entries, stem in rows if stem == english}
        is_english = len(word) < 4 or (english_only and counts)
        if not is_english:
            counts = {form: entries for form, entries, _ in rows}
        commonest = sorted(counts, key=lambda form: (form != word, -counts[form]))
        return {form: counts[form] for form in commonest[:_MOST_FORMS]}

    def relatives(self, word: str) -> dict[str, int]:
        """Words on the same root that stemming keeps apart, such as mentor and mentorship."""
        stem, _ = words.stems(word)
        if len(stem) < _SHORTEST_ROOT:
            return {}
        roots = [stem[:length] for length in range(_SHORTEST_ROOT, len(stem))]
        query = f"""SELECT word, entries FROM words WHERE english BETWEEN ?1 AND ?1 || 'zz'
                    OR english IN ({", ".join("?" * len(roots))})
                    ORDER BY entries DESC LIMIT {_MOST_FORMS // 2}"""
        return {
            other: entries
            for other, entries in self.db.execute(query, (stem, *roots))
            if other not in words.STOP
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

        most_slips = 1 if len(word) < 8 else 2
        close = process.extract(word, self._words(), scorer=OSA.distance, score_cutoff=most_slips, limit=12)
        fewest = min((slips for _, slips, _ in close), default=0)
        best = [other for other, slips, _ in close if slips == fewest]
        return sorted(best, key=lambda other: (-_likeness(word, other), -self._entries(other)))

    def _words(self) -> list[str]:
        if "words" not in self.memo:
            query = "SELECT group_concat(word, ' ') FROM words WHERE word >= 'a'"
            (joined,) = self.db.execute(query).fetchone()
            self.memo["words"] = (joined or "").split()
        return cast(list[str], self.memo["words"])

    def _entries(self, word: str) -> int:
        (entries,) = self.db.execute("SELECT entries FROM words WHERE word = ?", (word,)).fetchone()
        return int(entries)


def _likeness(typo: str, word: str) -> int:
    """Swapped, doubled and dropped letters are likelier slips than a letter from nowhere."""
    no_stray_letter = set(typo) <= set(word)
    same_start = typo[0] == word[0]
    return sum((no_stray_letter, same_start))


def _literal(chunk: str) -> str | None:
    """The chunk without the sentence's punctuation, if it is a name rather than a plain word."""
    text = chunk.strip("?!,;:.\"'`“”‘’*").removesuffix("'s").removesuffix("’s")
    if text.startswith(("(", "[")) or "(" not in text:  # The brackets of `run()` are part of the name.
        text = text.strip("()[]")
    whole, parts = words.split(text)
    named = parts or len(whole) > 1 or not unicodedata.normalize("NFC", text).isalnum()
    return text if whole and named and "'" not in text and "’" not in text else None


def _literals(chunks: list[str]) -> list[str]:
    """A short flag means nothing by itself, so it is sought after the word that it follows."""
    pairs = itertools.pairwise(["", *chunks])
    named = (
        f"{before} {chunk}".strip() if re.match(r"-[^\W\d]", chunk) else chunk for before, chunk in pairs
    )
    return list(filter(None, map(_literal, named)))


def _hyphenated(chunk: str, vocabulary: Vocabulary) -> str:
    """ACM487 means ACM-487, unless it is a word here as it stands."""
    match = re.fullmatch(r"([A-Z]{2,})(\d+)", chunk)
    if not match or vocabulary.inflections(chunk.lower(), True) or vocabulary.completions(chunk.lower()):
        return chunk
    return f"{match[1]}-{match[2]}"


def terms_of(query: Query, vocabulary: Vocabulary) -> Terms:
    chunks = [_hyphenated(chunk, vocabulary) for chunk in query.chunks]
    typed, parts = _split(chunks)
    english_only = _is_mostly_english(typed)
    is_question = len(chunks) > 3 and sum(word.text in words.STOP for word in typed) > 1
    terms, corrections = _word_terms(typed, query, vocabulary, english_only, is_question)
    for part in parts:
        if part not in terms and part not in words.STOP and len(part) > 1:
            forms = _weighted(vocabulary.inflections(part, english_only), _COMPLETED)
            terms[part] = _term(forms, part, needed=False, found=bool(forms))
    found = sorted((term for term in terms.values() if term.forms), key=lambda term: term.entries)
    return Terms(
        terms=found[:_MOST_TERMS],
        absent=[term for term in terms.values() if not term.forms],
        corrections=corrections,
        literals=_literals(chunks)[:_MOST_LITERALS],
        sequence=" ".join(word.text for word in typed),
        keywords=not is_question,
    )


def _split(chunks: list[str]) -> tuple[list[_Word], list[str]]:
    """The words in order, and the parts of those in camelCase."""
    typed: list[_Word] = []
    all_parts = []
    for chunk in chunks:
        whole, parts = words.split(chunk)
        typed += [_Word(text, chunk, humped=bool(parts), last=False) for text in whole]
        all_parts += parts
    if typed:
        typed[-1] = typed[-1]._replace(last=True)
    return typed, all_parts


def _is_mostly_english(typed: list[_Word]) -> bool:
    english = sum(word.text in words.ENGLISH_STOP for word in typed)
    portuguese = sum(word.text in words.PORTUGUESE_STOP for word in typed)
    return english > portuguese


def _word_terms(
    typed: list[_Word], query: Query, vocabulary: Vocabulary, english_only: bool, is_question: bool
) -> tuple[dict[str, Term], dict[str, str]]:
    """A term for each word that is meant, and the correction of each that is taken for a typo."""
    terms: dict[str, Term] = {}
    corrections = {}
    for word in _without_stop_words(typed, query):
        if word.text in terms:
            continue
        forms = _weighted(vocabulary.inflections(word.text, english_only), 1.0)
        if word.last and query.unfinished and len(word.text) > 1:
            forms = _weighted(vocabulary.completions(word.text), _COMPLETED) | forms
        meant, found = word.text, bool(forms)
        if not forms and _may_be_typo(word, query) and (guesses := _guesses(word, vocabulary)):
            corrections[word.text] = guesses[0]
            if is_question and guesses[0] in words.STOP:
                continue
            forms = _guessed_forms(guesses, vocabulary, english_only)
            if found := _is_surely_a_typo(word.text, guesses[0]):
                meant = guesses[0]
        if is_question and not query.as_written:
            forms = _related_forms(corrections.get(word.text, word.text), vocabulary) | forms
        terms[word.text] = _term(forms, meant, word.text not in query.period_words, found)
    return terms, corrections


def _without_stop_words(typed: list[_Word], query: Query) -> list[_Word]:
    """A query of nothing but stop words means them."""
    if all(word.text in words.STOP for word in typed):
        return typed
    all_capitals = "".join(query.chunks).isupper()

    def is_name(word: _Word) -> bool:
        """Such as "IT" and "OS", where capitals stand out."""
        return len(word.text) > 1 and word.chunk.isupper() and not all_capitals

    return [word for word in typed if word.text not in words.STOP or is_name(word)]


def _may_be_typo(word: _Word, query: Query) -> bool:
    if (
        query.as_written
        or not word.text.isalpha()
        or len(word.text) < 4
        or word.humped
        or lexicon.frequency(word.text)
    ):
        return False
    return not any(word.text in words.tokens(phrase).split() for phrase in query.phrases)


def _is_surely_a_typo(typed: str, guess: str) -> bool:
    """A short word with a letter that its guess lacks is as often a name."""
    return len(set(typed) - set(guess)) <= (1 if len(typed) >= 7 else 0)


def _guesses(word: _Word, vocabulary: Vocabulary) -> list[str]:
    """What a word that the index lacks may stand for, the likeliest first."""
    guesses = vocabulary.nearest(word.text)
    if not guesses and word.last:
        guesses = list(vocabulary.completions(word.text))
    return guesses[:_MOST_GUESSES]


def _guessed_forms(guesses: list[str], vocabulary: Vocabulary, english_only: bool) -> _Forms:
    likeliest, *others = guesses
    forms: _Forms = {}
    for guess in reversed(others):
        forms |= _weighted(vocabulary.inflections(guess, english_only), _COMPLETED)
    return forms | _weighted(vocabulary.inflections(likeliest, english_only), 1.0)


def _related_forms(word: str, vocabulary: Vocabulary) -> _Forms:
    return {form: (RELATED, entries // 2) for form, entries in vocabulary.relatives(word).items()}


def _weighted(counts: dict[str, int], weight: float) -> _Forms:
    return {form: (weight, entries) for form, entries in counts.items()}


def _term(forms: _Forms, word: str, needed: bool, found: bool) -> Term:
    counts = [entries for _, entries in forms.values()]
    # Forms of one word tend to share entries, so the lesser ones count for half.
    holding = (max(counts, default=0) + sum(counts)) // 2
    return Term({form: weight for form, (weight, _) in forms.items()}, holding, needed, word, found)
