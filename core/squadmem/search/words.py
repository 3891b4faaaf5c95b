"""Text to searchable words, and words to their stems."""

import re
import unicodedata
from functools import cache
from typing import Any

from squadmem.text import fold, printable

# Scripts that are written without spaces are indexed one character at a time.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_SPACED_WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*(?:(?:\+\+|#)(?!\w))?")
_CAMEL = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PARTS = re.compile(" \x01([^\x02]*)\x02")
_LONGEST = 64

ENGLISH_STOP = frozenset(
    """a about after again all also am an and any are as at be because been before being between
    both but by can could d did didn do does doesn doing don during each for from had has have
    having he her here hers him his how i if in into is isn it its just ll m me might more most my
    no nor not of on once only or other our over own re s same shall she should so some such t than
    that the their them then there these they this those through to too under until us ve very was
    wasn we were what when where which while who whom whose why will with would you your according
    done ever kind kinds likely many mention mentioned much often""".split()
)
PORTUGUESE_STOP = frozenset(
    """a ao aos aquela aquele as ate com como da das de dela dele depois do dos e ela elas ele eles
    em entre era essa esse esta estao este eu foi foram ha isso isto ja mais mas me mesmo meu minha
    muito na nao nas nem no nos nossa nosso num numa o onde os ou para pela pelas pelo pelos por
    porque pra qual quais quando quanto que quem se sao sem ser seu sobre sua tambem tem ter um uma
    voce""".split()
)
STOP = ENGLISH_STOP | PORTUGUESE_STOP
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove driven,
    eat ate eaten, feel felt, find found, freeze froze frozen, get got gotten, give gave given, go went gone,
    grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, lose lost,
    make made, meet met, pay paid, run ran, say said, see saw seen, sell sold, send sent, speak spoke spoken,
    spend spent, take took taken, teach taught, tell told, think thought, throw threw thrown, win won,
    write wrote written"""
_BASE_FORM = {form: forms[0] for forms in map(str.split, _IRREGULAR.split(",")) for form in forms}
# Stems are taken from words without accents, so the endings that the stemmer needs get theirs back.
_ENDINGS = (
    ("coes", "ção"), ("cao", "ção"), ("oes", "ão"), ("aes", "ão"), ("ao", "ão"), ("encias", "ência"),
    ("encia", "ência"), ("ancias", "ância"), ("ancia", "ância"), ("aveis", "ável"), ("avel", "ável"),
    ("iveis", "ível"), ("ivel", "ível"), ("ais", "al"), ("eis", "el"), ("ns", "m"),
)  # fmt: skip
_PLAIN_ENDINGS = tuple(end for end, _ in _ENDINGS)


@cache
def _any_word() -> re.Pattern[str]:
    letter = rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])"
    return re.compile(rf"[{_UNSPACED}]|{letter}+(?:(?:\+\+|#)(?!\w))?")


def pattern_for(chunk: str) -> re.Pattern[str]:
    """What a word looks like. The pattern for other scripts is slow to compile, so it waits until needed."""
    if chunk.isascii() or max(filter(str.isalpha, chunk), default="") < "\u0900":
        return _SPACED_WORD
    return _any_word()


def split(chunk: str) -> tuple[list[str], list[str]]:
    """The words of a run of non-space characters, and the parts of those in camelCase."""
    if "\x1b" in chunk:
        chunk = printable(chunk)
    chunk = unicodedata.normalize("NFKC", chunk)
    found = pattern_for(chunk).findall(chunk)
    humps = [parts for word in found if not word.islower() and len(parts := _CAMEL.split(word)) > 1]
    whole = [folded for word in found if (folded := fold(word)[:_LONGEST])]
    return whole, [fold(part)[:_LONGEST] for parts in humps for part in parts]


def _analyse(chunk: str) -> str:
    """The chunk's words, then any camelCase parts between the marks that `_PARTS` finds."""
    bare = chunk.rstrip(".,;:!?")
    if bare.isalpha() and bare[1:].islower() and (bare.isascii() or max(bare) <= "ÿ"):  # One plain word.
        if chunk.isascii() and chunk == bare.lower()[:_LONGEST]:
            return chunk  # The cache then holds one string, not two.
        return fold(bare)[:_LONGEST]
    whole, parts = split(chunk)
    if parts:
        return f"{' '.join(whole)} \x01{' '.join(parts)}\x02"
    return " ".join(whole)


class _Chunks(dict[str, str]):
    """Most chunks recur, so each is analysed once, and the rest of tokenising runs at C speed."""

    def __missing__(self, chunk: str) -> str:
        found = _analyse(chunk)
        if len(self) > 300_000:
            self.clear()
        if len(chunk) < 200:
            self[chunk] = found
        return found


chunks = _Chunks()


def tokens(text: str) -> str:
    """The text's words, parted by spaces. camelCase parts go last, so that they break no phrase."""
    joined = " ".join(map(chunks.__getitem__, text.split()))
    if "\x01" in joined:
        pieces = _PARTS.split(joined)
        whole, parts = pieces[::2], pieces[1::2]
        return " ".join(["".join(whole), *parts])
    return joined


@cache
def _stemmer(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(language, 0)


def stems(word: str) -> tuple[str, str]:
    """The English and the Portuguese stem."""
    if not word.isalpha():
        return word, word
    accented = word
    if word.endswith(_PLAIN_ENDINGS):
        accented = next(word[: -len(end)] + new for end, new in _ENDINGS if word.endswith(end))
    english = _stemmer("english").stemWord(_BASE_FORM.get(word, word))
    portuguese = fold(_stemmer("portuguese").stemWord(accented))
    return english, portuguese
