"""What the panes show for each place in the tree. Views touch no widget, so a thread builds them."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from squadmem import l1, overview
from squadmem.markdown.dates import ago
from squadmem.model import LEDGER_KINDS, STAGES, Memory, Problem, State
from squadmem.search.catalogue import files_under
from squadmem.text import clip, one_line, plural
from squadmem.workspace.layout import STAMPER
from squadmem.workspace.reader import Reader, successors
from squadmem.workspace.scan import plans_folder
from squadmem.workspace.tree import Squad, squads
from squadmem_tui import paint
from squadmem_tui.memory import OpenMemory
from squadmem_tui.places import OVERVIEW, PLANS, Place

Facts = list[tuple[paint.Span, paint.Span]]


class Item(NamedTuple):
    memory: Memory
    label: Text | None = None  # Drawn instead of its date and title.
    loaded: bool = True  # Else the memory has no body yet.


class Tab(NamedTuple):
    name: str
    items: Sequence[Item]
    empty: str


class View(NamedTuple):
    place: Place
    title: str = ""  # Of the top pane, which is hidden without one.
    facts: Facts = []
    top: Memory | None = None
    tabs: Sequence[Tab] = ()
    gotchas: Tab | None = None
    remark: str = ""
    successors: Mapping[str, str] = {}

    def top_content(self) -> list[RenderableType]:
        return [
            paint.labelled(self.facts)
            if any(label for label, _ in self.facts)
            else paint.spans(*(value for _, value in self.facts))
        ]


class Views:
    """The last few Squads' views, for as long as no file has changed."""

    def __init__(self, memory: OpenMemory) -> None:
        self.memory = memory
        self._kept: dict[object, View] = {}

    def _key(self, place: Place) -> object:
        return place, self.memory.version, self.memory.today

    def ready(self, place: Place) -> View | None:
        return self._kept.get(self._key(place))

    def get(self, place: Place) -> View:
        key = self._key(place)
        view = self._kept.get(key) or _build(self.memory, place)
        if place.squad:
            self._kept = dict([*(pair for pair in self._kept.items() if pair[0] != key), (key, view)][-8:])
        return view


def _build(memory: OpenMemory, place: Place) -> View:
    reader = Reader(memory.workspace)
    if place.squad:
        return _squad(reader, place, place.squad, memory.today)
    if place.key == OVERVIEW or place.key.startswith("times/"):
        return _overview(reader, place, memory.today)
    if place.key.startswith(STAMPER):
        from squadmem.brief.stamper import stamper_notes

        notes = [
            Item(
                note,
                paint.spans(
                    (f"{kind:9}", "secondary"), note.title, paint.RIGHT, (str(note.date or ""), "muted")
                ),
            )
            for kind, found in sorted(stamper_notes(reader).items())
            for note in found
            if place.key in (STAMPER, f"{STAMPER}/{kind}")
        ]
        return View(
            place,
            tabs=[
                Tab(
                    "Stamper's notes",
                    notes,
                    "Stamper keeps the notes that cross Squads. Press `n` to write one.",
                )
            ],
        )
    folder = plans_folder(memory.workspace) if place.key == PLANS else place.key
    empty = (
        "No plan yet. Press `n` to make one."
        if place.key == PLANS
        else "No note yet. Press `n` to write one."
    )
    items = [
        Item(
            file,
            paint.spans(
                file.title, paint.RIGHT, (file.path.removeprefix(folder + "/").partition("/")[0], "muted")
            )
            if place.key == PLANS
            else _note_label(file, stage),
            False,
        )
        for file, stage in (files_under(memory.index, folder) if memory.indexed else ())
    ]
    remark = (
        "p opens the plans screen"
        if place.key == PLANS
        else "● full  ◐ summary  ○ one-liner" * folder.startswith("knowledge")
    )
    return View(
        place,
        tabs=[Tab(place.label.capitalize(), items, empty if memory.indexed else "Reading the files…")],
        remark=remark,
    )


def _note_label(note: Memory, stage: str | None) -> Text | None:
    if not stage or not note.path.startswith("knowledge/"):
        return None
    n = STAGES.index(stage)
    return paint.spans(
        (paint.STAGE_MARKS[n] + " ", paint.STAGE_ROLES[n]),
        (f"{note.date or 'undated'!s:11}", "muted"),
        note.title,
    )


def _listed(label: paint.Span, values: Iterable[str], mark: paint.Span = ("• ", "muted")) -> Facts:
    return [("" if n else label, paint.spans(mark, paint.inline(value))) for n, value in enumerate(values)]


def _state_facts(state: State) -> Facts:
    said: Facts = [
        (label, paint.inline(value, role))
        for label, value, role in (("Status", state.status, ""), ("Next", state.next, "title"))
        if value
    ]
    return (
        said
        + _listed("Problems", state.problems, ("! ", "warning"))
        + _listed("In progress", state.in_progress)
    )


def _doubts(problems: list[Problem]) -> Facts:
    return _listed(
        "Doubtful",
        (f"{p.path.rpartition('/')[2]}:{p.line}: {p.cause}. {p.remedy}" for p in problems[:5]),
        ("? ", "error"),
    )


def _squad(reader: Reader, place: Place, squad: Squad, today: dt.date) -> View:
    state, top = reader.state(squad), next(iter(reader.memories([squad.path("state")])), None)
    facts, title = _state_facts(state), "STATE"
    decisions, journal, gotchas = (
        [Item(entry) for entry in reader.entries([squad], kind)] for kind in LEDGER_KINDS
    )
    documents = [*reader.memories([*squad.paths("foundation"), *squad.paths("note")])]
    documents += filter(None, (reader.file(path)[1].preamble for path in squad.files))
    manuals = [Item(d, paint.spans(d.path.removeprefix(f"times/{squad.name}/"))) for d in documents]
    problems = reader.problems(squad.files)
    known = [item.memory for item in decisions]
    if squad.is_time:
        members, title = squads(reader.workspace, squad.name) or [squad], "STATE (L1)"
        rendered = l1.render(reader, members).partition("\n")[2]
        manuals += [Item(top, paint.spans("memory/STATE.md"))] if top else []
        top = Memory(
            f"{squad.name} (L1)",
            "l1",
            squad.name,
            squad.path("l1"),
            1,
            None,
            f"STATE of {squad.name}",
            rendered,
        )
        for member in members[1:]:
            below = reader.state(member)
            lines = [
                paint.inline(
                    clip(below.status, 400) or "No session closed yet.", "" if below.status else "muted"
                )
            ]
            lines += [paint.spans(("→ ", "muted"), paint.inline(clip(below.next, 400), "muted"))] * bool(
                below.next
            )
            lines += [
                paint.spans(("! ", "warning"), paint.inline(clip(problem, 400))) for problem in below.problems
            ]
            facts.append(((clip(member.name.partition("/")[2], 24), "primary"), Text("\n").join(lines)))
        known = reader.entries(members, "decision")
        if len(members) > 1 and not decisions:  # L1 ends with the Time's latest decisions.
            decisions = [
                Item(d, paint.spans((f"{d.date or 'undated'!s:11}", "muted"), paint.inline(d.title)))
                for d in known[: l1.LATEST]
            ]
    nothing = (
        "No Squad here yet. Press `n` to make one."
        if squad.is_time
        else "No session has been closed here. Press `c` to close the first."
    )
    facts = (facts + _doubts(problems)) or [("", paint.inline(nothing, "muted"))]
    tabs = [
        Tab("Decisions", decisions, "No decision yet. Press `n` to add one, or `c` to close a session."),
        Tab("Journal", journal, "No journal entry yet. Press `c` to close a session."),
        Tab("Docs", manuals, "No manual yet. A CLAUDE.md or AGENTS.md in this folder opens every brief."),
    ]
    remark = f"last closed {ago(state.last_session, today)}" if state.last_session else ""
    replaced = {old: new.id for old, new in successors(known).items()}
    return View(
        place,
        title,
        facts,
        top,
        tabs,
        Tab("Gotchas", gotchas, "No gotcha yet. Press `n` to add one."),
        remark,
        replaced,
    )


def _overview(reader: Reader, place: Place, today: dt.date) -> View:
    from squadmem.plans.suite import suites

    everyone = [
        squad
        for squad in squads(reader.workspace)
        if place.key == OVERVIEW or place.holds(f"times/{squad.name}")
    ]
    glances = [
        g for g in overview.glances(reader, everyone, today) if not g.squad.is_time or g.state != State()
    ]
    facts = _listed(
        "Blocked",
        (f"**{g.squad.name}**: {one_line(p)}" for g in glances for p in g.state.problems),
        ("! ", "warning"),
    )[:40]
    facts += _listed(
        "Gone quiet",
        (f"**{g.squad.name}**: no close for {plural(g.idle_days or 0, 'day')}" for g in glances if g.quiet),
    )[:40]
    facts += _listed(
        "Left open", (f"**{g.squad.name}**: a session ended without a close" for g in glances if g.left_open)
    )
    plans = [suite for suite in suites(reader.workspace) if suite.active and place.key == OVERVIEW]
    facts += _listed(
        "Plans", (f"**{suite.name}**: {one_line(suite.progress.fields['next_action'])}" for suite in plans)
    )
    width, items = min(26, max((len(g.squad.name) for g in glances), default=0)), []
    for squad, state, idle, _ in glances:
        path = squad.path("state")
        whole = next(
            iter(reader.memories([path])), Memory(path, "state", squad.name, path, 1, None, squad.name, "")
        )
        age = ("" if idle is None else f"{idle}d", "muted")
        items.append(
            Item(
                whole,
                paint.spans(
                    (f"{squad.name:{width}}  ", "primary"),
                    paint.inline(clip(state.status, 200)),
                    paint.RIGHT,
                    age,
                ),
            )
        )
    calm = (
        "Nothing is blocked, and no Squad has gone quiet."
        if glances
        else "A Time is a team, and a Squad is an area of it with its own memory."
    )
    return View(
        place,
        "Needs attention",
        facts or [("", (calm, "muted"))],
        None,
        [Tab("Squads", items, "No Squad yet. Press `n` to make one, such as produto/loja.")],
    )
