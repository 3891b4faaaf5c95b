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
_PIECE = re.compile(r'(-?)(?:(kind|squad|since|in):)?(?:"([^"]*)"|(\S+))', re.IGNORECASE)

_TAKES = {"kind": ", ".join(KINDS), "since": "a date such as 2026-05", "in": "only archive"}


class Period(NamedTuple):
    """A day or a month that a question names. The year may be left open."""

    year: int | None
    month: int
    day: int | None


class Query(NamedTuple):
    chunks: tuple[str, ...] = ()  # What to find, as typed.
    phrases: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    squads: tuple[str, ...] = ()
    since: dt.date | None = None
    archive: str = "without"  # Or "with", or "only".
    period: Period | None = None
    period_words: frozenset[str] = frozenset()
    doubts: tuple[str, ...] = ()
    unfinished: bool = False  # The last chunk may be the start of a word.


def kind_named(name: str) -> str | None:
    name = name.lower()
    return next((kind for kind in KINDS if name and (kind.startswith(name) or name == kind + "s")), None)


def since_date(text: str) -> dt.date | None:
    """A day, or the first day of a month or a year."""
    padded = text + {4: "-01-01", 6: "-01", 7: "-01"}.get(len(text), "")
    found = Dates().find(padded)
    return found.date if found else None


def parse(text: str, typing: bool = False, date_order: str | None = None) -> Query:
    if len(text) > MAX_QUERY:
        raise SquadmemError(f"The query is longer than {MAX_QUERY:,} characters. Keep its main words.")
    text = re.sub("[“”]", '"', printable(text))
    query = Query()
    for match in _PIECE.finditer(text):
        minus, key, phrase, chunk = match[1], (match[2] or "").lower(), match[3], match[4]
        value, last = chunk if phrase is None else phrase, False
        if key == "kind" and not minus and (kind := kind_named(value)):
            query = query._replace(kinds=(*query.kinds, kind))
        elif key == "kind" and (kind := kind_named(value)):
            query = query._replace(kinds=tuple(other for other in query.kinds or KINDS if other != kind))
        elif key == "squad" and not minus:
            query = query._replace(squads=(*query.squads, value))
        elif key == "since" and (date := since_date(value)):
            query = query._replace(since=date)
        elif key == "in" and "archive".startswith(value.lower()):
            query = query._replace(archive="only")
        elif minus and (phrase or value[:1].isalpha()):  # `--force` and `-1` are things to find.
            query = query._replace(excluded=(*query.excluded, value))
        elif phrase is not None:
            query = query._replace(phrases=(*query.phrases, phrase), chunks=(*query.chunks, *phrase.split()))
        else:
            query, last = query._replace(chunks=(*query.chunks, match[0])), True
            if key in _TAKES:
                query = query._replace(
                    doubts=(*query.doubts, f"{key}: takes {_TAKES[key]}, so {match[0]} counts as words.")
                )
        query = query._replace(unfinished=typing and last and match.end() == len(text))
    period, named = _period(" ".join(query.chunks), date_order)
    return query._replace(period=period, period_words=frozenset(words.tokens(named).split()))


def _period(text: str, order: str | None) -> tuple[Period | None, str]:
    """The period, and the words that name it."""
    if re.search(r"\d{4}", text) and (found := Dates(order=order).find(text)) and found.date:
        return Period(found.date.year, found.date.month, found.date.day), text[found.start : found.end]
    if (match := re.search(r"\b(\d{4})-(0[1-9]|1[0-2])\b", text)) and match[1] > "1900":
        return Period(int(match[1]), int(match[2]), None), match[0]
    found_words = ["", *re.findall(r"\w+", fold(text).replace(" de ", " ")), "", ""]
    for at, word in enumerate(found_words):
        if word in MONTHS:
            near = [found_words[at - 1], *found_words[at + 1 : at + 3]]
            year = next((w for w in near[1:] if re.fullmatch(r"(19|20)\d\d", w)), "")
            day = next(
                (w for w in near[:2] if re.fullmatch(r"([012]?[1-9]|[123]0|31)(st|nd|rd|th|o)?", w)), ""
            )
            # "may", "set" and "out" are ordinary words too, so they need a date around them.
            if year or (
                word in MONTH_NAMES and (word not in ("may", "marco") or day or near[0] in ("in", "em"))
            ):
                period = Period(
                    int(year) if year else None, MONTHS[word], int(day.rstrip("stndrho")) if day else None
                )
                return period, f"{word} {year} {day}"
    return None, ""
