"""Whether an entry really answers a query, on one scale for every query and every size of workspace.

A ranking always has a winner. This tells how surprising it is that an entry has the words that it has.
"""

import itertools
import math
from functools import cache
from typing import NamedTuple

from squadmem.search import lexicon, words
from squadmem.search.rank import PASSAGE_WORDS, best_passage
from squadmem.search.terms import RELATED, Term, Terms

WORTH_OFFERING = 5.6
_OUTSIDE_THE_TITLE, _SIDE_BY_SIDE = 0.5, 0.3
_MOST_SURPRISE = 6.0  # So that one word alone is hardly ever enough.
# A small workspace says little about a word, so the language at large counts as this many more entries.
_IMAGINED_ENTRIES, _WORDS_IN_EACH = 500, 100
_COMMON = 3e-4  # Of all words spoken. Such a word tells nothing.
_IN_SHOP_TALK = 3e-3
# What anyone says about any code, or in asking about the past.
_SHOP_TALK = """add branch build change check choose code commit create decide decision diff error fail file
    fix function happen implement issue problem pull push refactor remove request run support test trouble
    update use work write
    acontecer adicionar algum alterar arquivo atualizar codigo corrigir criar decidir decisao erro escolher
    escrever falhar fizemos funcao funcionar houve implementar mudar problema remover rodar temos teste teve
    tivemos usar"""


class Verdict(NamedTuple):
    strength: float  # At WORTH_OFFERING, it would be offered unasked.
    share: float  # Of the query's words, by their surprise, that are anywhere in the entry.
    has_what_tells: bool  # Every telling word.


@cache
def _shop_talk() -> set[str]:
    return {stem for word in _SHOP_TALK.split() for stem in words.stems(word)}


def _frequency(word: str) -> float:
    return lexicon.frequency(word) if _shop_talk().isdisjoint(words.stems(word)) else _IN_SHOP_TALK


def _surprise(term: Term, frequency: float, entries: int) -> float:
    imagined = _IMAGINED_ENTRIES * (1 - math.exp(-_WORDS_IN_EACH * frequency))
    holding = min(term.entries, entries) if term.found else 0
    return min(_MOST_SURPRISE, -math.log((holding + imagined + 0.5) / (entries + _IMAGINED_ENTRIES + 1)))


class Judge:
    def __init__(self, found: Terms, entries: int) -> None:
        self.terms = [term for term in (*found.terms, *found.absent) if term.needed]
        frequencies = [_frequency(term.word) for term in self.terms]
        self.surprise = [_surprise(*pair, entries) for pair in zip(self.terms, frequencies, strict=True)]
        uncommon = {n for n, frequency in enumerate(frequencies) if frequency < _COMMON}
        self.telling = uncommon or set(range(len(self.terms)))
        self.forms = {
            form: n
            for n, term in enumerate(self.terms)
            for form, weight in term.forms.items()
            if term.found and weight > RELATED
        }
        self.pairs = self._side_by_side(found.sequence)
        # A query with words that are nowhere is probably about something else.
        self.known = sum(worth for worth, term in zip(self.surprise, self.terms, strict=True) if term.found)

    def _side_by_side(self, tokens: str) -> set[frozenset[int]]:
        terms = (self.forms.get(word, -1) for word in tokens.split() if word not in words.STOP)
        return {
            frozenset(pair) for pair in itertools.pairwise(terms) if min(pair) >= 0 and pair[0] != pair[1]
        }

    def words_in(self, tokens: str) -> list[str]:
        """The query's words that a text has, the most telling first."""
        held = {self.forms[word] for word in tokens.split() if word in self.forms}
        return [self.terms[n].word for n in sorted(held, key=lambda n: (-self.surprise[n], n))]

    def worth_of(self, word: str) -> float:
        return self.surprise[self.forms[word]] if word in self.forms else 0.0

    def nowhere(self) -> list[str]:
        """The telling words that no entry has, the most telling first."""
        missing = [n for n in sorted(self.telling) if not self.terms[n].found]
        return [self.terms[n].word for n in sorted(missing, key=lambda n: -self.surprise[n])]

    def of(self, title_tokens: str, body_tokens: str) -> Verdict:
        forms, surprise = self.forms, self.surprise
        if not self.terms:  # Only filters were asked for, and it passed them.
            return Verdict(0.0, 1.0, True)
        in_title = {forms[word] for word in title_tokens.split() if word in forms}
        in_body = [(at, forms[word], 1.0) for at, word in enumerate(body_tokens.split()) if word in forms]
        further = [0.0 if n in in_title else worth for n, worth in enumerate(surprise)]
        passage, _ = best_passage(in_body, PASSAGE_WORDS, further)
        title, whole = sum(surprise[n] for n in in_title), sum(surprise)
        held = in_title.union(n for _, n, _ in in_body)
        pairs = self.pairs & self._side_by_side(f"{title_tokens} | {body_tokens}") if len(held) > 1 else ()
        together = sum(min(surprise[n] for n in pair) for pair in pairs)
        evidence = title + _OUTSIDE_THE_TITLE * passage + _SIDE_BY_SIDE * together
        return Verdict(
            strength=evidence * math.sqrt((title + passage) * self.known) / whole,
            share=sum(surprise[n] for n in held) / whole,
            has_what_tells=self.telling <= held,
        )
