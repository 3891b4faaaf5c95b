"""What a person typed, as words, phrases and filters. No text is a syntax error."""

import datetime as dt
import re
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown.dates import MONTH_NAMES, MONTHS, Dates
from squadmem.model import KINDS
from squadmem.search import words
from squadmem.text import fold, printable

MAX_QUERY = 2000
_PIECE = re.compile(
    r'(?P<minus>-?)(?:(?P<key>kind|squad|since|in):)?(?:"(?P<phrase>[^"]*)"|(?P<chunk>\S+))', re.IGNORECASE
)

_TAKES = {"kind": ", ".join(KINDS), "since": "a date such as 2026-05, or 7d", "in": "only archive"}


class Period(NamedTuple):
    """A day or a month that a question names. The year may be left open."""

    year: int | None
    month: int
    day: int | None


class Query(NamedTuple):
    chunks: tuple[str, ...] = ()  # What to find, as typed.
    phrases: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    dashed: tuple[str, ...] = ()  # Chunks such as -rf and -postgres: a command's flags, or words to exclude.
    kinds: tuple[str, ...] = ()
    squads: tuple[str, ...] = ()
    since: dt.date | None = None
    archive: str = "without"  # Or "with", or "only".
    period: Period | None = None
    period_words: frozenset[str] = frozenset()
    doubts: tuple[str, ...] = ()
    unfinished: bool = False  # The last chunk may be the start of a word.
    as_written: bool = False  # No word is taken for a typo, or for one on the same root.


def kind_named(name: str) -> str | None:
    name = name.lower()
    return next((kind for kind in KINDS if name and (kind.startswith(name) or name == kind + "s")), None)


def since_date(text: str, today: dt.date | None) -> dt.date | None:
    """A day, the first day of a month or a year, or so many days or weeks ago."""
    if today and (span := re.fullmatch(r"([0-9]{1,4})([dw])", text.lower())):
        return today - dt.timedelta(int(span[1]) * (7 if span[2] == "w" else 1))
    padded = text + {4: "-01-01", 6: "-01", 7: "-01"}.get(len(text), "")
    found = Dates().find(padded)
    return found.date if found else None


def parse(
    text: str, typing: bool = False, date_order: str | None = None, today: dt.date | None = None
) -> Query:
    if len(text) > MAX_QUERY:
        raise SquadmemError(f"The query is longer than {MAX_QUERY:,} characters. Keep its main words.")
    text = re.sub("[“”]", '"', printable(text))
    query = Query()
    for piece in _PIECE.finditer(text):
        query = _with_piece(query, piece, today, at_cursor=typing and piece.end() == len(text))
    period, named = _period(" ".join(query.chunks), date_order)
    return query._replace(period=period, period_words=frozenset(words.tokens(named).split()))


def _with_piece(query: Query, piece: re.Match[str], today: dt.date | None, at_cursor: bool) -> Query:
    key = (piece["key"] or "").lower()
    phrase = piece["phrase"]
    value = piece["chunk"] if phrase is None else phrase
    negated = bool(piece["minus"])
    if filtered := _with_filter(query, key, value, negated, today):
        return filtered
    if negated and phrase:
        return query._replace(excluded=(*query.excluded, value))
    if negated and value[:1].isalpha():  # `--force` and `-1` are always things to find.
        query = query._replace(dashed=(*query.dashed, piece[0]))
    if phrase is not None:
        return query._replace(phrases=(*query.phrases, phrase), chunks=(*query.chunks, *phrase.split()))
    if key in _TAKES:
        doubt = f"{key}: takes {_TAKES[key]}, so {piece[0]} counts as words."
        query = query._replace(doubts=(*query.doubts, doubt))
    return query._replace(chunks=(*query.chunks, piece[0]), unfinished=at_cursor)


def _with_filter(query: Query, key: str, value: str, negated: bool, today: dt.date | None) -> Query | None:
    """The query narrowed by `key:value`, or None if that is no filter."""
    if key == "kind" and (kind := kind_named(value)):
        if negated:
            return query._replace(kinds=tuple(other for other in query.kinds or KINDS if other != kind))
        return query._replace(kinds=(*query.kinds, kind))
    if key == "squad" and not negated:
        return query._replace(squads=(*query.squads, value))
    if key == "since" and (date := since_date(value, today)):
        return query._replace(since=date)
    if key == "in" and "archive".startswith(value.lower()):
        return query._replace(archive="only")
    return None


def _period(text: str, order: str | None) -> tuple[Period | None, str]:
    """The period, and the words that name it."""
    if re.search(r"\d{4}", text) and (found := Dates(order=order).find(text)) and found.date:
        return Period(found.date.year, found.date.month, found.date.day), text[found.start : found.end]
    if (match := re.search(r"\b(\d{4})-(0[1-9]|1[0-2])\b", text)) and match[1] > "1900":
        return Period(int(match[1]), int(match[2]), None), match[0]
    return _named_month(text)


def _named_month(text: str) -> tuple[Period | None, str]:
    padded = ["", *re.findall(r"\w+", fold(text).replace(" de ", " ")), "", ""]
    for at, word in enumerate(padded):
        if word not in MONTHS:
            continue
        before, _, after, further = padded[at - 1 : at + 3]
        year = _first_like(r"(19|20)\d\d", after, further)
        day = _first_like(r"([012]?[1-9]|[123]0|31)(st|nd|rd|th|o)?", before, after)
        if year or _is_month_without_year(word, before, day):
            period = Period(
                year=int(year) if year else None,
                month=MONTHS[word],
                day=int(day.rstrip("stndrho")) if day else None,
            )
            return period, f"{word} {year} {day}"
    return None, ""


def _first_like(pattern: str, *near: str) -> str:
    return next((word for word in near if re.fullmatch(pattern, word)), "")


def _is_month_without_year(word: str, before: str, day: str) -> bool:
    """The words "may", "set" and "out" are ordinary ones too, so they need a date around them."""
    if word in ("may", "marco"):
        return bool(day) or before in ("in", "em")
    return word in MONTH_NAMES
