"""Notes, and every other memory that is one whole file."""

import datetime as dt
import re
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.markdown import blocks, header
from squadmem.markdown.dates import DATE_REMEDY, Dates, Found
from squadmem.model import STAGES, Problem
from squadmem.text import checksum, clip, slug

DECAY_KEYS = ("decay_stage", "decay_original", "decay_check", "decay_created")


class Ageing(NamedTuple):
    """What a note's header says about its decay."""

    access_count: int = 0
    pinned: bool = False
    stage: str = "full"
    original: str = ""  # The archived full text of a shortened note.
    restored: dt.date | None = None
    edited: bool = False  # Someone changed the shortened text.


class Note(NamedTuple):
    title: str
    date: dt.date | None
    body: str
    header: Mapping[str, str]
    ageing: Ageing
    problems: list[Problem]


def parse(text: str, path: str, order: str | None = None) -> Note:
    head = header.read(text)
    body = text[head.end :].strip("\n").rstrip()
    name = path.rpartition("/")[2][: -len(".md")]
    dates = Dates(text, order)
    written = head.values.get("created") or head.values.get("date") or head.values.get("decay_created") or ""
    found = _date(written, name, body, dates)

    problems = []
    if head.doubt:
        problems.append(
            Problem(path, 1, head.doubt, "Write it as `key: value` lines between two `---` lines.")
        )
    if written and not found:
        problems.append(Problem(path, 1, f"{clip(written, 40)} is not a date", DATE_REMEDY))
    if found and found.doubt:
        line = blocks.line_of(text, max(0, text.find(written)))
        problems.append(Problem(path, line, found.doubt, DATE_REMEDY))

    title = clip(_title(head.values, body, name), 300)
    date = found.date if found else None
    return Note(title, date, body, head.values, _ageing(head.values, body, dates), problems)


def _title(values: Mapping[str, str], body: str, name: str) -> str:
    if title := values.get("title") or values.get("name"):
        return title
    heading = re.match(r"\s*#[ \xa0]+(\S.*)", body)
    return heading[1] if heading else name


def _date(written: str, name: str, body: str, dates: Dates) -> Found | None:
    """The date written in the header, or else one that starts the file's name, or else the body's."""
    if written:
        return dates.find(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", written))
    named = dates.find(name)
    if named and named.start == 0:
        return named
    return dates.in_field(body)


def _ageing(values: Mapping[str, str], body: str, dates: Dates) -> Ageing:
    count = re.match(r"\d{1,9}", values.get("access_count", ""))
    stage = slug(values.get("decay_stage", "")).replace("-", "")
    restored = dates.find(values["restored"]) if "restored" in values else None
    return Ageing(
        access_count=int(count[0]) if count else 0,
        pinned=slug(values.get("pinned", "")) in ("true", "yes", "on", "1", "sim"),
        stage=stage if stage in STAGES[:3] else "full",
        original=values.get("decay_original", ""),
        restored=restored.date if restored else None,
        edited="decay_original" in values and values.get("decay_check") != checksum(body),
    )
