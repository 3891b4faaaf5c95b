"""Three-way merges by meaning: ledgers by whole entries, STATE by sections.

Sync, the git merge driver and undo all use these. Undo is a merge whose other side is the past.
"""

import datetime as dt
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from squadmem.markdown import blocks, ledger, state
from squadmem.markdown.lines import merge_lines


class _Block(NamedTuple):
    text: str
    date: dt.date | None = None


def _join(parts: Iterable[str]) -> str:
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and not joined[-1].endswith("\n"):
            joined.append("\n")
        # A heading gets the blank line before it that it had where it came from.
        if joined and part.startswith("#") and not "".join(joined[-2:]).endswith("\n\n"):
            joined.append("\n")
        joined.append(part)
    return "".join(joined)


def _union(base: str, ours: str, theirs: str) -> str:
    """A merge of free text that never fails: where the sides collide, both stay."""
    merged = merge_lines(base, ours, theirs)
    if merged is None:
        known = set(f"{base}\n{ours}".split("\n"))
        merged = _join([ours, *(line + "\n" for line in theirs.split("\n") if line not in known)])
    return merged


def _entries(parsed: ledger.Ledger) -> dict[tuple[str, int], _Block]:
    """Entries by their text, so that one edited on both sides stays in both wordings."""
    found, seen = {}, Counter[str]()
    for entry in parsed.entries:
        text = parsed.text[entry.start : entry.end]
        key = blocks.content(text)
        seen[key] += 1
        found[key, seen[key]] = _Block(text, entry.date)
    return found


def merge_ledger(base: str, ours: str, theirs: str, undoing: bool = False) -> str:
    """Our entries, less those that they removed, plus those that they added. An edit outranks a removal."""
    if ours == base or theirs in (base, ours):
        return theirs if ours == base else ours
    sides = [ledger.parse(text) for text in (base, ours, theirs)]
    old, mine, other = map(_entries, sides)
    new = [key for key in other if key not in old and key not in mine]
    gone = [key for key in old if key not in other]
    reworded = {key[0].partition("\n")[0]: key for key in new}

    merged: list[_Block] = []
    lost = [
        key[0] for key in gone if undoing and key not in mine and key[0].partition("\n")[0] not in reworded
    ]
    for key, block in mine.items():
        if key not in old:
            # Text typed at the end of the file joined its last entry, and stays when that entry is undone.
            start = next((text for text in lost if block.text.startswith(text + "\n")), "")
            merged.append(_Block(block.text[len(start) :].lstrip("\n")) if start else block)
        elif key in other:
            merged.append(block)
        elif twin := reworded.pop(key[0].partition("\n")[0], None):
            merged.append(other[twin])
            new.remove(twin)

    newest_first = sides[1].newest_first or (len(mine) < 2 and sides[2].newest_first)
    if newest_first:
        merged.reverse()
        new.reverse()
    for key in new:
        block, at = other[key], len(merged)
        while at and block.date and (merged[at - 1].date or dt.date.min) > block.date:
            at -= 1
        merged.insert(at, block)
    if newest_first:
        merged.reverse()

    preamble = _union(*(side.preamble.rstrip("\n") + "\n" if side.preamble else "" for side in sides))
    if preamble.rstrip("\n") == sides[1].preamble.rstrip("\n"):
        preamble = sides[1].preamble
    text = _join([preamble, *(block.text for block in merged)])
    return text.rstrip("\n") + "\n" if text.endswith("\n\n") and not ours.endswith("\n\n") else text


def _sections(text: str) -> dict[str, str]:
    found = {section.key: text[section.start : section.end] for section in state.sections(text)}
    return {"": text[: state.preamble_end(text)], **found}


def merge_state(base: str, ours: str, theirs: str) -> tuple[str, dict[str, str]]:
    """The merged STATE, and their text of each section that both changed. There ours wins."""
    if ours == base or theirs in (base, ours):
        return (theirs if ours == base else ours), {}
    old, mine, other = map(_sections, (base, ours, theirs))
    order, at = list(mine), 0
    for key in other:
        if key not in order:
            order.insert(at, key)
        at = order.index(key) + 1
    merged, losers = [], {}
    for key in order:
        was, now, then = (side.get(key, "") for side in (old, mine, other))
        if then.strip() in (was.strip(), now.strip()):
            merged.append(now)
        elif now.strip() == was.strip() or not now:
            merged.append(then)
        elif key == "recent":
            merged.append(_merge_recent(was, now, then))
        elif key == "replaced":
            merged.append(_join([now, then.partition("\n")[2]]))
        elif (
            key not in state.HEADINGS
            and (then or not key)
            and (both := _merge_free_text(was, now, then)) is not None
        ):
            merged.append(both)
        else:
            merged.append(now)
            losers[key] = blocks.content(then) if (then.partition("\n")[2] if key else then).strip() else ""
    return _join(merged).rstrip("\n") + "\n", losers


def _merge_recent(base: str, ours: str, theirs: str) -> str:
    """The recent decisions follow the ledger: each side's additions and removals, newest first."""
    old, mine, other = (state.items(state.bodies(side).get("recent", "")) for side in (base, ours, theirs))
    kept = [item for item in mine if item in other or item not in old]
    kept += [item for item in other if item not in old and item not in mine]
    return state.update(ours, {"recent": sorted(kept, key=lambda item: item[:10], reverse=True)}, "en")


def _merge_free_text(base: str, ours: str, theirs: str) -> str | None:
    """The date of the last session is never a conflict: ours stays."""
    if state.without_stamp(theirs).split() in (state.without_stamp(side).split() for side in (base, ours)):
        return ours
    return merge_lines(*(state.with_stamp_of(ours, side) for side in (base, ours, theirs)))
