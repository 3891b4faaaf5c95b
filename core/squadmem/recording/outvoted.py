"""Another clone's close that lost a merge to one of ours, and stands again once ours is undone."""

import datetime as dt
import re

from squadmem.changes.changeset import ChangeSet, Edit
from squadmem.markdown import departed, state
from squadmem.markdown.document import decode
from squadmem.planning import Planning
from squadmem.workspace.layout import classify
from squadmem.workspace.tree import Squad


def outvoted_by(planning: Planning, change: ChangeSet, edit: Edit, day: dt.date) -> dict[str, str]:
    """The other side's text for each field in which this edit of a STATE, made on `day`, won a merge."""
    before, after = (decode(data, edit.path).text for data in (edit.before, edit.after))
    current = planning.reader.glimpse(edit.path)
    old, written, now = map(state.bodies, (before, after, current))
    ours = [field for field in state.FIELDS if old.get(field) != written.get(field) == now.get(field)]
    role = classify(edit.path)
    if not ours or not role or edit.after is None:
        return {}
    squad = planning.ids.squad(role.squad)
    journal = next((other for other in change.edits if other.path == squad.path("journal")), None)
    earlier = after + (decode(journal.after, journal.path).text if journal else "")
    lost: dict[str, str] = {}
    for text in (*_lost_in_merges(planning, squad, day), now.get("replaced", "")):
        if text not in earlier:
            lost |= state.bodies(re.sub(r"(?m)^\*\*(.+)\*\*$", r"## \1", text))
    found = {field: lost[field] for field in ours if field in lost and lost[field] != now.get(field)}
    if journal:
        return found
    # With no journal to date the merge by, it counts only if the other side began from the same text.
    return {field: text for field, text in found.items() if _only_adds(before, field, text)}


def _lost_in_merges(planning: Planning, squad: Squad, since: dt.date) -> list[str]:
    """Oldest first."""
    entries = reversed(planning.reader.entries([squad], "journal"))
    merges = (entry for entry in entries if entry.title in state.HEADINGS["replaced"])
    return [entry.body for entry in merges if entry.date and entry.date >= since]


def _only_adds(before: str, field: str, text: str) -> bool:
    return not departed.between(before, state.update(before, {field: text}, "en"))


def bring_back(planning: Planning, path: str, fields: dict[str, str]) -> None:
    closed_at = state.closed_at(planning.workspace.read(path).text)
    language = planning.reader.settings.language
    text = state.update(planning.read(path), fields, language)
    planning.write(path, state.stamp(text, dt.datetime.fromtimestamp(closed_at).astimezone(), language))
    planning.notices.append(f"In {path}, another clone's close had lost a merge to this one, and is back.")
