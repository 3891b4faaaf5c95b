"""Imported decisions and gotchas: from ADRs, and from other tools' ledgers."""

import datetime as dt
import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from squadmem.importing.intake import CHANGED, DELETED, Intake, unlinked
from squadmem.importing.sources import Source
from squadmem.markdown import appending, blocks, ledger, note, standing, supersedes
from squadmem.model import Memory
from squadmem.recording.entries import ledger_of
from squadmem.text import clip, one_line, slug, typed

_NO_RECORD = r"(?i)(?:^|[/_.-])(?:readme|index|template|modelo|contributing|toc)(?:[_.-]|$)"
_FROM_THE_HEADER = {
    "status": "Status",
    "date": "Date",
    "supersedes": "Supersedes",
    "deciders": "Deciders",
    "decision-makers": "Deciders",
}


class Record(NamedTuple):
    date: dt.date | None
    title: str
    body: str
    source: str
    is_the_whole_file: bool = False


def add_adrs(intake: Intake, source: Source) -> None:
    records = []
    for file in source.files:
        name = posixpath.basename(file)
        is_numbered = re.match(r"(?i)(?:\w+[-_])??(?:adr[-_ ]?)?0*[1-9]\d*[-_ ]", name)
        if re.search(_NO_RECORD, name) and not is_numbered:
            intake.left_out["an index or a template"].append(source.name_of(file))
        elif text := intake.read(source, file):
            records.append(_adr(text, name, source.name_of(file), intake.planning.reader.settings.date_order))
    add(intake, "decision", records)


def _adr(text: str, name: str, origin: str, order: str | None) -> Record:
    stem = posixpath.splitext(name)[0]
    read = note.parse(text, stem + ".md", order)
    body = re.sub(r"(?m)\A((?:\s*<!--.*-->)*)\s*(?:#[ \xa0].*|\S.*\n={3,})$", r"\1", read.body)
    filed_as = standing.of_group(slug(posixpath.basename(posixpath.dirname(origin))))
    status = read.gist.status if read.retired or not filed_as else filed_as
    values = {**read.header, "status": status, "date": "" if read.date else read.header.get("date", "")}
    said = [f"**{label}:** {values[key]}" for key, label in _FROM_THE_HEADER.items() if values.get(key)]
    title = read.gist.title or re.sub(r"[-_]+", " ", re.sub(r"(?i)^(?:adr)?[-_\d]+", "", stem)).capitalize()
    parts = filter(None, [*said, read.gist.abstract, body.strip("\n")])
    return Record(read.date, title or stem, "\n\n".join(parts), origin, is_the_whole_file=True)


def records_in(text: str, origin: str, order: str | None) -> list[Record]:
    """The entries of a ledger, oldest first."""
    parsed, records = ledger.parse(text, order), []
    for entry in reversed(parsed.entries) if parsed.newest_first else parsed.entries:
        title, body = entry.title, entry.body
        if len(title) > 200:  # A whole paragraph on one line.
            headline = re.match(r"\*\*(.{15,200}?):?\*\*", title)
            title, body = headline[1] if headline else clip(title, 120), f"{title}\n\n{body}"
        if entry.retired and not standing.retired(title, body):  # Its group said so.
            body = f"**Status:** {entry.retired}\n\n{body}"
        records.append(Record(entry.date, title, body, origin))
    return records


def _as_an_entry(record: Record) -> appending.New:
    body = record.body
    for start, end in reversed(blocks.comments(body)[0]):  # A template's hints.
        body = body[:start] + body[end:]
    for heading in reversed(blocks.underlined(body)):
        body = body[: heading.start] + blocks.heading(heading.level, heading.title) + body[heading.end :]
    body = blocks.content(blocks.demote(typed(unlinked(body)), 4))
    # First, so that it stands under the heading: an undated entry is known for one by it.
    body = f"**Source:** `{record.source}`\n\n{body}".strip()
    return appending.New(record.date, one_line(typed(unlinked(record.title))), body, is_a_document=True)


def _file(body: str) -> str:
    """That an entry came from. The folder that was named decides the rest of its path."""
    return posixpath.basename(supersedes.source_of(body))


def _words(entry: Memory | appending.New) -> tuple[str, ...]:
    return _file(entry.body), slug(entry.title, 200), one_line(entry.body.partition("\n")[2])


def add(intake: Intake, kind: str, records: Iterable[Record]) -> None:
    """Those that no ledger of the Squad has yet, in one piece."""
    if not (records := sorted(records, key=lambda record: record.date or dt.date.min)):
        return
    planning, squad = intake.planning, intake.squad
    held = planning.reader.entries([squad], "decision", "gotcha")
    texts, origins = set(map(_words, held)), {supersedes.source_of(one.body) for one in held}
    headings = {(*_words(one)[:2], one.date) for one in held}
    new = []
    for record in records:
        entry = _as_an_entry(record)
        heading, name = (*_words(entry)[:2], entry.date), f"{clip(entry.title, 50)!r} in {record.source}"
        identity = (record.source,) if record.is_the_whole_file else heading
        came_before = intake.receipts.came_before(intake.squads_folder, *identity)
        if _words(entry) in texts:
            intake.already += 1
        elif heading in headings or (record.is_the_whole_file and record.source in origins):
            intake.left_out[CHANGED].append(name)
        elif came_before:
            intake.left_out[DELETED].append(name)
        else:
            new.append(entry)
            intake.count(kind, record.source, f"{entry.title}\n{entry.body}")
    if new:
        path = squad.path(kind)
        planning.write(path, appending.add(ledger_of(planning, squad, kind), path, *new))
