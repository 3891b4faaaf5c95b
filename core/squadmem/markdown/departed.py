"""What has left a STATE, and the lines at the end of a journal entry that keep it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from squadmem.markdown import blocks, items, state, tables
from squadmem.text import one_line

TITLES = {"en": "Replaced in STATE", "pt": "Substituído no STATE"}
_LABELS = {
    "status": {"en": "Was the status", "pt": "Era o status"},
    "in_progress": {"en": "Was in progress", "pt": "Estava em progresso"},
    "next": {"en": "Was the next focus", "pt": "Era o próximo foco"},
    "problems": {"en": "Was an open problem", "pt": "Era um problema aberto"},
}
_OPENINGS = tuple(f"- **{label}:**" for labels in _LABELS.values() for label in labels.values())


class Departed(NamedTuple):
    field: str
    text: str


def between(old: str, new: str) -> list[Departed]:
    """The text of one STATE's fields that a later one lacks. An item that changed lists has not left."""
    before, after = state.bodies(old), state.bodies(new)
    listed = {one_line(item) for field in state.LIST_FIELDS for item in items.every(after.get(field, ""))}
    return [
        Departed(field, text)
        for field in state.FIELDS
        for text in _lost(field, before.get(field, ""), after.get(field, ""), listed)
    ]


def _lost(field: str, old: str, new: str, listed: set[str]) -> Iterator[str]:
    listed_before = items.every(old)
    if not listed_before or one_line(old) == one_line(new):
        return
    if field not in state.LIST_FIELDS:
        if not one_line(new).startswith(one_line(old) + " "):  # Else it was only added to.
            yield old
    elif gone := [item for item in listed_before if one_line(item) not in listed]:
        yield from (
            [old] if blocks.headings(old) or any(tables.find(old)) else gone
        )  # There an item says more.


def trailer(departed: Sequence[Departed], language: str) -> str:
    """A line for each. Text with a structure of its own stands in a fence, as it was."""
    lines = []
    for field, text in departed:
        label = f"- **{_LABELS[field][language]}:**"
        if re.search(r"\n\s*(?:\n|[-*+#>|`~]|\d+[.)])|^(?:#|```|~~~)", text):
            fence = blocks.fence_for(text)
            lines.append(f"{label}\n\n{fence}\n{text}\n{fence}\n")
        else:
            lines.append(f"{label} {one_line(text)}")
    return "\n".join(lines).rstrip()


def own_part(body: str) -> str:
    """A journal entry without its trailer."""
    starts = (at for opening in _OPENINGS if (at := f"\n\n{body}".find(f"\n\n{opening}")) >= 0)
    return body[: min(starts, default=len(body))].rstrip()
