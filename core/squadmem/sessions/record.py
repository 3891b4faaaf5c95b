"""Recording one thing: a ledger entry, a note, or a note for Stamper."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import NamedTuple

from squadmem import l1
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.errors import SquadmemError
from squadmem.markdown import header, ledger
from squadmem.model import STAMPER_TYPES
from squadmem.text import clip, one_line, slug, typed
from squadmem.workspace.layout import STAMPER, check_name
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad, find_squad

_TITLES = {
    "decision": ("Decisions", "Decisões"),
    "journal": ("Journal", "Diário"),
    "gotcha": ("Gotchas", "Gotchas"),
}


class Addition(NamedTuple):
    """Something to record. `text` is a decision's reason, a gotcha's detail, or else the body."""

    kind: str
    title: str = ""
    text: str = ""
    supersedes: str = ""


def add_entry(planner: Planner, squad: Squad, entry: Addition, today: dt.date, field: str = "") -> None:
    """Plan one entry, unless the ledger holds it already."""
    title, body, field = one_line(typed(entry.title)), typed(entry.text), field or f"the {entry.kind}"
    if not (title or (entry.kind == "journal" and body)):
        raise SquadmemError(
            f"{field.capitalize()} needs {'some text' if entry.kind == 'journal' else 'a title'}."
        )
    planner.typed[field] = f"{planner.typed.get(field, '')}\n{title}\n{body}".strip()
    settings, path = planner.workspace.settings, squad.path(entry.kind)
    portuguese = settings.language == "pt"
    if entry.kind == "decision" and body:
        # A fence or a list must start its own line.
        gap = "\n\n" if re.match(r"[-*#>|`~<=_\\]|\d+[.)]", body) else " "
        body = f"**{'Por quê' if portuguese else 'Why'}:**{gap}{body}"
    if entry.supersedes.strip():
        old = planner.reader().memory(entry.supersedes)
        if old.kind != "decision" or old.id == old.path:
            raise SquadmemError(
                f"{old.id} is not a decision, so it cannot be superseded. `squadmem log` prints ids."
            )
        body = f"{body}\n\n**Supersedes:** {old.id}".strip()
    text = planner.read(path) or f"# {_TITLES[entry.kind][portuguese]} — {squad.name}\n"
    parsed = ledger.parse(text, settings.date_order)
    if not ledger.holds(parsed, None if entry.kind == "gotcha" else today, title, body):
        planner.write(path, ledger.add(parsed, today, title, body, path))


def _add_file(planner: Planner, path: str, values: dict[str, str | None], body: str) -> str | None:
    """Plan a new note under a free name, and give that name. The same note sent twice is written once."""
    text = header.update("", values) + f"\n{body}\n"
    check_name(path.rpartition("/")[2], "note")
    free = planner.free_path(path)
    taken = [path, *(f"{path[:-3]}-{n}.md" for n in range(2, 100))]
    if any(
        planner.read_bytes(other) == text.encode()
        for other in taken[: taken.index(free) if free in taken else None]
    ):
        return None
    planner.write(free, text)
    return free


def _file_name(title: str) -> str:
    return slug(title).encode()[:60].decode(errors="ignore").strip("-") or "note"


def _titled(planner: Planner, title: str, body: str) -> tuple[str, str]:
    title, body = one_line(typed(title)) or clip(typed(body).partition("\n")[0], 60), typed(body)
    if not title:
        raise SquadmemError("The note needs a title.")
    planner.typed |= {"the note's title": title, "the note": body}
    return title, body


def _add_note(
    planner: Planner, category: str, title: str, body: str, today: dt.date, tags: Sequence[str]
) -> None:
    title, body = _titled(planner, title, body)
    folder = "/".join(check_name(part, "category") for part in category.split("/"))
    values = {
        "title": title,
        "created": today.isoformat(),
        "tags": ", ".join(one_line(typed(tag)) for tag in tags) or None,
    }
    _add_file(planner, f"knowledge/{folder}/{_file_name(title)}.md", values, body)


def add_stamper(planner: Planner, kind: str, title: str, body: str, today: dt.date) -> None:
    """Plan a note for Stamper and its line in MEMORY.md."""
    if kind not in STAMPER_TYPES:
        raise SquadmemError(f"A Stamper note's type is one of {', '.join(STAMPER_TYPES)}, not {kind!r}.")
    title, body = _titled(planner, title, body)
    description, dated = clip(body or title, 100), f"{today}_" if kind == "session" else ""
    values: dict[str, str | None] = {
        "name": title,
        "description": description,
        "type": kind,
        "created": today.isoformat(),
    }
    if path := _add_file(
        planner, f"{STAMPER}/{kind}_{dated}{_file_name(title).replace('-', '_')}.md", values, body
    ):
        index, label = (
            planner.workspace.file_in(STAMPER, "MEMORY.md"),
            re.sub(r"([\[\]])", r"\\\1", clip(title, 80)),
        )
        text = planner.read(index)
        gap = "\n" if text and not text.endswith("\n") else ""
        planner.write(index, f"{text}{gap}- [{label}]({path.rpartition('/')[2]}) — {description}\n")


def plan_add(
    workspace: Workspace,
    what: Addition,
    today: dt.date,
    squad: str | None = None,
    category: str = "",
    tags: Sequence[str] = (),
) -> ChangeSet:
    """Record one thing. `category` is a note's folder, or a Stamper note's type."""
    planner, where = Planner(workspace), ""
    if what.supersedes and what.kind != "decision":
        raise SquadmemError("Only a decision supersedes another.")
    if what.kind == "note":
        _add_note(planner, category.strip() or "facts", what.title, what.text, today, tags)
    elif what.kind == "stamper":
        add_stamper(planner, category.strip() or "session", what.title, what.text, today)
    else:
        owner = find_squad(workspace, squad)
        add_entry(planner, owner, what, today)
        l1.refresh(planner, owner.time)
        where = f" to {owner.name}"
    return planner.done(f"Add {what.kind}{where}: {clip(typed(what.title or what.text), 60)}")
