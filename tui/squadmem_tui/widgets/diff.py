"""Drawing a unified diff."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from squadmem_tui.widgets.spans import spans

_ROLES = {"+": "good", "-": "error", " ": "muted"}
_LONGEST = 5000  # Characters shown of one line.
_MOST_COMPARED = 40  # Lines, in a stretch whose changed words are marked.


class _Line(NamedTuple):
    """It wraps beside its sign. An unchanged one takes one row however long it is."""

    sign: str
    text: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width, text = max(1, options.max_width - 2), self.text.copy()
        if self.sign == " ":
            text.truncate(width, overflow="ellipsis")
        for n, row in enumerate(text.wrap(console, width, overflow="fold")):
            yield spans(("  " if n else f"{self.sign} ", _ROLES[self.sign]), row)


def diff_lines(diff: str, titles: Mapping[str, str] = {}) -> Iterator[RenderableType]:
    """Each file under its name. An id that `titles` has shows as its memory's title."""
    for memory_id, title in titles.items():
        diff = diff.replace(f"**Supersedes:** {memory_id}\n", f"**Supersedes:** “{title}”\n")
    _, *parts = re.split(r"^--- (.*)\n\+\+\+ (.*)$", diff, flags=re.MULTILINE)
    for at in range(0, len(parts), 3):
        old, new, body = parts[at : at + 3]
        if at:
            yield Text()
        yield _name(old.removeprefix("a/"), new.removeprefix("b/"))
        yield from _hunks(body.strip("\n").split("\n"))


def _name(old: str, new: str) -> Text:
    if old == "/dev/null":
        return spans((new, "heading"), (" (new)", "muted"))
    if new == "/dev/null":
        return spans((old, "heading"), (" (removed)", "muted"))
    return spans((new, "heading"))


def _hunks(lines: list[str]) -> Iterator[RenderableType]:
    for is_changed, stretch in groupby(lines[1:], lambda line: line.startswith(("+", "-"))):
        if is_changed:
            yield from _changed(list(stretch))
            continue
        for line in stretch:
            if line.startswith("@@"):
                yield spans(("  ⋮", "muted"))
            elif line.startswith(" "):
                yield _line(line)


def _line(line: str) -> _Line:
    rest = "…" if len(line) > _LONGEST else ""
    return _Line(line[0], spans((line[1:_LONGEST] + rest, _ROLES[line[0]])))


def _changed(stretch: list[str]) -> Iterator[_Line]:
    if len(stretch) > _MOST_COMPARED:
        yield from map(_line, stretch)
        return
    lines = [_line(line) for line in stretch]
    old, new = ([line.text for line in lines if line.sign == sign] for sign in "-+")
    if old and new:
        _mark_changed_words(old, new)
    yield from lines


def _mark_changed_words(old: list[Text], new: list[Text]) -> None:
    """Only where most words stay. In a text that is all new, marks would say nothing."""
    from rapidfuzz.distance import Indel

    before, after = _words(old), _words(new)
    sequences = [word[0] for _, word in before], [word[0] for _, word in after]
    edits = Indel.editops(*sequences)
    gone = [before[edit.src_pos] for edit in edits if edit.tag == "delete"]
    come = [after[edit.dest_pos] for edit in edits if edit.tag == "insert"]
    if 2 * (len(before) - len(gone)) >= min(len(before), len(after)):
        last_text, last_end = None, 0
        for text, word in (*gone, *come):
            is_next = text is last_text and not text.plain[last_end : word.start()].strip()
            text.stylize("changed", last_end if is_next else word.start(), word.end())
            last_text, last_end = text, word.end()


def _words(texts: list[Text]) -> list[tuple[Text, re.Match[str]]]:
    return [(text, word) for text in texts for word in re.finditer(r"\w+|[^\w\s]+", text.plain)]
