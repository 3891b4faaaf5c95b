"""An entry that one side moved to another ledger while the other side corrected it where it was."""

import contextlib

from squadmem.errors import SquadmemError
from squadmem.markdown import ledger
from squadmem.markdown.amending import Amending
from squadmem.markdown.ledger import Entry
from squadmem.text import checksum


def _successor(old: Entry, text: str, order: str | None, moved: bool = False) -> Entry | None:
    """The same entry in this text, under its slug or one that it has been given since."""
    if moved and checksum(old.slug) not in text:
        return None
    for one in ledger.parse(text, order).entries:
        if checksum(old.slug) in one.marks.was or (not moved and one.slug == old.slug):
            return one
    return None


def reunite(texts: dict[str, str], path: str, base: str, mover: str, order: str | None) -> None:
    """Carry such corrections from `path` to the moved entries. `texts` are the merged ledgers, by path."""
    if not any("<!-- squadmem:was" in text for text in texts.values()):
        return
    kept = ledger.parse(mover, order).entries
    names = {name for one in kept for name in (checksum(one.slug), *one.marks.was)}
    for old in ledger.parse(base, order).entries:
        if checksum(old.slug) in names or not (left := _successor(old, texts[path], order)):
            continue
        for other in sorted(texts.keys() - {path}):
            if arrived := _successor(old, texts[other], order, moved=True):
                with contextlib.suppress(SquadmemError):  # Both stay, and the review shows them as alike.
                    there = _corrected(texts[other], other, order, old, left, arrived)
                    here = Amending(ledger.parse(texts[path], order), left.slug, path, order).removed()
                    texts[other], texts[path] = there, here
                break


def _corrected(text: str, path: str, order: str | None, old: Entry, left: Entry, arrived: Entry) -> str:
    def merged(before: str, here: str, there: str) -> str:
        if before != here and before != there and here != there:
            raise SquadmemError("Both sides changed it.")
        return there if here == before else here

    marks = arrived.marks._replace(
        retirement=merged(old.marks.retirement, left.marks.retirement, arrived.marks.retirement),
        pinned=arrived.marks.pinned if left.marks.pinned == old.marks.pinned else left.marks.pinned,
        was=(*arrived.marks.was, checksum(left.slug)),
    )
    title, body = merged(old.title, left.title, arrived.title), merged(old.body, left.body, arrived.body)
    if left.date != old.date:
        raise SquadmemError("Its date changed.")
    text = Amending(ledger.parse(text, order), arrived.slug, path, order).marked(marks)
    return Amending(ledger.parse(text, order), arrived.slug, path, order).reworded(title, body)
