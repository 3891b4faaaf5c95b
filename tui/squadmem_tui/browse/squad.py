"""The contents of a Squad or a Time."""

import os

from rich.text import Text

from squadmem.model import Memory, State
from squadmem.store import Store
from squadmem.store.browse import L1, Squad
from squadmem.store.links import LinkedFolder
from squadmem.text import ago, clip
from squadmem_tui.browse.contents import Contents, Facts, Listed, Tab, under
from squadmem_tui.shell.places import Place
from squadmem_tui.widgets.spans import inline, spans


def squad_contents(store: Store, place: Place, squad: Squad) -> Contents:
    page = store.browse.page(squad)
    title, top, facts = "STATE", page.state_file, _state_facts(page.state)
    decisions, documents = page.decisions, page.documents
    nothing = "No session has been closed here. Press `c` to close the first."
    if page.l1:
        title, top, facts = "STATE (L1)", _as_memory(page.l1), facts + _members(page.l1)
        decisions = decisions or page.l1.decisions
        documents = [*documents, page.state_file] if page.state_file else documents
        nothing = "No Squad here yet. Press `n` to make one."
    if repositories := [_repository(link) for link in store.links.listed() if link.squad == squad.name]:
        facts = facts or [("Status", inline(nothing, "muted"))]
        facts += [("" if n else "Code", text) for n, text in enumerate(repositories)]
    doubts = (f"{p.path.rpartition('/')[2]}:{p.line}: {p.cause}. {p.remedy}" for p in page.problems[:5])
    facts += under("Doubtful", doubts, ("? ", "error"))
    named = [Listed(file, spans(file.path.removeprefix(place.key + "/"))) for file in documents]
    tabs = [
        _tab("Decisions", decisions, "No decision yet. Press `n` to add one, or `c` to close a session."),
        _tab("Journal", page.journal, "No journal entry yet. Press `c` to close a session."),
        Tab("Docs", named, "No manual yet. A CLAUDE.md or AGENTS.md in this folder opens every brief."),
    ]
    gotchas = [*map(Listed, page.gotchas), *(Listed(one, owner=one.squad or "") for one in page.inherited)]
    closed = page.state.last_session
    return Contents(
        place,
        tabs,
        title,
        facts or [("", inline(nothing, "muted"))],
        top,
        gotchas=Tab("Gotchas", gotchas, "No gotcha yet. Press `n` to add one."),
        remark=f"last closed {ago(closed, store.today)}" if closed else "",
        successors=page.successors,
    )


def _repository(link: LinkedFolder) -> Text:
    here = ", ".join(link.checkouts).replace(os.path.expanduser("~") + os.sep, "~" + os.sep)
    if link.repository.startswith("local:") and here:
        return spans(here)
    return spans(link.label, (f"  {here}", "muted"))


def _tab(name: str, entries: list[Memory], empty: str) -> Tab:
    return Tab(name, [Listed(entry) for entry in entries], empty)


def _state_facts(state: State) -> Facts:
    facts: Facts = []
    if state.status:
        facts.append(("Status", inline(state.status)))
    if state.next:
        facts.append(("Next", inline(state.next, "title")))
    return (
        facts + under("Problems", state.problems, ("! ", "warning")) + under("In progress", state.in_progress)
    )


def _as_memory(l1: L1) -> Memory:
    name, path = l1.time.name, l1.time.path("l1")
    return Memory(path, "l1", name, path, 1, None, f"STATE of {name}", l1.markdown())


def _members(l1: L1) -> Facts:
    return [
        ((clip(squad.name.partition("/")[2], 24), "primary"), _summary(state))
        for squad, state, _ in l1.members
        if not squad.is_time
    ]


def _summary(state: State) -> Text:
    lines = [inline(clip(state.status, 400)) if state.status else inline("No session closed yet.", "muted")]
    if state.next:
        lines.append(spans(("→ ", "muted"), inline(clip(state.next, 400), "muted")))
    lines += [spans(("! ", "warning"), inline(clip(problem, 400))) for problem in state.problems]
    return Text("\n").join(lines)
