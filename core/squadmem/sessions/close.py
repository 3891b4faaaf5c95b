"""Closing a session (mechanism A): L2, L3 and L1 as one change set."""

import datetime as dt

from squadmem import l1
from squadmem.changes.changeset import ChangeSet, Planner
from squadmem.changes.request import Request
from squadmem.decay.plan import fold_usage
from squadmem.markdown import state
from squadmem.sessions.record import Addition, add_entry, add_stamper
from squadmem.text import one_line
from squadmem.workspace.reader import successors
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import Squad, find_squad

KEYS = (*state.FIELDS, "journal", "decisions", "gotchas", "stamper")
RECENT_DAYS, MOST_RECENT = 14, 10


def plan_close(workspace: Workspace, squad_name: str | None, values: object, now: dt.datetime) -> ChangeSet:
    """`values` is the close JSON. A key left out leaves its section alone."""
    request, planner = Request(values, "the close", KEYS), Planner(workspace)
    squad, today = find_squad(workspace, squad_name), now.date()
    for kind, keys in (("decision", ("title", "why", "supersedes")), ("gotcha", ("title", "detail"))):
        for number, value in enumerate(request.objects(kind + "s") or (), 1):
            item = Request(value, f"{kind} {number}", keys)
            add_entry(
                planner, squad, Addition(kind, *(item.text(key) or "" for key in keys)), today, item.name
            )
    if journal := request.text("journal"):
        add_entry(planner, squad, Addition("journal", text=journal), today)
    if stamper := request.values.get("stamper"):
        note = Request(
            {"body": stamper} if isinstance(stamper, str) else stamper, "stamper", ("title", "body", "type")
        )
        add_stamper(
            planner, note.text("type") or "session", note.text("title") or "", note.text("body") or "", today
        )
    _update_state(planner, squad, request, now)
    l1.refresh(planner, squad.time)
    fold_usage(planner)
    return planner.done(f"Close {squad.name}")


def _update_state(planner: Planner, squad: Squad, request: Request, now: dt.datetime) -> None:
    path, language = squad.path("state"), planner.workspace.settings.language
    old = planner.read(path) or f"# STATE — {squad.name}\n"
    current, sections, text = state.parse(old), state.bodies(old), old
    changes: dict[str, state.Value] = {}
    for field in state.FIELDS:
        listed = field in state.LIST_FIELDS or isinstance(request.values.get(field), list)
        value = request.texts(field) if listed else request.text(field)
        if value is not None and value != getattr(current, field):
            changes[field] = value
            planner.typed[field] = value if isinstance(value, str) else "\n".join(value)

    # The merge driver can write only this file, so what lost a merge waits here for the journal.
    if replaced := sections.get("replaced"):
        add_entry(
            planner,
            squad,
            Addition("journal", state.HEADINGS["replaced"][language == "pt"], replaced),
            now.date(),
        )
        text = state.remove(text, "replaced")

    reader = planner.reader()
    decisions = reader.entries([squad], "decision")
    superseded, since = successors(decisions), now.date() - dt.timedelta(RECENT_DAYS)
    recent = [l1.decision_line(d) for d in decisions if d.date and d.date >= since and d.id not in superseded]
    listed_now = state.items(sections.get("recent", ""))
    if tuple(recent[:MOST_RECENT]) != listed_now:
        changes["recent"] = recent[:MOST_RECENT]
        ours = set(map(l1.decision_line, decisions))
        if others := [item for item in listed_now if one_line(item) not in ours]:
            add_entry(
                planner,
                squad,
                Addition("journal", state.HEADINGS["recent"][language == "pt"], state.bullets(others)),
                now.date(),
            )
            planner.notices.append(
                f"Recent decisions in {path} that its ledger lacks have moved to the journal."
            )

    text = state.update(text, changes, language)
    if text != old or planner.changed() or current.last_session != now.date():
        planner.write(path, state.stamp(text, now, language))
