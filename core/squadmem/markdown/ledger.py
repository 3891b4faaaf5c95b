"""Ledgers (L3): reading their entries, and adding one without changing an existing character."""

import datetime as dt
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, header
from squadmem.markdown.dates import Dates, Found
from squadmem.model import Reference
from squadmem.text import checksum, clip, fold, one_line, slug

_SEPARATORS = " \t—–-:|·,"
_NEWEST_FIRST = (
    r"(recentes?|nov[ao]s?( entradas?)?|newest|latest|recent|new entries)\W+(\w+\W+){0,2}?"
    r"(em cima|no topo|acima|primeiro|first|on top|at the top)"
    r"|reverse.chronolog|cronologica (inversa|reversa)"
)
_SUPERSEDES = r"(?mi)^(?:[-*] )?\*\*(?:Supersedes|Substitui)(?::\*\*|\*\*:)(.+)"
# Typed more freely: not in bold, in mid-line, or over a list. Only whole ids are taken from it.
_LOOSELY = r"(?i)\b(?:Supersedes|Substitui)[*_]*:(.*(?:\n\n?[ \t]*[-*+] [`<\[]*times/.*)*)"
_WHOLE_ID = r"\btimes/[^#\n]{1,500}?\.(?i:md)#[\w-]+"
# Under a Supersedes line: the checksum of the id that it gives, and that entry's fingerprint.
_FINGERPRINT = r"\n<!-- squadmem:supersedes (c[0-9a-f]{8}) (c[0-9a-f]{8}) -->[^\S\n]*(?=\n|\Z)"
_NOTHING = ("", "none", "nothing", "n-a", "nenhum", "nenhuma", "nada")


class Entry(NamedTuple):
    start: int
    end: int
    line: int
    date: dt.date | None
    title: str
    body: str
    slug: str
    doubt: str
    fingerprints: Mapping[str, str] = {}  # Of the entries that it supersedes, by the checksum of their id.


class Ledger(NamedTuple):
    text: str
    entries: list[Entry]
    headed: bool  # False where the entries are bullets or dated paragraphs.
    newest_first: bool

    @property
    def preamble(self) -> str:
        return self.text[: self.entries[0].start] if self.entries else self.text


class _Start(NamedTuple):
    """The line that opens an entry."""

    start: int
    end: int
    label: str
    date: Found | None


def may_supersede(text: str) -> bool:
    """A quick look, for passing over a ledger without parsing it."""
    return any(word in text for word in ("upersedes", "ubstitui", "UPERSEDES", "UBSTITUI"))


def supersedes(entry: Entry, path: str) -> tuple[Reference, ...]:
    """What an entry says that it supersedes. A bare slug or title means an entry of the same file."""
    if not may_supersede(entry.body):
        return ()
    prose = "".join(piece for _, piece, fenced in blocks.pieces(entry.body) if not fenced)
    names = [name for said in re.findall(_LOOSELY, prose) for name in re.findall(_WHOLE_ID, said)]
    names += (
        name.strip(" `<>[].\t")
        for line in re.findall(_SUPERSEDES, prose)
        for name in re.split(r"(?<=[\w`]), (?=`?times/|`?#)", line)
        if not re.search(_WHOLE_ID, name)
    )
    return tuple(
        Reference(
            name if name.find("#") > 0 else f"{path}#{slug(name, 100)}",
            entry.fingerprints.get(checksum(name), ""),
        )
        for name in dict.fromkeys(names)
        if slug(name) not in _NOTHING and not name.lower().endswith(".md")
    )


def superseding(body: str, old_id: str) -> str:
    """An entry's body, saying that it supersedes another."""
    return f"{body}\n\n**Supersedes:** {old_id}".strip()


def parse(text: str, order: str | None = None) -> Ledger:
    dates, top = Dates(text, order), header.body_start(text)
    starts = list(_headed_starts(text, top, dates))
    headed = bool(starts)
    starts = starts or list(_plain_starts(text, top, dates))
    entries, line, at = [], 1, 0
    for start, following in itertools.zip_longest(starts, starts[1:]):
        end = following.start if following else len(text)
        line, at = line + text.count("\n", at, start.start), start.start
        body = text[start.end : end]
        if not headed:
            body = re.sub(r"\n(?: {1,2}|\t)", "\n", body)
        entries.append(_entry(start, end, line, body, dates))
    newest_first = _runs_newest_first(entries, text[: entries[0].start] if entries else text)
    _number_twins(entries, newest_first)
    return Ledger(text, entries, headed or not entries, newest_first)


def _entry(start: _Start, end: int, line: int, body: str, dates: Dates) -> Entry:
    fingerprints: Mapping[str, str] = {}
    if "<!-- squadmem:" in body:
        body, fingerprints = _take_fingerprints(body)
    body = blocks.unescape(blocks.content(body))
    label, found = start.label, start.date
    title = _without_date(label, found) if found else one_line(label)
    if not title:
        title = clip(body.lstrip().partition("\n")[0], 80)
        label = f"{label} {title}"
    if not (found and found.date):
        found = dates.in_field(body) or found
    date, doubt = (found.date, found.doubt) if found else (None, "")
    return Entry(start.start, end, line, date, title, body, slug(label) or "entry", doubt, fingerprints)


def _take_fingerprints(body: str) -> tuple[str, dict[str, str]]:
    kept, found = [], dict[str, str]()
    for _, piece, fenced in blocks.pieces(body):
        if not fenced:
            found.update(re.findall(_FINGERPRINT, piece))
            piece = re.sub(_FINGERPRINT, "", piece)
        kept.append(piece)
    return "".join(kept), found


def _headed_starts(text: str, top: int, dates: Dates) -> Iterator[_Start]:
    for heading in blocks.headings(text, top):
        if heading.level > 3:
            continue
        found = dates.find(heading.title)
        opens_with_date = found and found.start == 0
        if heading.level == 2 or (heading.level == 3 and found) or opens_with_date:
            yield _Start(heading.start, heading.end, heading.title, found)


def stray_text_at(ledger: Ledger) -> int | None:
    """Where the preamble holds what look like entries, in a form that is not read as one."""
    preamble = ledger.preamble
    strays = [
        heading.start
        for heading in blocks.headings(preamble, header.body_start(preamble))
        if heading.level > 2
    ]
    for offset, piece, fenced in blocks.pieces(preamble):
        if fenced:
            continue
        rows = re.finditer(r"^(?:\||[-*+] )[ *]*\d.*", piece, re.MULTILINE)
        strays += [offset + row.start() for row in rows if Dates(order="dmy").find(row[0][:40])]
    return min(strays, default=None)


def _plain_starts(text: str, top: int, dates: Dates) -> Iterator[_Start]:
    for offset, piece, fenced in blocks.pieces(text[top:]):
        if fenced:
            continue
        for match in re.finditer(r"^[^\s#>].*", piece, re.MULTILINE):
            bullet = blocks.BULLET.match(match[0])
            label = match[0][bullet.end() if bullet else 0 :]
            found = dates.find(label)
            if bullet or (found and not label[: found.start].strip("*_[")):
                yield _Start(top + offset + match.start(), top + offset + match.end(), label, found)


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


def add(
    ledger: Ledger, date: dt.date, title: str, body: str, path: str, superseded: Reference | None = None
) -> str:
    """The ledger's text with one more entry, in the file's own style and direction."""
    if not ledger.headed and not title and body == one_line(body):
        title, body = body, ""
    stored = blocks.escape(body)
    if superseded and superseded.fingerprint:
        stored += f"\n<!-- squadmem:supersedes {checksum(superseded.id)} {superseded.fingerprint} -->"
    label = f"{date} — {title}" if title else str(date)
    text = _with_block(ledger, _block(label, stored, ledger.headed))
    # Only a fence can swallow its neighbours, so only then is the result read back.
    unclosed = blocks.fences(ledger.text)[1]
    if unclosed or blocks.fences(text)[1]:
        after = parse(text)
        if len(after.entries) != len(ledger.entries) + 1 or not holds(after, date, title, body):
            line = blocks.line_of(ledger.text, unclosed[0] if unclosed else 0)
            raise SquadmemError(
                f"{path}:{line}: a code fence is never closed, and would hide the new entry. Close it."
            )
    return text


def _block(label: str, body: str, headed: bool) -> str:
    if headed:
        return f"{blocks.heading(2, label)}\n\n{body}".rstrip()
    # A heading would turn the file's bullets into a preamble.
    lines = body.split("\n") if body else []
    return "\n".join([f"- {label}", *(f"  {line}" if line else "" for line in lines)])


def _with_block(ledger: Ledger, block: str) -> str:
    text = ledger.text
    if ledger.newest_first and ledger.entries:
        at = next((entry for entry in ledger.entries if entry.date), ledger.entries[0]).start
        return text[:at] + block + ("\n\n" if ledger.headed else "\n") + text[at:]
    if not ledger.headed and text.endswith("\n") and blocks.BULLET.match(text, ledger.entries[-1].start):
        return text + block + "\n"
    return blocks.append(text, block)
