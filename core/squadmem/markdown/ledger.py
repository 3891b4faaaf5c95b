"""Ledgers (L3): reading their entries, and adding one without changing an existing character."""

import datetime as dt
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, header
from squadmem.markdown.dates import Dates, Found
from squadmem.text import clip, fold, one_line, slug

_SEPARATORS = " \t—–-:|·,"
_NEWEST_FIRST = (
    r"(recentes?|nov[ao]s?( entradas?)?|newest|latest|recent|new entries)\W+(\w+\W+){0,2}?"
    r"(em cima|no topo|acima|primeiro|first|on top|at the top)"
    r"|reverse.chronolog|cronologica (inversa|reversa)"
)
_SUPERSEDES = re.compile(
    r"^(?:[-*] )?\*\*(?:Supersedes|Substitui)(?::\*\*|\*\*:)(.+)", re.MULTILINE | re.IGNORECASE
)


class Entry(NamedTuple):
    start: int
    end: int
    line: int
    date: dt.date | None
    title: str
    body: str
    slug: str
    doubt: str


class Ledger(NamedTuple):
    text: str
    entries: list[Entry]
    headed: bool  # False where the entries are bullets or dated paragraphs.
    newest_first: bool

    @property
    def preamble(self) -> str:
        return self.text[: self.entries[0].start] if self.entries else self.text


def supersedes(body: str, path: str) -> tuple[str, ...]:
    """The ids that an entry supersedes. A bare slug means an entry of the same file."""
    if "**" not in body:
        return ()
    names = (
        name.strip(" `<>[].\t")
        for line in _SUPERSEDES.findall(body)
        for name in re.split(r"(?<=[\w`]), (?=`?times/|`?#)", line)
    )
    return tuple(name if name.find("#") > 0 else f"{path}#{slug(name, 100)}" for name in names if name)


def parse(text: str, order: str | None = None) -> Ledger:
    dates, top = Dates(text, order), header.body_start(text)
    starts = [
        (h.start, h.end, h.title, found)
        for h in blocks.headings(text, top)
        if h.level < 4
        and (((found := dates.find(h.title)) and (h.level > 1 or not found.start)) or h.level == 2)
    ]
    headed = bool(starts)
    starts = starts or list(_plain_starts(text, top, dates))
    entries, line, at = [], 1, 0
    for (start, title_end, label, found), following in itertools.zip_longest(starts, starts[1:]):
        end = following[0] if following else len(text)
        line, at = line + text.count("\n", at, start), start
        body = text[title_end:end] if headed else re.sub(r"\n(?: {1,2}|\t)", "\n", text[title_end:end])
        body = blocks.unescape(blocks.content(body))
        title = _without_date(label, found) if found else one_line(label)
        if not title:
            title = clip(body.lstrip().partition("\n")[0], 80)
            label = f"{label} {title}"
        found = found if found and found.date else dates.in_field(body) or found
        date, doubt = (found.date, found.doubt) if found else (None, "")
        entries.append(Entry(start, end, line, date, title, body, slug(label) or "entry", doubt))
    newest_first = _runs_newest_first(entries, text[: entries[0].start] if entries else text)
    _number_twins(entries, newest_first)
    return Ledger(text, entries, headed or not entries, newest_first)


def stray_text_at(ledger: Ledger) -> int | None:
    """Where the preamble holds what look like entries, in a form that is not read as one."""
    preamble = ledger.preamble
    strays = [
        heading.start
        for heading in blocks.headings(preamble, header.body_start(preamble))
        if heading.level > 2
    ]
    for offset, piece, fenced in blocks.pieces(preamble):
        rows = () if fenced else re.finditer(r"^(?:\||[-*+] )[ *]*\d.*", piece, re.MULTILINE)
        strays += [offset + row.start() for row in rows if Dates(order="dmy").find(row[0][:40])]
    return min(strays, default=None)


def _plain_starts(text: str, top: int, dates: Dates) -> Iterator[tuple[int, int, str, Found | None]]:
    for offset, piece, fenced in blocks.pieces(text[top:]):
        for match in () if fenced else re.finditer(r"^[^\s#>].*", piece, re.MULTILINE):
            bullet = blocks.BULLET.match(match[0])
            label = match[0][bullet.end() if bullet else 0 :]
            found = dates.find(label)
            if bullet or (found and not label[: found.start].strip("*_[")):
                yield top + offset + match.start(), top + offset + match.end(), label, found


def _without_date(label: str, found: Found) -> str:
    if not found.date:
        return one_line(label)
    before, after = label[: found.start], label[found.end :]
    for opening, closing in (("(", ")"), ("[", "]"), ("**", "**"), ("**", ":**"), ("`", "`")):
        if before.endswith(opening) and after.startswith(closing):
            before, after = before.removesuffix(opening), after.removeprefix(closing)
    before, after = one_line(before).rstrip(_SEPARATORS), one_line(after)
    if not before:
        after = re.sub(r"^\([^()]*\) ?(?=[—–:|·-] ?\S)", "", after)  # A remark, such as (noite).
        return re.sub(r"^(?:--?|[—–:|·,]) ?", "", after)
    return f"{before} {after}".strip()


def _runs_newest_first(entries: list[Entry], preamble: str) -> bool:
    if re.search(_NEWEST_FIRST, fold(preamble[:4000])):
        return True
    dated = [entry.date for entry in entries if entry.date]
    return sum((a > b) - (a < b) for a, b in itertools.pairwise(dated)) > 0


def _number_twins(entries: list[Entry], newest_first: bool) -> None:
    """Twins are numbered from the oldest, so that adding one renames none."""
    taken, seen = {entry.slug for entry in entries}, Counter[str]()
    for n in reversed(range(len(entries))) if newest_first else range(len(entries)):
        name = entries[n].slug
        seen[name] += 1
        if seen[name] > 1:
            while f"{name}-{seen[name]}" in taken:
                seen[name] += 1
            entries[n] = entries[n]._replace(slug=f"{name}-{seen[name]}")


def holds(ledger: Ledger, date: dt.date | None, title: str, body: str) -> bool:
    """Whether this entry is there already: on that date, or on any if none is given."""
    return any((date is None or entry.date == date) and _says(entry, title, body) for entry in ledger.entries)


def _says(entry: Entry, title: str, body: str) -> bool:
    if title:
        return entry.title == title and entry.body == body
    return entry.body == body or (not entry.body and entry.title == body)


def add(ledger: Ledger, date: dt.date, title: str, body: str, path: str) -> str:
    """The ledger's text with one more entry, in the file's own style and direction."""
    if not ledger.headed and not title and body == one_line(body):
        title, body = body, ""
    label, escaped = f"{date} — {title}" if title else str(date), blocks.escape(body)
    if ledger.headed:
        block = f"{blocks.heading(2, label)}\n\n{escaped}".rstrip()
    else:  # A heading would turn the file's bullets into a preamble.
        block = f"- {label}" + "".join(
            f"\n  {line}" if line else "\n" for line in escaped.split("\n") if body
        )
    text = ledger.text
    if ledger.newest_first and ledger.entries:
        at = next((entry for entry in ledger.entries if entry.date), ledger.entries[0]).start
        text = text[:at] + block + ("\n\n" if ledger.headed else "\n") + text[at:]
    elif not ledger.headed and text.endswith("\n") and blocks.BULLET.match(text, ledger.entries[-1].start):
        text += block + "\n"
    else:
        text = blocks.append(text, block)
    # Only a fence can swallow its neighbours, so only then is the result read back.
    if blocks.fences(text)[1] or blocks.fences(ledger.text)[1]:
        after = parse(text)
        if len(after.entries) != len(ledger.entries) + 1 or not holds(after, date, title, body):
            line = blocks.line_of(ledger.text, (blocks.fences(ledger.text)[1] or [0])[0])
            raise SquadmemError(
                f"{path}:{line}: a code fence is never closed, and would hide the new entry. Close it."
            )
    return text
