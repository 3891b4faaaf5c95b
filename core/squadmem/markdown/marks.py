"""What squadmem notes at an entry's end: its retirement, and comments that a rendered page does not show."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.text import clip, printable

PINNED = "<!-- squadmem:pinned -->"
# `supersedes` gives the checksum of the id on a Supersedes line, and that entry's fingerprint.
# `was` gives the checksum of a slug that the entry had.
_COMMENTS = {
    "supersedes": r" c[0-9a-f]{8} c[0-9a-f]{8}",
    "by": r" [^\n>]{1,200}",
    "pinned": "",
    "was": r" c[0-9a-f]{8}",
}
_RETIRED = "**Retired:** "
_TELLS = {kind: f"<!-- squadmem:{kind}" for kind in _COMMENTS} | {"retired": _RETIRED}
_LINES = {kind: rf"\n[ \t]*<!-- squadmem:{kind}({value}) -->" for kind, value in _COMMENTS.items()} | {
    "retired": r"\n?\n[ \t]*\*\*Retired:\*\* (\d{4}-\d\d-\d\d\b.*)"
}


class Marks(NamedTuple):
    by: str = ""
    pinned: bool = False
    fingerprints: Mapping[str, str] = {}  # Of the entries that it supersedes, by the checksum of their id.
    was: tuple[str, ...] = ()
    retirement: str = ""  # When, by whom and why.


NONE = Marks()


def by_line(author: str) -> str:
    return f"<!-- squadmem:by {re.sub(r'[<>]|-(?=-)', '', clip(printable(author), 80))} -->"


def retired_line(retirement: str) -> str:
    return _RETIRED + retirement


def _take(text: str, kind: str) -> tuple[str, list[str]]:
    """The text without the marks of one kind, and their values. In a code fence they are text."""
    if _TELLS[kind] not in text:
        return text, []
    pattern = _LINES[kind] + r"[^\S\n]*(?=\n|\Z)"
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
    if "<!-- squadmem:" not in body and _RETIRED not in body:
        return body, NONE
    body, authors = _take(body, "by")
    body, pins = _take(body, "pinned")
    body, pairs = _take(body, "supersedes")
    body, former = _take(body, "was")
    body, retirements = _take(body, "retired")
    fingerprints = dict(pair.split() for pair in pairs)
    author, retirement = (found[-1] if found else "" for found in (authors, retirements))
    return body, Marks(author, bool(pins), fingerprints, tuple(former), retirement)


def written(text: str, marks: Marks, indent: str = "") -> str:
    """An entry's text, which has no marks, with these."""
    lines = [
        *(["", retired_line(marks.retirement)] if marks.retirement else []),
        *(f"<!-- squadmem:supersedes {name} {text} -->" for name, text in marks.fingerprints.items()),
        *([by_line(marks.by)] if marks.by else []),
        *(f"<!-- squadmem:was {name} -->" for name in dict.fromkeys(marks.was)),
        *([PINNED] if marks.pinned else []),
    ]
    if lines and lines[0] and text.startswith("#") and "\n" not in text:
        text += "\n"  # A heading keeps its blank line.
    return "\n".join([text, *(line and indent + line for line in lines)])


def merged(base: Marks, ours: Marks, theirs: Marks) -> Marks:
    """Each side's change. Of two retirements both reasons stay."""
    retirement = theirs.retirement if ours.retirement == base.retirement else ours.retirement
    if theirs.retirement not in ("", base.retirement, retirement):
        retirement = " Also ".join(sorted(filter(None, (retirement, theirs.retirement))))
    return Marks(
        ours.by,
        theirs.pinned if ours.pinned == base.pinned else ours.pinned,
        {**theirs.fingerprints, **ours.fingerprints},
        tuple(sorted({*ours.was, *theirs.was} - set(base.was) | set(ours.was) & set(theirs.was))),
        retirement,
    )
