"""Following a reference to a ledger's entry, after a move, a refiling or a corrected heading."""

import contextlib
import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from squadmem.ids.ledgers import Ledgers, Outlined
from squadmem.model import Memory, Reference
from squadmem.text import checksum

_DAY = r"(?:^|-)(\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{4})(?=-|$)"
_NEAR_DAYS = 14
Test = Callable[[Outlined], bool]
Moved = Callable[[str], str | None]  # Where a ledger went along with its Squad.


def split_id(memory_id: str) -> tuple[str, str]:
    """A memory's file and, for a ledger's entry, its slug. A file's own name may hold a `#`."""
    if memory_id.lower().endswith(".md"):
        return memory_id, ""
    path, _, slug = memory_id.rpartition("#")
    return path, slug


def _day_and_title(slug: str) -> tuple[str, str]:
    day = re.search(_DAY, slug)
    if not day:
        return "", slug
    return day[1], (slug[: day.start()] + slug[day.end() :]).strip("-")


def _is_slip(old_day: str, new_day: str) -> bool:
    """Whether a date was added, taken out, turned round, or put right in one part or by a few days."""
    old, new = ({int(part) for part in day.split("-") if part} for day in (old_day, new_day))
    with contextlib.suppress(ValueError):
        if abs(dt.date.fromisoformat(old_day) - dt.date.fromisoformat(new_day)).days <= _NEAR_DAYS:
            return True
    return not old or not new or max(len(old - new), len(new - old)) <= 1


def is_correction(old: str, new: str) -> bool:
    """Whether two slugs of a title differ by a slip of the keys, or by a word or two put in or left out."""
    from rapidfuzz.distance import OSA

    if re.findall(r"\d+", old) != re.findall(r"\d+", new):  # Node 18 is not a typo for Node 20.
        return False
    if OSA.distance(old, new) <= max(len(old) // 10, 2 if len(old) > 8 else 1):
        return True
    shorter, longer = sorted((old.split("-"), new.split("-")), key=len)
    rest = iter(longer)
    return len(longer) - len(shorter) <= min(2, len(shorter) - 1) and all(word in rest for word in shorter)


class _Sought:
    """The signs by which an entry is known for the one that a reference meant."""

    def __init__(self, reference: Reference, source: str) -> None:
        self.path, self.slug = split_id(reference.id)
        self.day, self.title = _day_and_title(self.slug)
        self.fingerprint = reference.fingerprint
        self.source = source

    def was_called(self, entry: Outlined) -> bool:
        return checksum(self.slug) in entry.was

    def same_heading(self, entry: Outlined) -> bool:
        return entry.slug == self.slug

    def same_text(self, entry: Outlined) -> bool:
        """Short texts repeat, so the date or the title must have stayed too."""
        if not self.fingerprint or entry.fingerprint != self.fingerprint:
            return False
        day, title = _day_and_title(entry.slug)
        return day == self.day or is_correction(self.title, title)

    def retitled(self, entry: Outlined) -> bool:
        if self.day not in entry.slug:
            return False
        day, title = _day_and_title(entry.slug)
        return day == self.day and is_correction(self.title, title)

    def redated(self, entry: Outlined) -> bool:
        """The same decision taken again after its successor is another entry."""
        if not self.title or self.title not in entry.slug:
            return False
        day, title = _day_and_title(entry.slug)
        source_day = _day_and_title(split_id(self.source)[1])[0]
        later = len(day) == len(source_day) == 10 and day[4] == "-" and day > source_day
        return title == self.title and not later and _is_slip(self.day, day)


def _searches(sought: _Sought, ledgers: Ledgers, moved: Moved) -> Iterator[tuple[Iterable[Outlined], Test]]:
    """Where to look and for what, the surest first. The whole workspace is read only if that fails."""
    in_place, by_text = sought.path in ledgers, bool(sought.fingerprint)
    # A ledger that moved with its folder most often took the reference along.
    path = sought.path if in_place else split_id(sought.source)[0]
    yield ledgers.named(path, sought.slug), sought.same_text if by_text else sought.same_heading
    home = ledgers.outline(path)
    yield home, sought.same_text
    if in_place:
        yield home, sought.same_heading
    yield home, sought.was_called
    yield ledgers.holding(sought.fingerprint), sought.same_text
    yield ledgers.holding(checksum(sought.slug)), sought.was_called
    if not in_place:
        if not by_text:
            yield ledgers.holding(sought.slug), sought.same_heading
        home = ledgers.outline(moved(sought.path) or "")
        yield home, sought.same_heading
    yield home, sought.retitled
    yield home, sought.redated
    if by_text:  # With other text, an entry of that name in another ledger is another entry.
        return
    if in_place:
        yield ledgers.holding(sought.slug), sought.same_heading
    else:
        yield ledgers.holding(sought.day), sought.retitled


def follow(reference: Reference, source: str, ledgers: Ledgers, moved: Moved) -> str | None:
    """The id that a reference leads to now. None if it leads nowhere, or to several entries alike."""
    sought = _Sought(reference, source)
    for entries, test in _searches(sought, ledgers, moved):
        found = [entry for entry in entries if test(entry) and entry.id != source]
        if found := _nearest(found, sought.path):
            if len(found) == 1:
                return found[0].id
            if test != sought.same_text:  # Twins in text may still be told apart by their headings.
                return None
    return None


def _nearest(entries: list[Outlined], path: str) -> list[Outlined]:
    """Of entries alike in several ledgers, those whose path has the most in common with the old one."""
    parts = set(path.split("/"))
    shared = [len(parts.intersection(entry.path.split("/"))) for entry in entries]
    most = max(shared, default=0)
    return [entry for entry, count in zip(entries, shared, strict=True) if count == most]


def resembling(references: Iterable[Reference], these: Sequence[Memory], ledgers: Ledgers) -> list[Reference]:
    """The references that `follow` could lead to one of these entries."""
    paths = {memory.path for memory in these}
    slugs = {split_id(memory.id)[1] for memory in these}
    days = {_day_and_title(slug)[0] for slug in slugs} - {""}
    fingerprints = {memory.reference.fingerprint for memory in these} - {""}

    def resembles(reference: Reference) -> bool:
        path, slug = split_id(reference.id)
        if path in paths or slug in slugs or reference.fingerprint in fingerprints:
            return True
        return path not in ledgers and _day_and_title(slug)[0] in days

    return [reference for reference in references if resembles(reference)]
