"""Ledgers (L3): reading their entries."""

import datetime as dt
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from squadmem.markdown import blocks, header, labels, marks, standing
from squadmem.markdown.dates import Dates, Found
from squadmem.markdown.marks import Marks
from squadmem.markdown.roles import IMPORTED
from squadmem.markdown.structure import LINE, Block, Structure
from squadmem.text import clip, fold, one_line, slug

STRAY = "this text is in no entry"
_NEWEST_FIRST = (
    r"(recentes?|nov[ao]s?( entradas?)?|newest|latest|recent|new entries)\W+(\w+\W+){0,2}?"
    r"(em cima|no topo|acima|primeiro|first|on top|at the top)"
    r"|reverse.chronolog|cronologica (inversa|reversa)"
)
_LONG = 4_000  # Characters in an entry.
_MOST_PROSE = 600  # Characters that a ledger with no entries may spend on saying what it is for.


class Entry(NamedTuple):
    start: int
    end: int
    line: int
    date: dt.date | None
    title: str
    body: str
    slug: str
    doubt: str
    retired: str = ""  # Superseded, deprecated or rejected, if it says so itself.
    marks: Marks = marks.NONE


class Ledger(NamedTuple):
    text: str
    entries: list[Entry]
    blocks: list[Block]  # The entries, and the headings and legends between them.
    newest_first: bool
    doubts: list[tuple[int, str]]  # About its structure, each with an offset.

    @property
    def preamble(self) -> str:
        return self.text[: self.blocks[0].start] if self.blocks else self.text

    @property
    def is_flat(self) -> bool:
        """Whether its entries are all alike, with nothing between them, and so may stand in any order."""
        kinds = {(block.depth, bool(block.label), block.lent.topic) for block in self.blocks}
        return len(kinds) <= 1 and all(is_entry and not topic for _, is_entry, topic in kinds)

    def spans(self) -> Iterator[tuple[Block, int]]:
        """Each block with its end."""
        ends = [*(block.start for block in self.blocks[1:]), len(self.text)]
        return zip(self.blocks, ends, strict=False)

    def outside_entries(self) -> list[tuple[int, str]]:
        between = (
            (block.start, self.text[block.start : end]) for block, end in self.spans() if not block.label
        )
        return [(0, self.preamble), *between]


def parse(text: str, order: str | None = None) -> Ledger:
    dates = Dates(text, order)
    structure = Structure(text, header.body_start(text), dates)
    ledger = Ledger(text, [], structure.blocks, False, structure.doubts)
    line, at, has_statuses = 1, 0, standing.may_say_so(text)
    for block, end in ledger.spans():
        if block.label:
            line, at = line + text.count("\n", at, block.start), block.start
            ledger.entries.append(_entry(text, block, end, line, dates, has_statuses))
    newest_first = runs_newest_first(
        ledger.entries, text[: ledger.entries[0].start] if ledger.entries else text
    )
    slugs = numbered([entry.slug for entry in ledger.entries], newest_first)
    entries = [
        one if one.slug == name else one._replace(slug=name)
        for one, name in zip(ledger.entries, slugs, strict=True)
    ]
    return ledger._replace(entries=entries, newest_first=newest_first)


def _entry(text: str, block: Block, end: int, line: int, dates: Dates, has_statuses: bool) -> Entry:
    assert block.label
    label, body = block.label, text[block.body : end]
    if block.depth == LINE:
        body = block.cells + re.sub(r"\n(?: {1,2}|\t)", "\n", body)
    body, marked = marks.read(body)
    body = blocks.unescape(blocks.content(body))
    title, found = _title_and_date(block, body, dates)
    name = label.text if label.title else label.text + " " + clip(body.lstrip().partition("\n")[0], 80)
    date, doubt = (found.date, found.doubt) if found else (None, "")
    retired = standing.retired(label.title, body if has_statuses else "") or block.lent.retired
    return Entry(block.start, end, line, date, title, body, slug(name) or "entry", doubt, retired, marked)


def _title_and_date(block: Block, body: str, dates: Dates) -> tuple[str, Found | None]:
    """The surest date wins: one that starts the heading, a Date line, any in the heading, a group's."""
    assert block.label
    text, found, title, leads = block.label
    if not (leads and found and found.date):
        if written := dates.in_field(body):
            if found and found.date != written.date and not re.search(r"[(\[]$", text[: found.start]):
                title = one_line(text)  # That date is part of what it says.
            found = written
        elif not found or (found.date and title == one_line(text)):
            found = block.lent.date or found or standing.accepted_on(body, dates) or _signed_on(body, dates)
    is_ours = found is not None and text.startswith(f"{found.date} — ")
    if not title or (title[-1].isdigit() and not is_ours and labels.is_only_a_number(title)):
        title = " — ".join(filter(None, (title, _borrowed_title(body, may_be_a_heading=bool(title)))))
    return title, found


def _borrowed_title(body: str, may_be_a_heading: bool) -> str:
    """Its first words, or what it says after "Decision:"."""
    first = body.lstrip().partition("\n")[0]
    if ":" in first and (
        said := re.search(r"(?mi)^(?:[-*] )?\**decis(?:ion|[ãa]o)\**:\**\s*(\S.*)", body[:1000])
    ):
        return clip(said[1].rstrip("\\"), 120)
    lines = (line for line in body.split("\n") if line.strip())
    is_a_heading = may_be_a_heading and first.startswith("#") and not Dates().find(first)
    if is_a_heading and not re.fullmatch(labels.PART, labels.name_of(first)):
        return clip(first.lstrip("# "), 120)
    return clip(
        labels.without_bullet(next((one for one in lines if not re.match("#+ ", one)), first).strip()), 80
    )


def _signed_on(body: str, dates: Dates) -> Found | None:
    """A last line that is a date and nothing else."""
    stamp = labels.stamp_of(body[body.rfind("\n") + 1 :], dates)
    return stamp.found if stamp and not slug(stamp.title) else None


def runs_newest_first(entries: Iterable[Entry], preamble: str) -> bool:
    if re.search(_NEWEST_FIRST, fold(preamble[:4000])):
        return True
    dated = [entry.date for entry in entries if entry.date]
    return sum((a > b) - (a < b) for a, b in itertools.pairwise(dated)) > 0


def numbered(slugs: Sequence[str], newest_first: bool) -> list[str]:
    """Twins are numbered from the oldest, so that adding one renames none."""
    taken, seen, found = set(slugs), Counter[str](), []
    for name in reversed(slugs) if newest_first else slugs:
        seen[name] += 1
        while seen[name] > 1 and f"{name}-{seen[name]}" in taken:
            seen[name] += 1
        found.append(f"{name}-{seen[name]}" if seen[name] > 1 else name)
    return found[::-1] if newest_first else found


def unclear(ledger: Ledger) -> list[tuple[int, str]]:
    """Where a reader may see entries that we do not, each with an offset."""
    doubts, dates = list(ledger.doubts), Dates(order="dmy")
    outside = [(at, blocks.only_prose(text)) for at, text in ledger.outside_entries()]
    strays = [at + found for at, text in outside if (found := _looks_like_entries(text, dates)) is not None]
    if not ledger.entries and sum(len(one_line(text)) for _, text in outside) > _MOST_PROSE:
        strays.append(header.body_start(ledger.text))
    items_on_top = sum(bool(blocks.BULLET.match(line)) for line in outside[0][1].split("\n"))
    if items_on_top > len(ledger.entries) + 4:
        strays.append(header.body_start(ledger.text))
    doubts += [(min(strays), STRAY)] if strays else []
    if len(hidden := list(re.finditer(r"\n```\n+#{2,3} \W*\d{4}-\d\d-\d\d", ledger.text))) > 2:
        doubts.append((hidden[0].start() + 1, "code fences hold what look like entries"))
    if _is_an_outline(ledger):
        doubts.append((ledger.entries[0].start, "its numbered sections may be a document's, and no entries"))
    for block, end in ledger.spans():
        is_sure = not block.label or (block.label.leads and block.depth < LINE)
        body = "" if is_sure else ledger.text[block.body : end]
        if body and not re.match(IMPORTED, body) and (sign := _sign_of_several(body, dates)):
            doubts.append((block.start, f"this entry has {sign}, so it may be several"))
    return doubts


def _is_an_outline(ledger: Ledger) -> bool:
    """Whether the entries are a mix of sections such as "1." and sub-sections such as "2.1"."""
    titles = [entry.title for entry in ledger.entries if not entry.date]
    return all(any(re.match(number, title) for title in titles) for number in (r"\d\.? ", r"\d\.\d\.? "))


def _sign_of_several(body: str, dates: Dates) -> str:
    if len(list(dates.in_fields(body))) > 2:
        return "several Date lines"
    prose = blocks.only_prose(body) if len(body) > _LONG else ""
    if sum(bool(labels.stamp_of(line, dates)) for line in re.findall(r"(?m)^\S.*", prose)) > 4:
        return "many lines that start with a date"
    return f"{len(body) // 1000} KB of text" if len(prose) > 5 * _LONG else ""


def _looks_like_entries(prose: str, dates: Dates) -> int | None:
    if prose.count("\n") < 3:
        return None
    fields = list(dates.in_fields(prose))
    bold = list(re.finditer(r"(?m)^\*\*[^*\n]{15,}\*\*\n+[^\s#]", prose))
    return fields[0].start if len(fields) > 1 else bold[0].start() if len(bold) > 2 else None


def holds(ledger: Ledger, date: dt.date | None, title: str, body: str) -> bool:
    """Whether this entry is there already: on that date, or on any if none is given."""
    return any((date is None or entry.date == date) and _says(entry, title, body) for entry in ledger.entries)


def _says(entry: Entry, title: str, body: str) -> bool:
    if title:
        return entry.title == title and entry.body == body
    return entry.body == body or (not entry.body and entry.title == body)
