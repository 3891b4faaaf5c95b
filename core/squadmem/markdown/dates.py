"""Dates as people write them, in English and Portuguese."""

import contextlib
import datetime as dt
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.text import fold

_ENGLISH = "january february march april may june july august september october november december"
_PORTUGUESE = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro"
MONTH_NAMES = {name: n for names in (_ENGLISH, _PORTUGUESE) for n, name in enumerate(names.split(), 1)}
MONTHS = MONTH_NAMES | {name[:3]: n for name, n in MONTH_NAMES.items()} | {"sept": 9}

_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True)).replace("marco", "mar(?:c|ç|c\u0327)o")
_DASH = "[-‐‑–]"
_ORDINAL = "(?: st | nd | rd | th | º | ° )?"
_LAST_DAY = r"(?: \s? [-–/] \s? \d{1,2} )?"  # The "-27" of "26-27 May".

_YEAR_FIRST = rf"""
    (?P<iso_year> \d{{4}} )
    (?: {_DASH}                     # 2026-05-26
      | /                           # 2026/05/26
      | \. (?= \d\d\.\d\d )         # 2026.05.26, but not the version 2026.5.1
      | 年                          # 2026年5月26日
    )
    (?P<iso_month> \d{{1,2}} ) (?: {_DASH} | [/.月] ) (?P<iso_day> \d{{1,2}} ) 日?
    (?: \s? (?: / | – | \.\. | to | a ) \s? \d{{4}}-\d\d-\d\d   # 2026-05-26 to 2026-05-28
      | [/–] \d{{1,2}} (?: -\d\d )? (?!\d)                      # 2026-05-26/27, 2026-05-26/06-02
    )?
"""
_YEAR_LAST = r"""
    (?P<first> \d{1,2} )
    (?: [-–] \d{1,2} (?=/) )?       # 26-27/05/2026
    (?P<separator> [-/.] ) (?P<second> \d{1,2} ) (?P=separator)
    (?P<last_year> \d{4}            # 26.05.2026, 05/26/2026
      | (?<=/) \d\d                 # 26/05/26
    )
"""
_DAY_THEN_NAME = rf"""
    (?P<dmy_day> \d{{1,2}} ) {_ORDINAL} {_LAST_DAY}
    (?: \s de \s                    # 26 de maio
      | \s of \s                    # 26th of May
      | [\s/-]                      # 26 May
    )
    (?P<dmy_month> {_MONTH} ) \.?
    (?: \s de \s                    # maio de 2026
      | ,? \s                       # May, 2026
      | [,/-]                       # May-2026
    )
    (?P<dmy_year> \d{{4}} )
"""
_NAME_THEN_DAY = rf"""
    (?P<mdy_month> {_MONTH} ) \.? \s (?P<mdy_day> \d{{1,2}} ) {_ORDINAL} {_LAST_DAY}
    (?: , \s?                       # May 26th, 2026
      | \s                          # May 26 2026
    )
    (?P<mdy_year> \d{{4}} )
"""
_TIME = r"""
    (?: T                           # T14:05
      | ,? \s (?: at\s | às\s )?    # , at 14:05
    )
    \d{1,2} [:h] \d\d               # 14:05, 14h05
    (?: :\d\d (?: \.\d+ )? )?       # 14:05:30.250
    (?: \s? [ap]m )?                # 2:05 pm
    (?: Z                           # 14:05Z
      | \s? (?-i: UTC | GMT | BRT | [ECMP][SD]T | CES?T | [IJKB]ST ) \b    # 14:05 UTC
      | \s? [-+] \d\d :? \d\d       # 14:05 -03:00
    )?
"""
_COMPACT_TIME = r"""
    [-_T] (?: [01]\d | 2[0-3] ) -? [0-5]\d (?: -? [0-5]\d )? Z? (?! [\w-] )     # -190410, T19-04-10Z
"""
_TWO_NUMBERS_AND_YEAR = r"""
    (?<! [\d/.-] ) (\d\d?) [-/.] (\d\d?) [-/.] \d{4} \b     # 13/01/2026
"""
_DATE_FIELD = r"""
    (?: ^ [^\w\n]{0,12} | [|·] [ ]* \** | [ ] \*\* )           # First on its line, or after another field
    (?: (?:decision[ ])? date (?:[ ](?:decided|added))? | data (?:[ ]da[ ]decis[ãa]o)?
      | decided (?:[ ]on)? | decidid[oa][ ]em | added | discovered | logged | recorded )
    (?: [*_]* (?: : | [ ]+\| ) [*_ \t]* (\S.*)      # **Date:** 2026-05-26, Data: 26/05/2026, | Date | … |
      | [*_:]* [ \t]* \n \s* (\S.*) )               # A heading, with the date below it
"""
# What squadmem writes itself. Where a file has nothing else, the full pattern is never compiled, which
# saves a tenth of an `open`.
_OUR_OWN = re.compile(
    r"""
    (?: \*\* \D{1,20} :\*\*[ ] )?                       # **Last session:**
    ( (\d{4}) - (\d\d) - (\d\d)                         # 2026-05-26
      (?: [ ] \d\d:\d\d:\d\d [ ] [-+]\d\d:\d\d )? )     # 14:05:30 -03:00
    (?= [ ]—[ ] | \Z )
    """,
    re.VERBOSE,
)
_LAST_SHORT_YEAR = 40
_ANY_YEAR = re.compile(r"\d{4}|/\d\d")


@cache
def _pattern() -> re.Pattern[str]:
    """Compiled on first use: a plain lookup never needs it."""
    return re.compile(
        rf"""
        (?<! [^\W_] ) (?<! \d[./] )     # Not the tail of a word, a version or a path.
        (?: {_YEAR_FIRST} | {_YEAR_LAST} | {_DAY_THEN_NAME} | {_NAME_THEN_DAY} )
        (?: {_TIME} | {_COMPACT_TIME} )?
        (?!\d)
        """,
        re.IGNORECASE | re.VERBOSE,
    )


class Found(NamedTuple):
    start: int
    end: int
    date: dt.date | None
    doubt: str = ""  # Why there is no date, though the text looks like one.


class Dates:
    """Finds dates in one file, whose other dates settle whether 03/04 is March or April."""

    def __init__(self, file_text: str = "", order: str | None = None) -> None:
        self._text = file_text
        self._order = order

    def find(self, line: str) -> Found | None:
        if ours := _OUR_OWN.match(line):
            with contextlib.suppress(ValueError):
                return Found(*ours.span(1), dt.date(int(ours[2]), int(ours[3]), int(ours[4])))
        return self.find_in_any_form(line) if _ANY_YEAR.search(line, 0, 500) else None

    def find_in_any_form(self, line: str) -> Found | None:
        match = _pattern().search(line, 0, 500)
        if not match:
            return None
        if match["iso_year"]:
            return _found(match, int(match["iso_year"]), int(match["iso_month"]), int(match["iso_day"]))
        if match["last_year"]:
            return self._in_either_order(match)
        if match["dmy_year"]:
            year, name, day = match.group("dmy_year", "dmy_month", "dmy_day")
        else:
            year, name, day = match.group("mdy_year", "mdy_month", "mdy_day")
        return _found(match, int(year), MONTHS.get(fold(name), 0), int(day))

    def in_field(self, body: str) -> Found | None:
        """The date on a `Date:` or `Data:` line, bold or not. Its span is in `body`."""
        return next(self.in_fields(body), None)

    def in_fields(self, body: str) -> Iterator[Found]:
        if not _ANY_YEAR.search(body):
            return
        for match in re.finditer(_DATE_FIELD, blocks.only_prose(body), re.MULTILINE | re.I | re.VERBOSE):
            value, at = match[match.lastindex or 0], match.start(match.lastindex or 0)
            # To a programmer `Data:` may start any sentence, so the date must come first, or after a weekday.
            if (found := self.find(value)) and len(value[: found.start].split()) <= 2:
                yield found._replace(start=at + found.start, end=at + found.end)

    def _in_either_order(self, match: re.Match[str]) -> Found | None:
        first, second, year = map(int, match.group("first", "second", "last_year"))
        if year < 100:
            before, after = match.string[: match.start()], match.string[match.end() :]
            in_a_sentence = re.search(r"\w $", before) and re.match(r" \w", after)
            if in_a_sentence or year >= _LAST_SHORT_YEAR:  # As in "Split 10/20/70 traffic".
                return None
            year += 2000
        order = self._order_of(first, second)
        if order is None:
            return Found(*match.span(), None, f"day and month are ambiguous in {match[0]}")
        if order == "mdy":
            return _found(match, year, month=first, day=second)
        return _found(match, year, month=second, day=first)

    def _order_of(self, first: int, second: int) -> str | None:
        if first > 12 or first == second:
            return "dmy"
        if second > 12:
            return "mdy"
        return self._settled_order()

    def _settled_order(self) -> str | None:
        pairs = [(int(a), int(b)) for a, b in re.findall(_TWO_NUMBERS_AND_YEAR, self._text, re.VERBOSE)]
        seen = {"dmy" if a > b else "mdy" for a, b in pairs if 1 <= min(a, b) <= 12 < max(a, b) <= 31}
        self._text = ""  # So that the file is searched only once.
        if len(seen) == 1:
            self._order = seen.pop()
        return self._order


def _found(match: re.Match[str], year: int, month: int, day: int) -> Found:
    start, end = match.span()
    try:
        return Found(start, end, dt.date(year, month, day))
    except ValueError:
        return Found(start, end, None, f"{match[0]} is not a real date")


DATE_REMEDY = 'Write it as YYYY-MM-DD, or set date_order = "dmy" or "mdy" in squadmem.toml.'
