"""Differences between two runs of lines, and the three-way merge built on them."""

from collections.abc import Sequence

from squadmem import text as words

Hunk = tuple[int, int, int, int]

# Past this many line pairs a changed region counts as one hunk, since matching it is quadratic.
_MOST_PAIRS = 4_000_000


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    """Each (a, b, c, d) says that old[a:b] became new[c:d]."""
    import difflib

    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while min(old_end, new_end) > start and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    if (old_end - start) * (new_end - start) > _MOST_PAIRS:
        return [(start, old_end, start, new_end)]
    matcher = difflib.SequenceMatcher(None, old[start:old_end], new[start:new_end])
    return [
        (a + start, b + start, c + start, d + start)
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag != "equal"
    ]


def keep_both(first: str, second: str) -> str:
    """Every line of both texts, each in its own order. What they have in common stands once."""
    one, other = first.split("\n"), second.split("\n")
    for _, end, start, stop in reversed(hunks(one, other)):
        one[end:end] = other[start:stop]
    return "\n".join(one)


def merge_lines(base: str, ours: str, theirs: str) -> str | None:
    """Both sides' changes, or None where they changed the same lines differently."""
    if ours == base or theirs in (base, ours):
        return theirs if ours == base else ours
    old = words.lines(base)
    changes = {
        (a, b, "".join(side[c:d]))
        for side in (words.lines(ours), words.lines(theirs))
        for a, b, c, d in hunks(old, side)
    }
    merged, done = [], 0
    for start, end, replacement in sorted(changes):
        if start < done:
            return None
        merged += [*old[done:start], replacement]
        done = end
    *body, last = [part for part in (*merged, *old[done:]) if part] or [""]
    return "".join(part if part.endswith("\n") else part + "\n" for part in body) + last


def unified(old: str, new: str, context: int = 2) -> list[str]:
    """The body of a unified diff."""
    before, after = ([line.rstrip("\n") for line in words.lines(side)] for side in (old, new))
    groups: list[list[Hunk]] = []
    for hunk in hunks(before, after):
        if groups and hunk[0] - groups[-1][-1][1] <= 2 * context:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    out = []
    for group in groups:
        lead, tail = min(context, group[0][0]), min(context, len(before) - group[-1][1])
        at, to = group[0][0] - lead, group[0][2] - lead
        gone, come = group[-1][1] + tail - at, group[-1][3] + tail - to
        out.append(f"@@ -{at + bool(gone)},{gone} +{to + bool(come)},{come} @@")
        for a, b, c, d in group:
            out += [" " + line for line in before[at:a]]
            out += ["-" + line for line in before[a:b]] + ["+" + line for line in after[c:d]]
            at = b
        out += [" " + line for line in before[at : at + tail]]
    return out
