"""Three-way merges by meaning: ledgers by whole entries, STATE by sections.

Sync, the git merge driver and undo all use these. Undo is a merge whose other side is the past.
"""

import datetime as dt
import itertools
from collections import Counter
from collections.abc import Container, Iterable
from typing import NamedTuple

from squadmem.markdown import blocks, items, ledger, marks, state
from squadmem.markdown.lines import merge_lines
from squadmem.markdown.structure import LINE
from squadmem.text import checksum

_PREAMBLE = ""  # The key of what comes before the first section of a STATE.


class _Block(NamedTuple):
    text: str
    date: dt.date | None = None
    depth: int = LINE
    is_entry: bool = True
    name: str = ""  # The checksum of its slug.
    was: tuple[str, ...] = ()


class _Key(NamedTuple):
    """An entry is known by its text, so that one whose edits collide stays in both wordings."""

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
        if joined and part.startswith("|") and joined[-1].rstrip("\n").endswith("|"):  # The same table's row.
            joined[-1] = joined[-1].rstrip("\n") + "\n"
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
    """With the headings that group them, which are merged like entries."""
    found = {}
    seen, entries = Counter[str](), {entry.start: entry for entry in parsed.entries}
    for block, end in parsed.spans():
        text = parsed.text[block.start : end]
        content = blocks.content(marks.without(text, "by"))  # Two people may record the very same.
        seen[content] += 1
        own = _Block(text, None, block.depth, is_entry=False)
        if entry := entries.get(block.start):
            own = _Block(text, entry.date, block.depth, True, checksum(entry.slug), entry.marks.was)
        found[_Key(content, seen[content])] = own
    return found


def merge_ledger(base: str, ours: str, theirs: str, undoing: bool = False, order: str | None = None) -> str:
    """Our entries, less those that they removed, plus those that they added. An edit outranks a removal."""
    if ours == base:
        return theirs
    if theirs in (base, ours):
        return ours
    base_ledger, our_ledger, their_ledger = ledgers = [
        ledger.parse(text, order) for text in (base, ours, theirs)
    ]
    old, mine, other = map(_entries, ledgers)
    kept, added = _kept_and_added(old, mine, other, undoing)
    newest_first = our_ledger.newest_first or (len(our_ledger.entries) < 2 and their_ledger.newest_first)
    depths = {block.depth for block in (*kept.values(), *added.values())}
    if len(depths) > 1 or not (our_ledger.is_flat and their_ledger.is_flat):
        merged = _insert_in_place(kept, added, other, newest_first)
    elif newest_first:
        merged = _insert_by_date([*kept.values()][::-1], [*added.values()][::-1])[::-1]
    else:
        merged = _insert_by_date([*kept.values()], [*added.values()])
    preamble = _merge_preamble(base_ledger.preamble, our_ledger.preamble, their_ledger.preamble)
    text = _join([preamble, *(block.text for block in merged)])
    if text.endswith("\n\n") and not ours.endswith("\n\n"):
        return text.rstrip("\n") + "\n"
    return text


def _kept_and_added(
    old: _Entries, mine: _Entries, other: _Entries, undoing: bool
) -> tuple[_Entries, _Entries]:
    """Our entries that stay, with their rewordings in place, and their entries that still need a place."""
    new = {key: block for key, block in other.items() if key not in old and key not in mine}
    reworded = {key.first_line: key for key in new}
    undone = _removed_by_both(old, mine, other, reworded) if undoing else []
    joined, kept = _changed_on_both_sides(old, mine, other, new), {}
    for (key, block), following in itertools.zip_longest(mine.items(), list(mine)[1:]):
        if key in joined:
            kept[key] = block._replace(text=joined[key] + block.text[len(blocks.content(block.text)) :])
        elif key not in old:
            kept[key] = _without_undone(block, undone)
        elif key in other:
            kept[key] = block
        elif (twin := reworded.pop(key.first_line, None)) and twin in new:
            kept[twin] = new.pop(twin)
        elif (
            not block.is_entry and following and following not in old and mine[following].depth > block.depth
        ):
            kept[key] = block  # They removed a group that we have added to.
    return kept, new


def _changed_on_both_sides(old: _Entries, mine: _Entries, other: _Entries, new: _Entries) -> dict[_Key, str]:
    """Our entries with their changes too, where the two do not collide. Those of theirs leave `new`."""
    joined = {}
    for key in (key for key, block in old.items() if block.is_entry and key not in mine and key not in other):
        ours = _later_form(old[key], {one: block for one, block in mine.items() if one not in old})
        theirs = _later_form(old[key], new)
        if ours and theirs and (text := _merge_entry(old[key], mine[ours], new[theirs])):
            joined[ours] = text
            del new[theirs]
    return joined


def _later_form(base: _Block, changed: _Entries) -> _Key | None:
    """The one entry with its heading, or that says it had it."""
    heading = base.text.partition("\n")[0]
    found = [key for key, block in changed.items() if key.first_line == heading or base.name in block.was]
    return found[0] if len(found) == 1 else None


def _merge_entry(*sides: _Block) -> str | None:
    """From the base, ours and theirs. Its heading, its text and its marks are merged apart."""
    read = [marks.read(blocks.content(side.text)) for side in sides]
    parts = zip(*(text.rstrip().partition("\n") for text, _ in read), strict=True)
    heading, _, body = (merge_lines(*(part + "\n" for part in three)) for three in parts)
    if heading is None or body is None or heading.count("\n") > 1:
        return None
    indent = "  " if sides[1].depth == LINE else ""
    return marks.written((heading + body).rstrip(), marks.merged(*(marked for _, marked in read)), indent)


def _insert_in_place(kept: _Entries, added: _Entries, theirs: _Entries, newest_first: bool) -> list[_Block]:
    """Each after what it follows on their side, so that it stays in its group."""
    after: dict[_Key | None, list[_Block]] = {}
    anchor = None
    for key in theirs:
        if key in added:
            after.setdefault(anchor, []).append(added[key])
        elif key in kept:
            anchor = key
    merged, waiting = [], after.get(None, [])
    for key, block in kept.items():
        while waiting and (key in theirs or _goes_before(waiting[0], block, newest_first)):
            merged.append(first := waiting.pop(0))
            while waiting and waiting[0].depth > first.depth:  # With all that it groups.
                merged.append(waiting.pop(0))
        merged.append(block)
        waiting += after.get(key, [])
    return merged + waiting


def _goes_before(theirs: _Block, ours: _Block, newest_first: bool) -> bool:
    if theirs.depth != ours.depth:
        return theirs.depth > ours.depth
    return bool(
        theirs.date and ours.date and (theirs.date > ours.date if newest_first else theirs.date < ours.date)
    )


def _removed_by_both(old: _Entries, mine: _Entries, other: _Entries, reworded: Container[str]) -> list[str]:
    gone = (key for key in old if key not in mine and key not in other)
    return [blocks.content(old[key].text) for key in gone if key.first_line not in reworded]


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
    has_text = key == _PREAMBLE or _below_heading(section).strip() or any(state.bodies(section).values())
    return blocks.content(section) if has_text or key.startswith("#after") else ""


def _below_heading(section: str) -> str:
    return section.partition("\n")[2]


def _merge_recent(base: str, ours: str, theirs: str) -> str:
    """The recent decisions follow the ledger: each side's additions and removals, newest first."""
    old, mine, other = (items.every(state.bodies(side).get("recent", "")) for side in (base, ours, theirs))
    kept = [item for item in mine if item in other or item not in old]
    kept += [item for item in other if item not in old and item not in mine]
    kept.sort(key=lambda item: item[: len("YYYY-MM-DD")], reverse=True)
    return state.update(ours, {"recent": kept}, "en")


def _merge_free_text(base: str, ours: str, theirs: str) -> str | None:
    """The date of the last session is never a conflict: ours stays."""
    if state.without_stamp(theirs).split() in (state.without_stamp(side).split() for side in (base, ours)):
        return ours
    return merge_lines(*(state.with_stamp_of(ours, side) for side in (base, ours, theirs)))
