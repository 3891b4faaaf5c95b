"""Dates as people write them, in English and Portuguese."""

import datetime as dt
import re
from functools import cache
from typing import NamedTuple

from squadmem.text import fold

_ENGLISH = "january february march april may june july august september october november december"
_PORTUGUESE = "janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro"
MONTH_NAMES = {name: n for names in (_ENGLISH, _PORTUGUESE) for n, name in enumerate(names.split(), 1)}
MONTHS = MONTH_NAMES | {name[:3]: n for name, n in MONTH_NAMES.items()} | {"sept": 9}


@cache
def _pattern() -> re.Pattern[str]:
    """Compiled on first use: a plain lookup never needs it."""
    month = (
        "(?:" + "|".join(sorted(MONTHS, key=len, reverse=True)).replace("marco", "mar(?:c|ç|c\u0327)o") + ")"
    )
    day, ordinal, dash = r"\d{1,2}", "(?:st|nd|rd|th|º|°)?", "[-‐‑–]"
    until = rf"(?:\s?[-–/]\s?{day})?"
    zone = r"(?:Z|\s?UTC|\s?[-+]\d\d:?\d\d)?"
    time = r"(?:(?:T|,?\s(?:at\s|às\s)?)\d{1,2}[:h]\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?" + zone + ")?"
    forms = (
        rf"(?P<y1>\d{{4}})(?:{dash}|/|\.(?=\d\d\.\d\d)|年)(?P<m1>{day})(?:{dash}|[/.月])(?P<d1>{day})日?"
        rf"(?:\s?(?:/|–|\.\.|to|a)\s?\d{{4}}-\d\d-\d\d|[/–]{day}(?:-\d\d)?(?!\d))?",
        rf"(?P<a>{day})(?:[-–]{day}(?=/))?(?P<s>[-/.])(?P<b>{day})(?P=s)(?P<y2>\d{{4}}|(?<=/)\d\d)",
        rf"(?P<d3>{day}){ordinal}{until}(?:\sde\s|\sof\s|[\s/-])(?P<m3>{month})\.?(?:\sde\s|,?\s|[,/-])(?P<y3>\d{{4}})",
        rf"(?P<m4>{month})\.?\s(?P<d4>{day}){ordinal}{until}(?:,\s?|\s)(?P<y4>\d{{4}})",
    )
    return re.compile(rf"(?<![^\W_])(?<!\d[./])(?:{'|'.join(forms)}){time}(?!\d)", re.IGNORECASE)


class Found(NamedTuple):
    start: int
    end: int
    date: dt.date | None
    doubt: str = ""  # Why there is no date, though the text looks like one.


class Dates:
    """Finds dates in one file, whose other dates settle whether 03/04 is March or April."""

    def __init__(self, file_text: str = "", order: str | None = None) -> None:
        self._text, self._order = file_text, order

    def _settled_order(self) -> str | None:
        pairs = [
            (int(a), int(b))
            for a, b in re.findall(r"(?<![\d/.-])(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b", self._text)
        ]
        seen = {"dmy" if a > b else "mdy" for a, b in pairs if 1 <= min(a, b) <= 12 < max(a, b) <= 31}
        self._text = ""
        if len(seen) == 1:
            self._order = seen.pop()
        return self._order

    def find(self, line: str) -> Found | None:
        match = _pattern().search(line, 0, 500)
        if not match:
            return None
        if match["y1"]:
            year, month, day = int(match["y1"]), int(match["m1"]), int(match["d1"])
        elif match["y2"]:
            year, month, day = int(match["y2"]), int(match["b"]), int(match["a"])
            year += 2000 if year < 100 else 0
            order = "dmy" if day > 12 or day == month else "mdy" if month > 12 else self._settled_order()
            if order is None:
                return Found(*match.span(), None, f"day and month are ambiguous in {match[0]}")
            if order == "mdy":
                month, day = day, month
        else:
            n = "3" if match["y3"] else "4"
            year, month, day = int(match["y" + n]), MONTHS.get(fold(match["m" + n]), 0), int(match["d" + n])
        try:
            return Found(*match.span(), dt.date(year, month, day))
        except ValueError:
            return Found(*match.span(), None, f"{match[0]} is not a real date")

    def in_field(self, body: str) -> Found | None:
        """The date on a `**Date:**` or `**Data:**` line."""
        match = re.search(r"^(?:[-*] )?\*\*Dat[ae](?::\*\*|\*\*:)(.*)", body, re.MULTILINE | re.IGNORECASE)
        return self.find(match[1]) if match else None


DATE_REMEDY = 'Write it as YYYY-MM-DD, or set date_order = "dmy" or "mdy" in squadmem.toml.'


def ago(date: dt.date, today: dt.date) -> str:
    days = (today - date).days
    return {0: "today", 1: "yesterday"}.get(days, f"{days} days ago" if days > 0 else f"on {date}")
