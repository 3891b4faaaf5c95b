"""Notes, and every other memory that is one whole file."""

import datetime as dt
import re
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.markdown import blocks, header
from squadmem.markdown.dates import DATE_REMEDY, Dates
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
    head, dates = header.read(text), Dates(text, order)
    values, body = head.values, text[head.end :].strip("\n").rstrip()
    name = path.rpartition("/")[2][:-3]
    first = re.match(r"\s*#[ \xa0]+(\S.*)", body)
    title = values.get("title") or values.get("name") or (first[1] if first else name)
    problems = (
        [Problem(path, 1, head.doubt, "Write it as `key: value` lines between two `---` lines.")]
        if head.doubt
        else []
    )

    written = values.get("created") or values.get("date") or values.get("decay_created") or ""
    found = dates.find(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", written))
    if written and not found:
        problems.append(Problem(path, 1, f"{clip(written, 40)} is not a date", DATE_REMEDY))
    if not written:
        named = dates.find(name)
        found = named if named and named.start == 0 else dates.in_field(body)
    if found and found.doubt:
        problems.append(
            Problem(path, blocks.line_of(text, max(0, text.find(written))), found.doubt, DATE_REMEDY)
        )

    count, stage = (
        re.match(r"\d{1,9}", values.get("access_count", "")),
        slug(values.get("decay_stage", "")).replace("-", ""),
    )
    restored = dates.find(values["restored"]) if "restored" in values else None
    ageing = Ageing(
        int(count[0]) if count else 0,
        slug(values.get("pinned", "")) in ("true", "yes", "on", "1", "sim"),
        stage if stage in STAGES[:3] else "full",
        values.get("decay_original", ""),
        restored.date if restored else None,
        "decay_original" in values and values.get("decay_check") != checksum(body),
    )
    return Note(clip(title, 300), found.date if found else None, body, values, ageing, problems)
