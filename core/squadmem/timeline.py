"""What happened, by day: the ledgers' entries as a report, and as each Squad's weeks of activity."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from squadmem.markdown import departed, state
from squadmem.model import Memory, Shown
from squadmem.search import catalogue
from squadmem.search.catalogue import Heading
from squadmem.search.index import Index
from squadmem.text import clip

WEEKS = 10
_LATEST, _LONGEST = 6, 400
_LABELS = {"decision": "Decided: ", "gotcha": "Gotcha: ", "journal": ""}
_HOUSEKEEPING = {
    state.heading(section, language) for section in ("recent", "replaced") for language in ("en", "pt")
}


class Pulse(NamedTuple):
    """One Squad's entries."""

    weeks: list[int]  # How many in each run of seven days. The last ends today.
    latest: list[Heading]


def pulses(index: Index, today: dt.date) -> dict[str, Pulse]:
    found = defaultdict[str, Pulse](lambda: Pulse([0] * WEEKS, []))
    for squad, day, count in catalogue.entries_by_day(index, today - dt.timedelta(7 * WEEKS - 1), today):
        found[squad].weeks[-1 - (today - day).days // 7] += count
    for heading in catalogue.latest_entries(index, _LATEST):
        found[heading.squad or ""].latest.append(heading)
    return dict(found)


def happening(memory: Memory) -> str:
    """In one line. Empty for a journal entry that only keeps what left STATE."""
    text = memory.title
    if memory.kind == "journal" and memory.title in _HOUSEKEEPING:
        return ""
    if memory.kind == "journal" and memory.body:
        own = departed.own_part(memory.body)
        is_borrowed = own.lstrip("-*+ ").startswith(memory.title.removesuffix("…"))
        text = own if is_borrowed or not own else memory.title
    return clip(text, _LONGEST).removeprefix("- ")


def report(entries: Sequence[Shown], scope: str) -> str:
    """As Markdown. The entries come newest first."""
    told = [entry for entry in entries if happening(entry.memory)]
    lines = [f"# {scope}"]
    for day, of_the_day in groupby(told, lambda entry: entry.memory.date):
        lines += ["", f"## {day:%A} {day}" if day else "## Undated", ""]
        for entry in sorted(of_the_day, key=lambda one: (one.memory.squad, one.memory.kind != "journal")):
            memory, mark = entry.memory, entry.out_of_force and f" ({entry.out_of_force})"
            lines.append(f"- **{memory.squad}** · {_LABELS[memory.kind]}{happening(memory)}{mark}")
    return "\n".join(lines if told else [*lines, "", "Nothing was recorded."]) + "\n"
