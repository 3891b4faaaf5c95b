"""How well one entry answers a query: BM25, its best passage, words side by side, and its date."""

import datetime as dt
import itertools
import math
import re

from squadmem.model import Marks
from squadmem.search import words
from squadmem.search.query import Period
from squadmem.search.terms import Term, Terms
from squadmem.text import fold

_K1 = 2.0
_B = 0.4
_TITLE = 3.0
PASSAGE_WORDS = 60
_PASSAGE = 1.25
_NEAR_WORDS = 4
_NEAR = 0.5
_DATED = 0.5
_IN_ORDER = 1.3
# Flattened, so that one rare word does not outweigh several that match together.
_RARITY_POWER = 0.6
_SNIPPET = 200

# A matching word's position, term and weight. A plain tuple, since a query makes thousands.
_Hit = tuple[int, int, float]


class Scorer:
    def __init__(self, found: Terms, entries: int, length: int) -> None:
        self.sequence = f" {found.sequence} " if " " in found.sequence else None
        self.average = max(1.0, length / max(1, entries))
        self.rarity = [_rarity(min(term.entries, entries), entries) for term in found.terms]
        self.forms = _term_of_each_form(found.terms)
        self.needed = {term for term, _ in self.forms.values() if found.terms[term].needed}
        self.literals = [_standing_alone(text) for text in map(fold, found.literals) if text]

    def score(self, title_tokens: str, body_tokens: str) -> tuple[float, bool]:
        """The relevance, and whether the entry has all the words."""
        forms = self.forms
        title = title_tokens.split()
        text = title + body_tokens.split()
        hits = [(at, *forms[word]) for at, word in enumerate(text) if word in forms]
        counts = _counts(hits, len(title))
        passage, _ = best_passage(hits, PASSAGE_WORDS, self.rarity)
        score = self._bm25(counts, len(text)) + _NEAR * self._nearness(hits) + _PASSAGE * passage
        if self.sequence and self.sequence in f" {title_tokens} | {body_tokens} ":
            score *= _IN_ORDER
        return score, self.needed <= counts.keys()

    def _bm25(self, counts: dict[int, float], length: int) -> float:
        norm = _K1 * (1 - _B + _B * length / self.average)
        return sum(self.rarity[term] * count * (_K1 + 1) / (count + norm) for term, count in counts.items())

    def _nearness(self, hits: list[_Hit]) -> float:
        """Each pair of terms that stand side by side is worth the commoner of the two."""
        pairs = {
            (min(term, next_term), max(term, next_term))
            for (at, term, _), (next_at, next_term, _) in itertools.pairwise(hits)
            if term != next_term and next_at - at <= _NEAR_WORDS
        }
        return sum(min(self.rarity[one], self.rarity[other]) for one, other in pairs)

    def exact(self, title: str, body: str) -> int:
        """How many of the query's names stand in the entry just as they were typed."""
        text = fold(f"{title}\n{body}") if self.literals else ""
        return sum(bool(literal.search(text)) for literal in self.literals)

    def _hits(self, text: str) -> list[tuple[int, int, int]]:
        """The start, end and term of each matching word."""
        found = []
        for chunk in re.finditer(r"\S+", text):
            if self.forms.keys().isdisjoint(words.tokens(chunk[0]).split()):
                continue
            for match in words.pattern_for(chunk[0]).finditer(text, *chunk.span()):
                term = self._term_of(match[0])
                if term is not None:
                    found.append((*match.span(), term))
        return found

    def _term_of(self, written: str) -> int | None:
        for word in words.tokens(written).split():
            if word in self.forms:
                term, _ = self.forms[word]
                return term
        return None

    def marks(self, text: str) -> Marks:
        return tuple((start, end) for start, end, _ in self._hits(text))

    def snippet(self, body: str) -> str:
        """One line of the body, from just before its best passage."""
        if body.startswith("# "):  # The title is shown already.
            _, _, body = body.partition("\n")
        text = " ".join(re.sub(r"(?m)^#+ |\*\*", "", body).split())
        hits = [(start, term, 1.0) for start, _, term in self._hits(text)]
        _, at = best_passage(hits, _SNIPPET // 2, self.rarity)
        start = _snippet_start(text, at)
        end = start + _SNIPPET
        if end < len(text):
            end = max(text.rfind(" ", start, end), end - 30)
        opening = "…" if start else ""
        closing = "…" if end < len(text) else ""
        return opening + text[start:end] + closing


def best_passage(hits: list[_Hit], width: int, worth_of: list[float]) -> tuple[float, int]:
    """The worth of the window that holds the most telling terms, and where its first hit is."""
    if not hits:
        return 0.0, 0
    inside = [0] * len(worth_of)
    best = worth = 0.0
    start = 0
    trailing = iter(hits)
    first_at, first_term, _ = next(trailing)
    for at, term, _ in hits:
        if not inside[term]:
            worth += worth_of[term]
        inside[term] += 1
        while first_at <= at - width:
            inside[first_term] -= 1
            if not inside[first_term]:
                worth -= worth_of[first_term]
            first_at, first_term, _ = next(trailing)
        if worth > best + 1e-9:
            best = worth
            start = first_at
    return best, start


def _rarity(holding: int, entries: int) -> float:
    return math.pow(math.log(1 + (entries - holding + 0.5) / (holding + 0.5)), _RARITY_POWER)


def _term_of_each_form(terms: list[Term]) -> dict[str, tuple[int, float]]:
    """The term in which each form counts most, and its weight there."""
    forms: dict[str, tuple[int, float]] = {}
    for n, term in enumerate(terms):
        for form, weight in term.forms.items():
            _, heaviest = forms.get(form, (0, 0.0))
            if weight > heaviest:
                forms[form] = n, weight
    return forms


def _standing_alone(literal: str) -> re.Pattern[str]:
    """So that acm-48 is not found in acm-487."""
    pattern = re.escape(literal)
    if literal[0].isalnum():
        pattern = "(?<![a-z0-9])" + pattern
    if literal[-1].isalnum():
        pattern += "(?![a-z0-9])"
    return re.compile(pattern)


def _counts(hits: list[_Hit], title_length: int) -> dict[int, float]:
    """How often each term occurs, weighted by its form and by being in the title."""
    counts: dict[int, float] = {}
    for at, term, weight in hits:
        if at < title_length:
            weight *= _TITLE
        counts[term] = counts.get(term, 0.0) + weight
    return counts


def _snippet_start(text: str, at: int) -> int:
    """A few words before `at`."""
    if at < 40:
        return 0
    space = text.find(" ", at - 30, at)
    return space + 1 if space >= 0 else at - 10


def timeliness(date: dt.date | None, period: Period | None) -> float:
    """Favours the period named, and a little the days after it, when things get written down."""
    if not date or not period:
        return 1.0
    first = dt.date(max(1, period.year or date.year), period.month, 1).toordinal()
    if period.day:
        first = last = first + period.day - 1
    else:
        last = first + 30
    late = date.toordinal() - last
    early = first - date.toordinal()
    return 1 + _DATED * math.exp2(-max(late, 2 * early, 0) / 7)
