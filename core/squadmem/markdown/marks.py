"""What squadmem notes about an entry, in comments that end it and that a rendered page does not show."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.text import checksum, clip, printable

PINNED = "<!-- squadmem:pinned -->"
# `supersedes` gives the checksum of the id on a Supersedes line, and that entry's fingerprint.
_VALUES = {"supersedes": r" c[0-9a-f]{8} c[0-9a-f]{8}", "by": r" [^\n>]{1,200}", "pinned": ""}


class Marks(NamedTuple):
    by: str = ""
    pinned: bool = False
    fingerprints: Mapping[str, str] = {}  # Of the entries that it supersedes, by the checksum of their id.


NONE = Marks()


def by_line(author: str) -> str:
    return f"<!-- squadmem:by {re.sub(r'[<>]|-(?=-)', '', clip(printable(author), 80))} -->"


def supersedes_line(old_id: str, fingerprint: str) -> str:
    return f"<!-- squadmem:supersedes {checksum(old_id)} {fingerprint} -->"


def _take(text: str, kind: str) -> tuple[str, list[str]]:
    """The text without the marks of one kind, and their values. In a code fence they are text."""
    if f"<!-- squadmem:{kind}" not in text:
        return text, []
    pattern = rf"\n[ \t]*<!-- squadmem:{kind}({_VALUES[kind]}) -->[^\S\n]*(?=\n|\Z)"
    kept, found = [], list[str]()
    for _, piece, fenced in blocks.pieces(text):
        if not fenced:
            piece = "\n" + piece  # The line end before it may be the fence's.
            found += (value.strip() for value in re.findall(pattern, piece))
            piece = re.sub(pattern, "", piece)[1:]
        kept.append(piece)
    return "".join(kept), found


def without(text: str, kind: str) -> str:
    return _take(text, kind)[0]


def read(body: str) -> tuple[str, Marks]:
    """The body without its marks, and what they say."""
    if "<!-- squadmem:" not in body:
        return body, NONE
    body, authors = _take(body, "by")
    body, pins = _take(body, "pinned")
    body, pairs = _take(body, "supersedes")
    return body, Marks(authors[-1] if authors else "", bool(pins), dict(pair.split() for pair in pairs))
