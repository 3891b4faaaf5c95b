"""How the memory is doing, and which files are doubtful."""

import datetime as dt
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from squadmem.decay import forecast
from squadmem.decay.plan import archived_on
from squadmem.errors import UnreadableError
from squadmem.markdown.text import plural
from squadmem.model import STAGES, Problem
from squadmem.search import catalogue, usage
from squadmem.search.index import Index
from squadmem.sessions import aggregate, overview
from squadmem.sessions.brief import Briefs
from squadmem.sessions.record import stamper_index
from squadmem.sync.nightly import last_nightly
from squadmem.workspace import settings
from squadmem.workspace.layout import STAMPER, home_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import scan
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import squads
from squadmem.workspace.walk import Walk

UNUSED_DAYS, CROWDED = 60, 100
INDEX_LINES, INDEX_BYTES = 200, 25_000


class Item(NamedTuple):
    id: str  # A memory's id, a Squad's name or a folder.
    detail: str


class Alert(NamedTuple):
    key: str
    title: str
    remedy: str
    items: list[Item]


class Health(NamedTuple):
    active: int
    new_this_month: int
    accessed_this_month: int
    stages: dict[str, int]  # Of notes.
    archived_this_month: int
    most_used: list[Item]
    last_nightly: str | None
    alerts: list[Alert]

    def fields(self) -> dict[str, object]:
        alerts = [
            alert._asdict() | {"items": [item._asdict() for item in alert.items]} for alert in self.alerts
        ]
        return self._asdict() | {"most_used": [item._asdict() for item in self.most_used], "alerts": alerts}

    def figures(self) -> list[tuple[str, str]]:
        return [
            ("Active memories", f"{self.active:,}"),
            ("This month", f"{self.new_this_month:,} new, {self.accessed_this_month:,} accessed"),
            ("Notes", ", ".join(f"{self.stages[stage]:,} {stage}" for stage in STAGES[:3])),
            ("Archived", f"{self.archived_this_month:,} this month, {self.stages['archived']:,} in all"),
            ("Last nightly", self.last_nightly or "never run here"),
        ]


def check(index: Index) -> list[Problem]:
    """Every doubtful or unreadable file, with the line, the cause and the remedy."""
    index.refresh()
    walk = Walk(index.workspace)
    scan(walk)
    rows = forecast.note_rows(index)
    return [
        *(
            Problem(settings.FILE, 1, f"{key!r} is not a setting", "Check its spelling.")
            for key in index.workspace.settings.unknown
        ),
        *walk.problems,
        *catalogue.problems(index),
        *(
            Problem(
                row.path, 1, f"its original, {row.original}, is missing", "Bring that file back from git."
            )
            for row in rows.values()
            if row.original and row.original not in rows
        ),
    ]


def brief_sizes(
    workspace: Workspace, today: dt.date, preset: Preset | None = None
) -> Iterator[tuple[str, int]]:
    """Each Squad's brief, in characters, before any cut to the budget."""
    everyone = squads(workspace)
    for time in (squad for squad in everyone if squad.is_time):
        members, briefs = (
            [squad for squad in everyone if squad.time == time.name],
            Briefs(Reader(workspace), today, preset),
        )
        yield from ((squad.name, briefs.of(squad, members, 1 << 40).full_size) for squad in members)


def _stamper_index(workspace: Workspace) -> list[Item]:
    from urllib.parse import unquote

    path = stamper_index(workspace)
    try:
        text = workspace.read(path).text
    except UnreadableError:
        return []
    lines, size = len(text.rstrip("\n").split("\n")), len(text.encode())
    targets = re.findall(r"\]\(<?([^()#:>\n]+\.md)[>#)]", text, re.IGNORECASE)
    return [
        *(
            [Item(path, f"{lines} lines and {size:,} bytes; agents load {INDEX_LINES} lines or 25 KB")]
            if lines > INDEX_LINES or size > INDEX_BYTES
            else []
        ),
        *(
            Item(path, f"points at {name}, which is missing")
            for name in targets
            if not workspace.exists(f"{STAMPER}/{unquote(name)}")
        ),
    ]


def health(index: Index, today: dt.date) -> Health:
    workspace, month = index.workspace, today.isoformat()[:7]
    problems, used = check(index), usage.read(workspace)
    notes, archived = forecast.notes(index, today, used.counts), forecast.archived(forecast.note_rows(index))

    def active_rows(db: sqlite3.Connection) -> list[tuple[str, str | None, str, str]]:
        query = "SELECT id, date, title, kind FROM entries WHERE NOT archived AND (id != path OR kind NOT IN ('decision', 'journal', 'gotcha'))"
        return db.execute(query).fetchall()

    active = index.read(active_rows)
    accesses = Counter({row[0]: used.counts[usage.key(row[0], row[1])] for row in active})
    accesses |= Counter({note.id: note.accesses for note in notes})
    titles = {row[0]: row[2] for row in active}
    categories = Counter(
        note.id.rpartition("/")[0] if note.id.count("/") < 2 else "/".join(note.id.split("/")[:2])
        for note in notes
    )
    glances, budget = overview.glances(Reader(workspace), squads(workspace), today), workspace.settings.budget
    nightly = last_nightly(workspace)

    alerts = [
        Alert(
            "doubtful",
            "Doubtful files",
            "Fix each as it says.",
            [Item(p.path, f"line {p.line}: {p.cause}. {p.remedy}") for p in problems],
        ),
        Alert(
            "nightly",
            "The nightly run failed",
            "Run `squadmem nightly` to see if it still does.",
            [Item("nightly", nightly)] if nightly and " failed: " in nightly else [],
        ),
        Alert(
            "quiet",
            f"Open work and no close for {overview.QUIET_DAYS} days",
            "Close a session, or clear the open work.",
            [
                Item(g.squad.name, f"last closed {plural(g.idle_days or 0, 'day')} ago")
                for g in glances
                if g.quiet
            ],
        ),
        Alert(
            "stale_l1",
            "L1 out of date",
            "Run `squadmem aggregate`.",
            [Item(e.path.split("/")[1], e.path) for e in aggregate.plan_aggregate(workspace).edits],
        ),
        Alert(
            "over_budget",
            "Briefs over budget",
            "They are cut to fit. Trim the manuals, or raise `budget`.",
            [
                Item(name, f"{size:,} of {budget:,} characters")
                for name, size in brief_sizes(workspace, today)
                if size > budget
            ],
        ),
        Alert(
            "never_accessed",
            f"Never accessed in over {UNUSED_DAYS} days",
            "Pin what matters; decay archives the rest.",
            [
                Item(n.id, f"{n.age} days old")
                for n in notes
                if not n.accesses and not n.pinned and (n.age or 0) > UNUSED_DAYS
            ],
        ),
        Alert(
            "undated",
            "Undated notes",
            "They never decay. Add `created:` to the header.",
            [Item(n.id, n.title) for n in notes if n.age is None],
        ),
        Alert(
            "crowded",
            f"Categories over {CROWDED} notes",
            "Split them, or apply decay.",
            [Item(name, f"{n:,} notes") for name, n in categories.items() if n > CROWDED],
        ),
        Alert("stamper_index", "Stamper's MEMORY.md", "Trim or mend its lines.", _stamper_index(workspace)),
    ]
    stages, days = Counter(STAGES[note.stage] for note in notes), archived_on(workspace)
    return Health(
        len(active),
        sum((row[1] or "").startswith(month) and row[3] != "state" for row in active),
        sum(day.startswith(month) for day in used.last.values()),
        {stage: stages[stage] for stage in STAGES[:3]} | {"archived": len(archived)},
        sum(days.get(home_of(row.path), "").startswith(month) for row in archived),
        [
            Item(name, f"{count:,}× {titles.get(name, '')}")
            for name, count in accesses.most_common(5)
            if count
        ],
        nightly,
        [alert for alert in alerts if alert.items],
    )
