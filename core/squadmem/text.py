"""Small operations on users' text: folding, slugs, clipping, and making it safe to print."""

import datetime as dt
import re
import unicodedata
import zlib
from collections.abc import Iterable

_ACCENTS = re.compile("[\u0300-\u036f]+")
_WORD = re.compile(r"[^\W_]+")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,32}m")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def fold(text: str) -> str:
    """Drop case and accents, so that text compares as people expect."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold())


def slug(text: str, limit: int = 80) -> str:
    return "-".join(_WORD.findall(fold(text[: limit * 4])))[:limit].strip("-")


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut between words where there are any."""
    text = one_line(text[: limit * 8])
    if len(text) <= limit:
        return text
    return (text[:limit].rpartition(" ")[0] or text[: limit - 1]) + "…"


def dated(date: dt.date | None, title: str) -> str:
    """An entry's heading, from whichever of the two it has."""
    return " — ".join(str(part) for part in (date, title) if part)


def printable(text: str) -> str:
    """Text that cannot act on a terminal: colour codes go, other control characters show as �."""
    return _CONTROL.sub("�", _COLOUR.sub("", text))


def newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def typed(text: str) -> str:
    """Text from a form or an agent, as it is stored."""
    return printable(newlines(text)).strip()


def lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also cut at form feeds and U+2028."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def checksum(text: str) -> str:
    """Tells whether someone edited the words of a text that squadmem wrote."""
    return f"c{zlib.crc32(unicodedata.normalize('NFC', one_line(text)).encode()):08x}"


def stretches(text: str, marks: Iterable[tuple[int, int]]) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it is one of the marked spans."""
    edges = [0, *(edge for mark in marks for edge in mark), len(text)]
    return [(text[edges[n] : edges[n + 1]], n % 2 == 1) for n in range(len(edges) - 1)]


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def quoted(word: str) -> str:
    """A word for a command that is only printed."""
    if re.sub(r"[/_.-]", "", word).isalnum():
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def ago(date: dt.date, today: dt.date) -> str:
    days = (today - date).days
    if days < 0:
        return f"on {date}"
    if days == 0:
        return "today"
    if days == 1:
        return "yesterday"
    return f"{days} days ago"
