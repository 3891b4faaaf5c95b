"""Differences between two runs of lines, and the three-way merge built on them."""

from collections.abc import Sequence
from typing import NamedTuple

from squadmem import text as words

# Past this many line pairs a changed region counts as one hunk, since matching it is quadratic.
_MOST_PAIRS = 4_000_000


class Hunk(NamedTuple):
    """A run of old lines, and the run of new lines that it became."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    import difflib

    start = 0
    old_end, new_end = len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while min(old_end, new_end) > start and old[old_end - 1] == new[new_end - 1]:
        old_end -= 1
        new_end -= 1
    if (old_end - start) * (new_end - start) > _MOST_PAIRS:
        return [Hunk(start, old_end, start, new_end)]
    matcher = difflib.SequenceMatcher(None, old[start:old_end], new[start:new_end])
    return [
        Hunk(a + start, b + start, c + start, d + start)
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag != "equal"
    ]


def keep_both(first: str, second: str) -> str:
    """Every line of both texts, each in its own order. What they have in common stands once."""
    one, other = first.split("\n"), second.split("\n")
    for hunk in reversed(hunks(one, other)):
        one[hunk.old_end : hunk.old_end] = other[hunk.new_start : hunk.new_end]
    return "\n".join(one)


def merge_lines(base: str, ours: str, theirs: str) -> str | None:
    """Both sides' changes, or None where they changed the same lines differently."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    old = words.lines(base)
    changes = {
        (hunk.old_start, hunk.old_end, "".join(side[hunk.new_start : hunk.new_end]))
        for side in (words.lines(ours), words.lines(theirs))
        for hunk in hunks(old, side)
    }
    merged = []
    done = 0
    for start, end, replacement in sorted(changes):
        if start < done:
            return None
        merged += [*old[done:start], replacement]
        done = end
    return _join([*merged, *old[done:]])


def _join(parts: list[str]) -> str:
    """A side's last line may lack its newline, and needs one if something now follows it."""
    *body, last = [part for part in parts if part] or [""]
    return "".join(part if part.endswith("\n") else part + "\n" for part in body) + last


def unified(old: str, new: str, context: int = 2) -> list[str]:
    """The body of a unified diff."""
    before = [line.rstrip("\n") for line in words.lines(old)]
    after = [line.rstrip("\n") for line in words.lines(new)]
    diff = []
    for group in _neighbours(hunks(before, after), 2 * context):
        diff += _group_diff(group, before, after, context)
    return diff


def _neighbours(found: list[Hunk], gap: int) -> list[list[Hunk]]:
    """The hunks in groups, within which at most `gap` lines part each from the next."""
    groups: list[list[Hunk]] = []
    for hunk in found:
        if groups and hunk.old_start - groups[-1][-1].old_end <= gap:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    return groups


def _group_diff(group: list[Hunk], before: list[str], after: list[str], context: int) -> list[str]:
    first, last = group[0], group[-1]
    lead = min(context, first.old_start)
    tail = min(context, len(before) - last.old_end)
    old_range = _range(first.old_start - lead, last.old_end + tail)
    new_range = _range(first.new_start - lead, last.new_end + tail)
    diff = [f"@@ -{old_range} +{new_range} @@"]
    at = first.old_start - lead
    for hunk in group:
        diff += [" " + line for line in before[at : hunk.old_start]]
        diff += ["-" + line for line in before[hunk.old_start : hunk.old_end]]
        diff += ["+" + line for line in after[hunk.new_start : hunk.new_end]]
        at = hunk.old_end
    return diff + [" " + line for line in before[at : at + tail]]


def _range(start: int, end: int) -> str:
    """Lines count from 1, and an empty range names the line before it."""
    if start == end:
        return f"{start},0"
    return f"{start + 1},{end - start}"
