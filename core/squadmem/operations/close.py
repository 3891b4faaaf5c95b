"""Closing a session: L2 and L3 as one change set."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, NamedTuple

from squadmem import recent, usage
from squadmem.markdown import departed, items, state
from squadmem.planning import Planning
from squadmem.recording.entries import add_entry, add_journal, out_of_state
from squadmem.recording.fields import Value, cleaned, refuse_if_both_changed
from squadmem.recording.notes import NewNote, add_stamper_note
from squadmem.recording.stale import with_unseen_items
from squadmem.text import clip, one_line, typed
from squadmem.trails import settling
from squadmem.workspace.private import would_leak
from squadmem.workspace.tree import Squad


class Decision(NamedTuple):
    title: Annotated[str, "What was decided"]
    why: Annotated[str, "The reason"] = ""
    supersedes: Annotated[str, "The id of the decision that this one reverses"] = ""


class Gotcha(NamedTuple):
    title: Annotated[str, "The symptom"]
    detail: Annotated[str, "The cause and the fix"] = ""
    supersedes: Annotated[str, "The id of the entry whose place it takes"] = ""


class StamperNote(NamedTuple):
    title: str = ""
    body: str = ""
    type: Literal["session", "feedback", "user", "project"] = "session"


class Closing(NamedTuple):
    """What a session leaves. A field left out leaves its section alone, and an empty list clears it."""

    status: Annotated[str | tuple[str, ...] | None, "Where things stand"] = None
    in_progress: Annotated[tuple[str, ...] | None, "Work that is started and not finished"] = None
    next: Annotated[str | tuple[str, ...] | None, "The first thing to do next time"] = None
    problems: Annotated[tuple[str, ...] | None, "What is blocked, and on what"] = None
    journal: Annotated[str, "What happened in this session"] = ""
    decisions: tuple[Decision, ...] = ()
    gotchas: tuple[Gotcha, ...] = ()
    stamper: Annotated[str | StamperNote, "A note, if the session crossed Squads"] = ""


class Close(NamedTuple):
    squad: str
    close: Closing
    base: Mapping[str, str] = {}  # The text that each of STATE's fields had when the sender began on it.
    settles: Mapping[str, str] = {}  # The trails that it was drafted from, each with the time up to which.

    def plan(self, planning: Planning) -> str:
        squad, close = planning.ids.squad(self.squad), self.close
        for decision in close.decisions:
            add_entry(planning, squad, "decision", decision.title, decision.why, decision.supersedes)
        for gotcha in close.gotchas:
            add_entry(planning, squad, "gotcha", gotcha.title, gotcha.detail, gotcha.supersedes)
        note = StamperNote(body=close.stamper) if isinstance(close.stamper, str) else close.stamper
        if typed(note.title + note.body):
            add_stamper_note(planning, note.type, NewNote(note.title, note.body))
        self._update_state(planning, squad)
        self._settle_trails(planning, squad)
        usage.fold(planning)
        return f"Close {squad.name}"

    def _settle_trails(self, planning: Planning, squad: Squad) -> None:
        workspace, session = planning.workspace, planning.who.session
        own = (
            settling.by_a_session(workspace, session, planning.now.timestamp(), squad.name) if session else {}
        )
        planning.remembered |= settling.marks(workspace, {**own, **self.settles})

    def _update_state(self, planning: Planning, squad: Squad) -> None:
        path, language = squad.path("state"), planning.reader.settings.language
        old = planning.read(path) or state.empty(squad.name)
        current = state.parse(old, planning.reader.settings.date_order)
        given = self.close._asdict()
        sent = {field: cleaned(given[field]) for field in state.FIELDS if given[field] is not None}
        refuse_if_both_changed(self.base, sent, current._asdict())
        # A form shows each field as it is now, so only the others can be stale.
        blind = {field: value for field, value in sent.items() if field not in self.base}
        sent |= with_unseen_items(planning, squad.name, current, blind)
        changes = {field: value for field, value in sent.items() if value != getattr(current, field)}

        text = _without_merge_leftovers(planning, squad, old)
        text = state.update(text, changes | _recent_decisions(planning, squad, text), language)
        add_journal(planning, squad, self.close.journal, departed.between(old, text))
        if text != old or planning.changed() or current.last_session != planning.today:
            planning.write(path, state.stamp(text, planning.now, language))


def _move_to_journal(planning: Planning, squad: Squad, section: str, text: str) -> None:
    title = state.heading(section, planning.reader.settings.language)
    if out_of_state(planning, squad, title, text):
        add_entry(planning, squad, "journal", title, text)


def _without_merge_leftovers(planning: Planning, squad: Squad, text: str) -> str:
    """The merge driver can write only STATE, so what lost a merge waits there for the journal."""
    if replaced := state.bodies(text).get("replaced"):
        _move_to_journal(planning, squad, "replaced", replaced)
        return state.remove(text, "replaced")
    return text


def _recent_decisions(planning: Planning, squad: Squad, text: str) -> dict[str, Value]:
    """The section's new value, if it needs one."""
    decisions = planning.reader.entries([squad], "decision")
    listed = items.every(state.bodies(text).get("recent", ""))
    wanted = tuple(recent.lines(decisions, planning.ids, planning.today))
    if wanted == listed:
        return {}
    path = squad.path("state")
    if any(would_leak(planning.workspace, ledger, path) for ledger in {one.path for one in decisions}):
        return {}
    # A date may have been corrected since.
    known = {text for decision in decisions for text in (decision.headline(), clip(decision.title, 200))}
    if others := [item for item in listed if re.sub(r"^[\d-]{10} — ", "", one_line(item)) not in known]:
        _move_to_journal(planning, squad, "recent", items.bullets(others))
        planning.notices.append(
            f"Recent decisions in {path} that its ledger lacks have moved to the journal."
        )
    return {"recent": wanted}
