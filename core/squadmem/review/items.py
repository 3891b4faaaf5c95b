"""The items of each kind that comes from the entries themselves."""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

from squadmem.markdown import departed
from squadmem.model import WITH_ITS_SQUAD, Memory, OnProgress, Problem, Retirement
from squadmem.review import pairs
from squadmem.review.outdated import Outdated
from squadmem.review.verdicts import key_of, key_when_new
from squadmem.search.catalogue import memories
from squadmem.search.index import Index
from squadmem.text import checksum, clip
from squadmem.trails.drafts import Draft

KINDS = ("unclosed", "new", "alike", "repeated", "outdated", "doubtful")
_DAYS_BEFORE_THE_FIRST = 14  # What is older was adopted, and is not news.
_REPEATED = 3


class Item(NamedTuple):
    kind: str
    key: str
    squad: str | None
    text: str
    memories: tuple[Memory, ...] = ()
    draft: Draft | None = None
    problem: Problem | None = None

    def fields(self) -> dict[str, object]:
        ids = [self.problem.path] if self.problem else [one.id for one in self.memories]
        return {"kind": self.kind, "squad": self.squad, "ids": ids, "text": self.text, "key": self.key}


def unclosed(draft: Draft) -> Item:
    text = (
        " ".join([draft.heading, *draft.lines(most=3, longest=200)]).replace("- **", "").replace(":**", ":")
    )
    return Item("unclosed", f"unclosed-{draft.trail.removeprefix('c')}", draft.squad, text, draft=draft)


def doubtful(problem: Problem, squad: str | None) -> Item:
    return Item(
        "doubtful",
        f"doubtful-{checksum(ascii(problem)).removeprefix('c')}",
        squad,
        str(problem),
        problem=problem,
    )


def outdated(found: Outdated) -> Item:
    memory, text = found.memory, f"{clip(found.memory.title, 120)}: {found.text}"
    return Item("outdated", key_of("outdated", [memory], found.cited), memory.squad, text, (memory,))


def _news_of(memory: Memory, me: str, first_day: dt.date) -> str:
    """What someone else did to it. An entry that names no author counts only once reviewing has begun."""
    since, title = first_day - dt.timedelta(_DAYS_BEFORE_THE_FIRST), clip(memory.title, 120)
    if memory.retirement:
        day, by, why, _ = Retirement.read(memory.retirement)
        is_news = by and by != me and day >= str(since) and not why.startswith(WITH_ITS_SQUAD)
        return f"{by} {memory.retired} {title}: {why}".removesuffix(": ") if is_news else ""
    if memory.kind == "journal" and memory.body and not departed.own_part(memory.body):
        return ""  # Only what left STATE.
    if memory.date and (memory.by != me and memory.date >= since if memory.by else memory.date > first_day):
        return f"{memory.by or 'Someone'} wrote the {memory.kind} {title}"
    return ""


def new(index: Index, me: str, first_day: dt.date) -> Iterator[Item]:
    """By Squad, and oldest first."""
    where = """NOT archived AND (kind IN ('note', 'stamper', 'incident') OR id != path)
        AND (retirement != '' OR date > ? OR (author != '' AND date >= ?)) ORDER BY squad, date, path, line"""
    days = str(first_day), str(first_day - dt.timedelta(_DAYS_BEFORE_THE_FIRST))
    for memory in memories(index, where, *days):
        if text := _news_of(memory, me, first_day):
            yield Item("new", key_when_new(memory), memory.squad, text, (memory,))


def likenesses(index: Index, progress: OnProgress) -> Iterator[Item]:
    for group in pairs.groups(pairs.alike(index, progress)):
        members = tuple(dict.fromkeys(memory for pair in group for memory in pair))
        lessons = tuple(one for one in members if one.kind == "gotcha")
        if len(lessons) >= _REPEATED:
            squads = {one.squad for one in lessons}
            text = f"{clip(lessons[0].title, 120)}: {len(lessons)} times"
            yield Item(
                "repeated",
                key_of("repeated", lessons),
                squads.pop() if len(squads) == 1 else None,
                text,
                lessons,
            )
            continue
        for older, newer in group:
            text = f"{clip(older.title, 80)} / {clip(newer.title, 80)}"
            yield Item("alike", key_of("alike", (older, newer)), newer.squad, text, (older, newer))
