"""Adding entries to a ledger, in its own style and direction, without changing an existing character."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown import blocks, marks
from squadmem.markdown.ledger import Ledger, parse
from squadmem.markdown.marks import NONE, Marks
from squadmem.markdown.structure import LINE
from squadmem.text import dated, one_line


class New(NamedTuple):
    date: dt.date | None
    title: str
    body: str
    marks: Marks = NONE
    is_a_document: bool = False  # Its headings stay headings, from level `top` down.
    top: int = 4


def add(ledger: Ledger, path: str, *entries: New) -> str:
    """The ledger's text with these entries, which are given oldest first."""
    text = ledger.text
    if unclosed := blocks.comments(text)[1]:
        raise _never_closed(path, text, unclosed[0], "comment")
    open_fences = blocks.fences(text)[1]
    for at, depth in _places(ledger, on_top=ledger.newest_first and not _are_older(entries, ledger)):
        if depth == LINE and not all(entry.date for entry in entries):
            continue
        written = _inserted(text, at, depth, entries[::-1] if ledger.newest_first else entries)
        # Only a fence, or a structure of other depths, could make it read otherwise.
        is_plain = depth == 2 and ledger.is_flat and all(block.depth == 2 for block in ledger.blocks[:1])
        is_safe = (
            is_plain and not entries[0].is_a_document and not open_fences and not blocks.fences(written)[1]
        )
        if is_safe or _reads_back(ledger, written, entries):
            return written
    if open_fences:
        raise _never_closed(path, text, open_fences[0], "code fence")
    raise SquadmemError(
        f"{path}: a new entry would change how the others are read. Start each of them with a `## ` heading."
    )


def _never_closed(path: str, text: str, offset: int, what: str) -> SquadmemError:
    line = blocks.line_of(text, offset)
    return SquadmemError(f"{path}:{line}: a {what} is never closed, and would hide the new entry. Close it.")


def _are_older(entries: Sequence[New], ledger: Ledger) -> bool:
    """Imported entries may be older than the ledger's own."""
    newest = max((entry.date for entry in ledger.entries if entry.date), default=dt.date.min)
    return all(entry.is_a_document and (entry.date or dt.date.min) < newest for entry in entries)


def _places(ledger: Ledger, on_top: bool) -> Iterator[tuple[int, int]]:
    """Offsets and depths, the best first: beside its neighbour, then outside that one's group, then last."""
    end = len(ledger.text)
    found = [block for block in ledger.blocks if block.label]
    if found:
        dated = (n for n, entry in enumerate(ledger.entries) if entry.date)
        n = next(dated, 0) if on_top else len(found) - 1
        near, top = found[n], min(block.depth for block in ledger.blocks)
        above = [block for block in ledger.blocks if block.start <= near.start and block.depth == top]
        is_nested = bool(above) and above[-1].label and near.depth > top
        if not near.lent.topic and not is_nested:
            yield near.start if on_top else ledger.entries[n].end, max(2, near.depth)
        if on_top and above:
            yield above[-1].start, 2 if top == LINE else top
    yield end, 2
    yield end, 1


def _inserted(text: str, at: int, depth: int, entries: Sequence[New]) -> str:
    if depth < LINE:
        return blocks.insert(text, at, "\n\n".join(_block(entry, depth) for entry in entries))
    lines = "\n".join(_block(entry, depth) for entry in entries)
    if at < len(text) and blocks.BULLET.match(text, at):
        return f"{text[:at]}{lines}\n{text[at:]}"
    in_a_list = re.search(r"(?m)^(?:[-*+] | ).*\n\Z", text[max(0, at - 2000) : at])
    return (
        f"{text[:at]}{lines}\n{text[at:]}"
        if in_a_list and at == len(text)
        else blocks.insert(text, at, lines)
    )


def _block(entry: New, depth: int) -> str:
    date, title, body, marked, is_a_document, top = entry
    if depth == LINE and not title and body == one_line(body):
        title, body = body, ""
    stored = blocks.escape(body)
    if is_a_document and depth < top:
        stored = blocks.with_headings(stored, top)
    stored = marks.written(stored, marked).lstrip("\n")
    label = dated(date, title)
    if depth < LINE:
        return f"{blocks.heading(depth, label)}\n\n{stored}".rstrip()
    return "\n".join([f"- {label}", *(f"  {line}" if line else "" for line in stored.split("\n") if stored)])


def _reads_back(before: Ledger, text: str, entries: Sequence[New]) -> bool:
    after = parse(text)
    old = Counter((entry.title, entry.body) for entry in before.entries)
    added = Counter((entry.title, entry.body) for entry in after.entries) - old
    bodies = {body or title for title, body in added}
    are_whole = all((entry.body or entry.title) in bodies for entry in entries)
    return added.total() == len(entries) == len(after.entries) - len(before.entries) and are_whole
