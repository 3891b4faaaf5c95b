"""Markdown's block structure: code fences, headings, and escaping text so that it stays in its block."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# Anchoring on a literal newline lets the regex engine skip ahead, which `^` does not.
_FENCE = re.compile(r"\n[ \t]*(?:(`{3,})([^`\n]*)|(~{3,})([^\n]*))(?=\n|\Z)")
_COLOUR = r"(?:\x1b\[[0-9;]*m)?"  # Pasted from a terminal.
_HEADING = re.compile(r"\n {0,3}" + _COLOUR + r"(?:(#{1,6})(?:[ \t\xa0]+|(?=\n|\Z))|(#{2,6})(?=\w))([^\n]*)")
_STRUCTURE = r"(?=\\*(?:#{1,6}(?:\s|$)|#{2,6}\w|```|~~~|<!--|[<>|=]{7}|(?:---+|\*\*\*+|___+)\s*$))"
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: .*)?$", re.MULTILINE)
BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])[ \t\xa0]+")


class Heading(NamedTuple):
    start: int
    end: int  # Where the heading's line ends, before its newline.
    level: int
    title: str


class _FenceLine(NamedTuple):
    start: int
    end: int
    marker: str
    language: str


def fences(text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The spans of closed code fences, and the offsets of fences that are never closed.

    An unclosed fence hides nothing. It ends where a fence like it opens with a language name.
    """
    if "```" not in text and "~~~" not in text:
        return [], []
    lines = [
        _FenceLine(match.start(), match.end() - 1, match[1] or match[3], (match[2] or match[4] or "").strip())
        for match in _FENCE.finditer("\n" + text)
    ]
    closed, unclosed = [], []
    hopeless: dict[str, int] = {}
    at = 0
    while at < len(lines):
        closing = _next_like(lines, at, hopeless)
        if closing is None or lines[closing].language:
            unclosed.append(lines[at].start)
            at += 1
        else:
            closed.append((lines[at].start, lines[closing].end))
            at = closing + 1
    return closed, unclosed


def _next_like(lines: list[_FenceLine], at: int, hopeless: dict[str, int]) -> int | None:
    """The next line whose marker could close this one.

    `hopeless` has each character's shortest marker that was sought in vain, which keeps the time linear.
    """
    marker = lines[at].marker
    character = marker[0]
    if character in hopeless and len(marker) >= hopeless[character]:
        return None
    for later in range(at + 1, len(lines)):
        if lines[later].marker.startswith(marker):
            return later
    hopeless[character] = len(marker)
    return None


def pieces(text: str) -> Iterator[tuple[int, str, bool]]:
    """The text in order as (offset, piece, is it a code fence)."""
    at = 0
    closed, _ = fences(text)
    for start, end in closed:
        yield at, text[at:start], False
        yield start, text[start:end], True
        at = end
    yield at, text[at:], False


def fence_for(text: str) -> str:
    """A fence that nothing in the text can close."""
    return "`" * (max(map(len, re.findall("```+", text)), default=2) + 1)


def comments(text: str) -> tuple[list[tuple[int, int]], list[int]]:
    """The spans of the comments that start a line, and the offsets of those that are never closed."""
    return _comments(_blanked(text, fences(text)[0])) if "<!--" in text else ([], [])


def _comments(unfenced: str) -> tuple[list[tuple[int, int]], list[int]]:
    starts = [match.end() - 5 for match in re.finditer(r"\n[ \t]*<!--", "\n" + unfenced)]
    closed, unclosed = [], []
    for start, following in zip(starts, [*starts[1:], len(unfenced)], strict=False):
        if (end := unfenced.find("-->", start, following)) >= 0:
            closed.append((start, end + len("-->")))
        else:
            unclosed.append(start)
    return closed, unclosed


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], " " * (end - start)]
        at = end
    return "".join(parts) + text[at:] if spans else text


def only_prose(text: str) -> str:
    """The text with spaces in place of its code fences and comments, so that offsets stay."""
    unfenced = _blanked(text, fences(text)[0])
    return _blanked(unfenced, _comments(unfenced)[0]) if "<!--" in text else unfenced


def headings(text: str, start: int = 0) -> list[Heading]:
    found = []
    for match in _HEADING.finditer("\n" + only_prose(text[start:])):
        marker = match[1] or match[2]
        title = match[3].strip().removesuffix(" " + marker).strip()
        found.append(Heading(start + match.start(), start + match.end() - 1, len(marker), title))
    return found


def underlined(text: str, start: int = 0) -> list[Heading]:
    """Lines that stand alone over dashes or equals signs. Each ends where its underline does."""
    if "\n--" not in text and "\n=" not in text:
        return []
    pattern = r"\n[ \t]*\n((?![-*+] |\d+\. .*\.$)[^\s#>|<=-].{0,120})(?<![.,;])\n(=+|-{3,})[ \t]*(?=\n|\Z)"
    return [
        Heading(
            start + found.start(1) - 2, start + found.end() - 2, 1 if "=" in found[2] else 2, found[1].strip()
        )
        for found in re.finditer(pattern, "\n\n" + only_prose(text[start:]))
    ]


def heading(level: int, title: str) -> str:
    """A heading that reads back as `title`, even if that ends in what looks like closing marks."""
    marker = "#" * level
    return f"{marker} {title} {marker}" if title.endswith(" " + marker) else f"{marker} {title}"


def demote(text: str, top: int) -> str:
    """The text with no heading above level `top`, so that it can stand inside another document."""
    found = headings(text)
    shift = top - min((old.level for old in found), default=top)
    if shift <= 0:
        return text
    parts = []
    at = 0
    for old in found:
        parts += [text[at : old.start], heading(min(6, old.level + shift), old.title)]
        at = old.end
    return "".join(parts) + text[at:]


def cut(text: str, limit: int) -> str:
    """At most `limit` characters, ending between lines or words and never inside a code fence."""
    if len(text) <= limit:
        return text
    end = _break_before(text, max(0, limit - 2))
    closed, _ = fences(text)
    end = next((start for start, stop in closed if start < end <= stop), end)
    kept = text[:end].rstrip()
    if not kept:
        return ""
    return kept + ("\n…" if kept.endswith(("```", "~~~")) else " …")


def cut_to(text: str, room: int, measure: Callable[[str], int], cut: Callable[[str, int], str] = cut) -> str:
    """Within a room that is counted in other units, of which one character may take several."""
    characters = room = max(0, room)
    while (size := measure(kept := cut(text, characters))) > room:
        characters = min(len(kept) - 1, len(kept) * room // size)
    return kept


def _break_before(text: str, end: int) -> int:
    """The last line break, or else the last space, that keeps at least half of the text up to `end`."""
    for gap in ("\n", " "):
        at = text.rfind(gap, end // 2, end)
        if at > 0:
            return at
    return end


def paragraphs(text: str) -> list[str]:
    """Blocks between blank lines. A code fence is always one whole block."""
    found: list[str] = []
    for _, piece, fenced in pieces(text):
        found += [piece] if fenced else re.split(r"\n[^\S\n]*\n", piece)
    return [block.strip("\n").rstrip() for block in found if block.strip()]


def content(text: str) -> str:
    """A block's text without the blank lines around it, or the rule that parts it from the next."""
    text = text.rstrip()
    rest, _, last = text.rpartition("\n")
    if re.fullmatch(r"---+|\*\*\*+|___+", last):
        text = rest.rstrip()
    first_character = len(text) - len(text.lstrip())
    return text[text.rfind("\n", 0, first_character) + 1 :]


def _outside_fences(pattern: str, replacement: str, text: str) -> str:
    return "".join(
        piece if fenced else re.sub(pattern, replacement, piece, flags=re.MULTILINE)
        for _, piece, fenced in pieces(text)
    )


def escape(text: str) -> str:
    """Put a backslash before each line that would start an entry, a section or an endless fence."""
    return _outside_fences(r"^([ \t]*)" + _STRUCTURE, r"\1\\", text)


def with_headings(escaped: str, top: int) -> str:
    """Its headings of this level and below are headings again."""
    return _outside_fences(rf"^\\(?=#{{{top},6}} )", "", escaped) if top <= 6 else escaped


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
    if not text or text.endswith("\n\n"):
        gap = ""
    elif text.endswith("\n"):
        gap = "\n"
    else:
        gap = "\n\n"
    return f"{text}{gap}{block}\n"


def insert(text: str, at: int, block: str) -> str:
    """`block` before the line that starts at `at`, between blank lines."""
    return append(text[:at], block) + ("\n" + text[at:] if text[at:] else "")
