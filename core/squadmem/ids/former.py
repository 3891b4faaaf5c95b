"""The ids that 0.1.0 gave out, which took every `##` heading, or else every bullet, for an entry."""

import bisect
import re
from collections.abc import Iterator

from squadmem.markdown import blocks, header, labels, ledger
from squadmem.markdown.dates import Dates
from squadmem.text import clip, slug


def former_slugs(text: str, order: str | None) -> dict[str, str]:
    """Each with the slug of the first entry that holds some of that text now, or "" if none does."""
    now, dates = ledger.parse(text, order), Dates(text, order)
    starts = list(_starts(text, dates, r"(#{1,3})(?:[ \t\xa0]+|$|(?<=##)(?=\w))(.*)")) or list(
        _starts(text, dates, r"()([^\s#>].*)")
    )
    ends = [start for start, _, _ in starts[1:]] + [len(text)]
    slugs, held = [], []
    for (start, body, label), end in zip(starts, ends, strict=False):
        first = "" if label.title else clip(blocks.unescape(text[body:end].strip()).partition("\n")[0], 80)
        slugs.append(slug(f"{label.text} {first}") or "entry")
        n = bisect.bisect_right(now.entries, start, key=lambda entry: entry.end)
        held.append(now.entries[n].slug if n < len(now.entries) and now.entries[n].start < end else "")
    return dict(zip(ledger.numbered(slugs, now.newest_first), held, strict=True))


def _starts(text: str, dates: Dates, pattern: str) -> Iterator[tuple[int, int, labels.Label]]:
    top = header.body_start(text)
    for offset, piece, fenced in blocks.pieces(text[top:]):
        for line in () if fenced else re.finditer("(?m)^" + pattern, piece):
            level, bullet = len(line[1]), blocks.BULLET.match(line[2]) if not line[1] else None
            label = labels.read(line[2][bullet.end() if bullet else 0 :].strip(), dates)
            if bullet or level == 2 or (level == 3 and label.found) or label.leads:
                yield top + offset + line.start(), top + offset + line.end(), label
