"""Markdown's block structure: code fences, headings, and escaping text so that it stays in its block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Anchoring on a literal newline lets the regex engine skip ahead, which `^` does not.
_FENCE = re.compile(r"\n[ \t]*(?:(`{3,})([^`\n]*)|(~{3,})([^\n]*))(?=\n|\Z)")
_HEADING = re.compile(r"\n {0,3}(?:(#{1,6})(?:[ \t\xa0]+|(?=\n|\Z))|(#{2,6})(?=\w))([^\n]*)")
_STRUCTURE = r"(?=\\*(?:#{1,6}(?:\s|$)|#{2,6}\w|```|~~~|<!--|[<>|=]{7}|(?:---+|\*\*\*+|___+)\s*$))"
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: .*)?$", re.MULTILINE)
BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t\xa0]+")


class Heading(NamedTuple):
    start: int
    end: int  # Where the heading's line ends, before its newline.
    level: int
    title: str


def fences(text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The spans of closed code fences, and the offsets of fences that are never closed.

    An unclosed fence hides nothing. It ends where a fence like it opens with a language name.
    """
    if "```" not in text and "~~~" not in text:
        return [], []
    marks = [
        (m.start(), m.end() - 1, m[1] or m[3], (m[2] or m[4] or "").strip())
        for m in _FENCE.finditer("\n" + text)
    ]
    closed, unclosed, at = [], [], 0
    hopeless: dict[str, int] = {}  # Remembering a failed search keeps the time linear.
    while at < len(marks):
        start, _, marker, _ = marks[at]
        rest = range(at + 1, len(marks)) if len(marker) < hopeless.get(marker[0], len(text) + 1) else ()
        match = next((n for n in rest if marks[n][2].startswith(marker)), None)
        if match is None:
            hopeless[marker[0]] = min(len(marker), hopeless.get(marker[0], len(marker)))
        if match is None or marks[match][3]:
            unclosed.append(start)
            at += 1
        else:
            closed.append((start, marks[match][1]))
            at = match + 1
    return closed, unclosed


def pieces(text: str) -> Iterator[tuple[int, str, bool]]:
    """The text in order as (offset, piece, is it a code fence)."""
    at = 0
    for start, end in fences(text)[0]:
        yield at, text[at:start], False
        yield start, text[start:end], True
        at = end
    yield at, text[at:], False


def headings(text: str, start: int = 0) -> list[Heading]:
    found = []
    for offset, piece, fenced in pieces(text[start:]):
        for match in () if fenced else _HEADING.finditer("\n" + piece):
            marker, at = match[1] or match[2], start + offset
            title = match[3].strip().removesuffix(" " + marker).strip()
            found.append(Heading(at + match.start(), at + match.end() - 1, len(marker), title))
    return found


def heading(level: int, title: str) -> str:
    """A heading that reads back as `title`, even if that ends in what looks like closing marks."""
    marker = "#" * level
    return f"{marker} {title} {marker}" if title.endswith(" " + marker) else f"{marker} {title}"


def demote(text: str, top: int) -> str:
    """The text with no heading above level `top`, so that it can stand inside another document."""
    found = headings(text)
    shift = max(0, top - min((h.level for h in found), default=top))
    parts, at = [], 0
    for h in found if shift else ():
        parts += [text[at : h.start], heading(min(6, h.level + shift), h.title)]
        at = h.end
    return "".join(parts) + text[at:]


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, ending between lines or words and never inside a code fence."""
    if len(text) <= limit:
        return text
    end = max(0, limit - 2)
    end = next(
        (at for at in (text.rfind("\n", end // 2, end), text.rfind(" ", end // 2, end)) if at > 0), end
    )
    end = next((start for start, stop in fences(text)[0] if start < end <= stop), end)
    kept = text[:end].rstrip()
    return kept + ("\n…" if kept.endswith(("```", "~~~")) else " …") if kept else ""


def paragraphs(text: str) -> list[str]:
    """Blocks between blank lines. A code fence is always one whole block."""
    return [
        block.strip("\n").rstrip()
        for _, piece, fenced in pieces(text)
        for block in ([piece] if fenced else re.split(r"\n[^\S\n]*\n", piece))
        if block.strip()
    ]


def content(text: str) -> str:
    """A block's text without the blank lines around it, or the rule that parts it from the next."""
    text = text.rstrip()
    rest, _, last = text.rpartition("\n")
    if re.fullmatch(r"---+|\*\*\*+|___+", last):
        text = rest.rstrip()
    return text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :]


def _outside_fences(pattern: str, replacement: str, text: str) -> str:
    return "".join(
        piece if fenced else re.sub(pattern, replacement, piece, flags=re.MULTILINE)
        for _, piece, fenced in pieces(text)
    )


def escape(text: str) -> str:
    """Put a backslash before each line that would start an entry, a section or an endless fence."""
    return _outside_fences(r"^([ \t]*)" + _STRUCTURE, r"\1\\", text)


def unescape(text: str) -> str:
    return _outside_fences(r"^([ \t]*)\\" + _STRUCTURE, r"\1", text) if "\\" in text else text


def conflict_at(text: str) -> int | None:
    """Where git's conflict markers start, outside code fences."""
    if "<<<<<<<" in text or ">>>>>>>" in text:
        for offset, piece, fenced in pieces(text):
            if not fenced and (match := _CONFLICT.search(piece)):
                return offset + match.start()
    return None


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def append(text: str, block: str) -> str:
    """`block` at the end, after one blank line. No existing character changes."""
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    return f"{text}{gap}{block}\n"


def insert(text: str, at: int, block: str) -> str:
    """`block` before the line that starts at `at`, between blank lines."""
    return append(text[:at], block) + ("\n" + text[at:] if text[at:] else "")
