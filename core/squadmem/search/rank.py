"""How well one entry answers a query: BM25, its best passage, words side by side, and its date."""

import datetime as dt
import itertools
import math
import re

from squadmem.search import words
from squadmem.search.query import Period
from squadmem.search.terms import Terms
from squadmem.text import fold

_K1, _B, _TITLE = 2.0, 0.4, 3.0
_PASSAGE_WORDS, _PASSAGE = 60, 1.25
_NEAR_WORDS, _NEAR = 4, 0.5
_DATED, _IN_ORDER = 0.5, 1.3
# Flattened, so that one rare word does not outweigh several that match together.
_RARITY_POWER = 0.6
_SNIPPET = 200

Marks = tuple[tuple[int, int], ...]


class Scorer:
    def __init__(self, found: Terms, entries: int, length: int) -> None:
        self.sequence = f" {found.sequence} " if " " in found.sequence else None
        self.average = max(1.0, length / max(1, entries))
        holding = [min(term.entries, entries) for term in found.terms]
        self.rarity = [
            math.log(1 + (entries - count + 0.5) / (count + 0.5)) ** _RARITY_POWER for count in holding
        ]
        self.needed = {n for n, term in enumerate(found.terms) if term.needed}
        self.forms: dict[str, tuple[int, float]] = {}
        for n, term in enumerate(found.terms):
            for form, weight in term.forms.items():
                if weight > self.forms.get(form, (0, 0.0))[1]:
                    self.forms[form] = n, weight
        self.needed &= {n for n, _ in self.forms.values()}
        self.literals = [
            re.compile(
                ("(?<![a-z0-9])" if text[0].isalnum() else "")
                + re.escape(text)
                + ("(?![a-z0-9])" if text[-1].isalnum() else "")
            )
            for text in map(fold, found.literals)
            if text
        ]

    def score(self, title_tokens: str, body_tokens: str) -> tuple[float, bool]:
        """The relevance, and whether the entry has all the words."""
        forms, title = self.forms, title_tokens.split()
        text = title + body_tokens.split()
        hits = [(at, *forms[word]) for at, word in enumerate(text) if word in forms]
        counts: dict[int, float] = {}
        for at, term, weight in hits:
            counts[term] = counts.get(term, 0.0) + weight * (_TITLE if at < len(title) else 1.0)
        norm = _K1 * (1 - _B + _B * len(text) / self.average)
        score = sum(self.rarity[term] * count * (_K1 + 1) / (count + norm) for term, count in counts.items())
        pairs = {
            (min(a[1], b[1]), max(a[1], b[1]))
            for a, b in itertools.pairwise(hits)
            if a[1] != b[1] and b[0] - a[0] <= _NEAR_WORDS
        }
        score += _NEAR * sum(min(self.rarity[a], self.rarity[b]) for a, b in pairs)
        score += _PASSAGE * self._passage(hits, _PASSAGE_WORDS)[0]
        in_order = self.sequence and self.sequence in f" {title_tokens} | {body_tokens} "
        return score * (_IN_ORDER if in_order else 1.0), self.needed <= counts.keys()

    def _passage(self, hits: list[tuple[int, int, float]], width: int) -> tuple[float, int]:
        """The worth of the window that holds the most telling words, and where its first hit is."""
        inside = [0] * len(self.rarity)
        best, start, worth, first = 0.0, 0, 0.0, 0
        for at, term, _ in hits:
            worth += 0.0 if inside[term] else self.rarity[term]
            inside[term] += 1
            while hits[first][0] <= at - width:
                left = hits[first][1]
                inside[left] -= 1
                worth -= 0.0 if inside[left] else self.rarity[left]
                first += 1
            if worth > best + 1e-9:
                best, start = worth, hits[first][0]
        return best, start

    def exact(self, title: str, body: str) -> int:
        """How many of the query's names stand in the entry just as they were typed."""
        text = fold(f"{title}\n{body}") if self.literals else ""
        return sum(bool(literal.search(text)) for literal in self.literals)

    def _hits(self, text: str) -> list[tuple[int, int, int]]:
        """The start, end and term of each matching word."""
        forms, found = self.forms, []
        for chunk in re.finditer(r"\S+", text):
            if not forms.keys().isdisjoint(words.tokens(chunk[0]).split()):
                for match in words.pattern_for(chunk[0]).finditer(text, *chunk.span()):
                    term = next(
                        (forms[word][0] for word in words.tokens(match[0]).split() if word in forms), None
                    )
                    if term is not None:
                        found.append((*match.span(), term))
        return found

    def marks(self, text: str) -> Marks:
        return tuple((start, end) for start, end, _ in self._hits(text))

    def snippet(self, body: str) -> str:
        """One line of the body, from just before its best passage."""
        body = body.partition("\n")[2] if body.startswith("# ") else body  # The title is shown already.
        text = " ".join(re.sub(r"(?m)^#+ |\*\*", "", body).split())
        at = self._passage([(start, term, 1.0) for start, _, term in self._hits(text)], _SNIPPET // 2)[1]
        start = 0 if at < 40 else text.find(" ", at - 30, at) + 1 or at - 10
        end = start + _SNIPPET
        if end < len(text):
            end = max(text.rfind(" ", start, end), end - 30)
        return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def timeliness(date: dt.date | None, period: Period | None) -> float:
    """Favours the period named, and a little the days after it, when things get written down."""
    if not date or not period:
        return 1.0
    first = dt.date(max(1, period.year or date.year), period.month, 1).toordinal()
    start, days = (first + period.day - 1, 1) if period.day else (first, 31)
    late, early = date.toordinal() - (start + days - 1), start - date.toordinal()
    return 1 + _DATED * math.exp2(-max(late, 2 * early, 0) / 7)
