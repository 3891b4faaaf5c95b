"""Imported decisions and gotchas: from ADRs, and from other tools' ledgers."""

import datetime as dt
import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from squadmem.importing.intake import CHANGED, Intake, unlinked
from squadmem.importing.sources import Source
from squadmem.markdown import appending, blocks, ledger, note, standing, supersedes
from squadmem.recording.entries import ledger_of
from squadmem.text import clip, one_line, slug, typed

_NO_RECORD = r"(?i)(?:^|[/_.-])(?:readme|index|template|modelo|contributing|toc)(?:[_.-]|$)"
_FROM_THE_HEADER = {
    "status": "Status",
    "supersedes": "Supersedes",
    "deciders": "Deciders",
    "decision-makers": "Deciders",
}


class Record(NamedTuple):
    date: dt.date | None
    title: str
    body: str
    source: str


def add_adrs(intake: Intake, source: Source) -> None:
    records = []
    for file in source.files:
        name = posixpath.basename(file)
        is_numbered = re.match(r"(?i)(?:adr[-_ ]?)?0*[1-9]\d*[-_ ](?!(?:adr[-_])?template\.)", name)
        if re.search(_NO_RECORD, name) and not is_numbered:
            intake.left_out["an index or a template"].append(source.name_of(file))
        elif text := intake.read(source, file):
            records.append(_adr(text, name, source.name_of(file), intake.planning.reader.settings.date_order))
    add(intake, "decision", records)


def _adr(text: str, name: str, origin: str, order: str | None) -> Record:
    read = note.parse(text, re.sub(r"(?i)\.markdown$", ".md", name), order)
    body = re.sub(r"(?m)\A((?:\s*<!--.*-->)*)\s*(?:#[ \xa0].*|\S.*\n={3,})$", r"\1", read.body)
    values = {**read.header, "status": read.gist.status}
    said = [f"**{label}:** {values[key]}" for key, label in _FROM_THE_HEADER.items() if values.get(key)]
    title = (
        read.gist.title
        or re.sub(r"[-_]+", " ", re.sub(r"(?i)^(?:adr)?[-_\d]+|\.\w+$", "", name)).capitalize()
    )
    return Record(read.date, title or name, "\n\n".join([*said, read.gist.abstract, body]), origin)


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


def _identity(title: str, body: str) -> tuple[str, str]:
    """Another clone of the source has another name, so only the file's own counts."""
    return posixpath.basename(supersedes.source_of(body)), slug(title, 200)


def add(intake: Intake, kind: str, records: Iterable[Record]) -> None:
    """Those that no ledger of the Squad has yet, in one piece."""
    entries = sorted(map(_as_an_entry, records), key=lambda entry: entry.date or dt.date.min)
    if not entries:
        return
    planning, squad = intake.planning, intake.squad
    held = planning.reader.entries([squad], "decision", "gotcha")
    texts = {(_identity(one.title, one.body), one_line(one.body.partition("\n")[2])) for one in held}
    known = {(_identity(one.title, one.body), one.date) for one in held}
    new = []
    for entry in entries:
        identity, origin = _identity(entry.title, entry.body), supersedes.source_of(entry.body)
        if (identity, one_line(entry.body.partition("\n")[2])) in texts:
            intake.already += 1
        elif (identity, entry.date) in known:
            intake.left_out[CHANGED].append(f"{clip(entry.title, 50)!r} in {origin}")
        else:
            new.append(entry)
            intake.count(kind, origin, f"{entry.title}\n{entry.body}")
    if new:
        path = squad.path(kind)
        planning.write(path, appending.add(ledger_of(planning, squad, kind), path, *new))
