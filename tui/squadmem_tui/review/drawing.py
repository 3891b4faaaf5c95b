"""How the items of the review are drawn."""

import re
from collections.abc import Iterator

from rich.console import RenderableType
from rich.text import Text

from squadmem.model import Memory
from squadmem.store.health import Alert
from squadmem.store.review import Item
from squadmem.text import fold
from squadmem_tui.widgets.spans import RIGHT, inline, marked, spans

_ROLES = {"unclosed": "warning", "new": "primary", "outdated": "warning", "doubtful": "error"}
_WORD, _LONGEST = re.compile(r"\w+"), 6000


def row(item: Item | Alert, is_selected: bool) -> Text:
    if isinstance(item, Alert):
        return spans(("  alert     ", "muted"), item.title, RIGHT, (f"{len(item.items):,}", "muted"))
    kind = f"{item.kind:10}", _ROLES.get(item.kind, "secondary")
    text, who = item.text, ""
    if item.kind == "new" and not item.memories[0].retirement:
        text, who = item.memories[0].title, item.memories[0].by
    where = " · ".join(part[:16] for part in (who, (item.squad or "").rpartition("/")[2]) if part)
    return spans(("* " if is_selected else "  ", "key"), kind, inline(text[:300]), RIGHT, (where, "muted"))


def origin(memory: Memory) -> str:
    return " · ".join(str(part) for part in (memory.kind, memory.date, memory.by, memory.squad) if part)


def against(memory: Memory, other: Memory) -> Iterator[RenderableType]:
    """Its text, with the words marked that the other lacks."""
    theirs = set(_WORD.findall(fold(f"{other.title} {other.body[:_LONGEST]}")))

    def differing(text: str, role: str = "") -> Text:
        return marked(
            text, [word.span() for word in _WORD.finditer(text) if fold(word[0]) not in theirs], role
        )

    yield from (differing(memory.title, "title"), spans((origin(memory), "muted")), Text())
    yield from map(differing, memory.body[:_LONGEST].replace("**", "").split("\n"))
    if len(memory.body) > _LONGEST:
        yield spans(("… enter reads it in full", "muted"))


def details(item: Item | Alert) -> str:
    """As Markdown."""
    if isinstance(item, Alert):
        found = "\n".join(f"- `{one.id}` {one.detail}" for one in item.items[:200])
        return f"> {item.remedy}\n\n{found}"
    if item.draft:
        return "\n".join([f"> {item.draft.heading}\n", *item.draft.lines()])
    if item.problem:
        return f"> {item.problem.cause}.\n\n{item.problem.remedy}"
    lead = f"> {item.text}\n\n" if item.kind == "outdated" or item.memories[0].retirement else ""
    return lead + "\n\n".join(f"{one.markdown()}\n\n*{origin(one)}*" for one in item.memories)
