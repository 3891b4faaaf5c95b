"""Three-way merges by meaning: ledgers by whole entries, STATE by sections.

Sync, the git merge driver and undo all use these. Undo is a merge whose other side is the past.
"""

import datetime as dt
from collections import Counter
from collections.abc import Container, Iterable
from typing import NamedTuple

from squadmem.markdown import blocks, ledger, state
from squadmem.markdown.lines import merge_lines

_PREAMBLE = ""  # The key of what comes before the first section of a STATE.


class _Block(NamedTuple):
    text: str
    date: dt.date | None = None


class _Key(NamedTuple):
    """An entry is known by its text, so that one edited on both sides stays in both wordings."""

    content: str
    occurrence: int

    @property
    def first_line(self) -> str:
        return self.content.partition("\n")[0]


_Entries = dict[_Key, _Block]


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


def _entries(parsed: ledger.Ledger) -> _Entries:
    found = {}
    seen = Counter[str]()
    for entry in parsed.entries:
        text = parsed.text[entry.start : entry.end]
        content = blocks.content(text)
        seen[content] += 1
        found[_Key(content, seen[content])] = _Block(text, entry.date)
    return found


def merge_ledger(base: str, ours: str, theirs: str, undoing: bool = False) -> str:
    """Our entries, less those that they removed, plus those that they added. An edit outranks a removal."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    base_ledger, our_ledger, their_ledger = map(ledger.parse, (base, ours, theirs))
    old, mine, other = map(_entries, (base_ledger, our_ledger, their_ledger))
    kept, added = _kept_and_added(old, mine, other, undoing)
    if our_ledger.newest_first or (len(mine) < 2 and their_ledger.newest_first):
        merged = _insert_by_date(kept[::-1], added[::-1])[::-1]
    else:
        merged = _insert_by_date(kept, added)
    preamble = _merge_preamble(base_ledger.preamble, our_ledger.preamble, their_ledger.preamble)
    text = _join([preamble, *(block.text for block in merged)])
    if text.endswith("\n\n") and not ours.endswith("\n\n"):
        return text.rstrip("\n") + "\n"
    return text


def _kept_and_added(
    old: _Entries, mine: _Entries, other: _Entries, undoing: bool
) -> tuple[list[_Block], list[_Block]]:
    """Our entries that stay, with their rewordings in place, and their entries that still need a place."""
    new = {key: block for key, block in other.items() if key not in old and key not in mine}
    reworded = {key.first_line: key for key in new}
    undone = _removed_by_both(old, mine, other, reworded) if undoing else []
    kept = []
    for key, block in mine.items():
        if key not in old:
            kept.append(_without_undone(block, undone))
        elif key in other:
            kept.append(block)
        elif twin := reworded.pop(key.first_line, None):
            kept.append(new.pop(twin))
    return kept, list(new.values())


def _removed_by_both(old: _Entries, mine: _Entries, other: _Entries, reworded: Container[str]) -> list[str]:
    gone = (key for key in old if key not in mine and key not in other)
    return [key.content for key in gone if key.first_line not in reworded]


def _without_undone(block: _Block, undone: list[str]) -> _Block:
    """Text typed at the end of the file joined its last entry, and stays when that entry is undone."""
    start = next((content for content in undone if block.text.startswith(content + "\n")), "")
    if not start:
        return block
    return _Block(block.text.removeprefix(start).lstrip("\n"))


def _insert_by_date(kept: list[_Block], added: list[_Block]) -> list[_Block]:
    """Both run oldest first. An entry with no date goes at the end."""
    merged = list(kept)
    for block in added:
        at = len(merged)
        while at and block.date and (merged[at - 1].date or dt.date.min) > block.date:
            at -= 1
        merged.insert(at, block)
    return merged


def _merge_preamble(base: str, ours: str, theirs: str) -> str:
    """The blank lines at its end belong to the first entry, and are no change."""
    trimmed = [side.rstrip("\n") + "\n" if side else "" for side in (base, ours, theirs)]
    merged = _union(*trimmed)
    return ours if merged.rstrip("\n") == ours.rstrip("\n") else merged


def _sections(text: str) -> dict[str, str]:
    found = {section.key: text[section.start : section.end] for section in state.sections(text)}
    return {_PREAMBLE: text[: state.preamble_end(text)], **found}


def merge_state(base: str, ours: str, theirs: str) -> tuple[str, dict[str, str]]:
    """The merged STATE, and their text of each section that both changed. There ours wins."""
    if ours == base:
        return theirs, {}
    if theirs in (base, ours):
        return ours, {}
    old, mine, other = map(_sections, (base, ours, theirs))
    merged = []
    losers = {}
    for key in _merged_order(mine, other):
        our_text, their_text = mine.get(key, ""), other.get(key, "")
        section = _merge_section(key, old.get(key, ""), our_text, their_text)
        if section is None:
            section = our_text
            losers[key] = _losing_text(key, their_text)
        merged.append(section)
    return _join(merged).rstrip("\n") + "\n", losers


def _merged_order(ours: Iterable[str], theirs: Iterable[str]) -> list[str]:
    """Our order, with each section that only they have after the one that it follows there."""
    order = list(ours)
    at = 0
    for key in theirs:
        if key not in order:
            order.insert(at, key)
        at = order.index(key) + 1
    return order


def _merge_section(key: str, base: str, ours: str, theirs: str) -> str | None:
    """The section with both sides' changes, or None where they collide."""
    if theirs.strip() in (base.strip(), ours.strip()):
        return ours
    if ours.strip() == base.strip() or not ours:
        return theirs
    if key == "recent":
        return _merge_recent(base, ours, theirs)
    if key == "replaced":
        return _join([ours, _below_heading(theirs)])
    if key not in state.HEADINGS and (theirs or key == _PREAMBLE):
        return _merge_free_text(base, ours, theirs)
    return None


def _losing_text(key: str, section: str) -> str:
    """A heading with nothing below it is not worth keeping."""
    body = section if key == _PREAMBLE else _below_heading(section)
    return blocks.content(section) if body.strip() else ""


def _below_heading(section: str) -> str:
    return section.partition("\n")[2]


def _merge_recent(base: str, ours: str, theirs: str) -> str:
    """The recent decisions follow the ledger: each side's additions and removals, newest first."""
    old, mine, other = (state.items(state.bodies(side).get("recent", "")) for side in (base, ours, theirs))
    kept = [item for item in mine if item in other or item not in old]
    kept += [item for item in other if item not in old and item not in mine]
    kept.sort(key=lambda item: item[: len("YYYY-MM-DD")], reverse=True)
    return state.update(ours, {"recent": kept}, "en")


def _merge_free_text(base: str, ours: str, theirs: str) -> str | None:
    """The date of the last session is never a conflict: ours stays."""
    if state.without_stamp(theirs).split() in (state.without_stamp(side).split() for side in (base, ours)):
        return ours
    return merge_lines(*(state.with_stamp_of(ours, side) for side in (base, ours, theirs)))
