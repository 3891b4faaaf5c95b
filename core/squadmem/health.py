"""How the memory is doing, and which files are doubtful."""

import datetime as dt
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from squadmem import l1, overview, usage
from squadmem.brief.squad import Briefs
from squadmem.decay import forecast
from squadmem.decay.plan import archived_on
from squadmem.errors import UnreadableError
from squadmem.model import LEDGER_KINDS, STAGES, Problem
from squadmem.search import catalogue
from squadmem.search.index import Index
from squadmem.sync.nightly import last_nightly
from squadmem.workspace import settings
from squadmem.workspace.layout import STAMPER, home_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import memory_paths
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import squads, times
from squadmem.workspace.walk import Walk

UNUSED_DAYS, CROWDED = 60, 100
INDEX_LINES, INDEX_BYTES = 200, 25_000


class Finding(NamedTuple):
    id: str  # A memory's id, a Squad's name or a folder.
    detail: str


class Alert(NamedTuple):
    key: str
    title: str
    remedy: str
    items: list[Finding]


class Health(NamedTuple):
    active: int
    new_this_month: int
    accessed_this_month: int
    stages: dict[str, int]  # Of notes.
    archived_this_month: int
    most_used: list[Finding]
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
    memory_paths(walk)  # For what the walk has to skip.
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
    for _, members in times(workspace):
        briefs = Briefs(Reader(workspace), today, preset)
        yield from ((squad.name, briefs.of(squad, members, 1 << 40).full_size) for squad in members)


def _stamper_index(workspace: Workspace) -> list[Finding]:
    from urllib.parse import unquote

    path = workspace.file_in(STAMPER, "MEMORY.md")
    try:
        text = workspace.read(path).text
    except UnreadableError:
        return []
    lines, size = len(text.rstrip("\n").split("\n")), len(text.encode())
    targets = re.findall(r"\]\(<?([^()#:>\n]+\.md)[>#)]", text, re.IGNORECASE)
    return [
        *(
            [Finding(path, f"{lines} lines and {size:,} bytes; agents load {INDEX_LINES} lines or 25 KB")]
            if lines > INDEX_LINES or size > INDEX_BYTES
            else []
        ),
        *(
            Finding(path, f"points at {name}, which is missing")
            for name in targets
            if not workspace.exists(f"{STAMPER}/{unquote(name)}")
        ),
    ]


def _note_alerts(notes: list[forecast.Standing]) -> Iterator[Alert]:
    unused = [n for n in notes if not n.accesses and not n.pinned and (n.age or 0) > UNUSED_DAYS]
    title, items = (
        f"Never accessed in over {UNUSED_DAYS} days",
        [Finding(n.id, f"{n.age} days old") for n in unused],
    )
    yield Alert("never_accessed", title, "Pin what matters; decay archives the rest.", items)
    items = [Finding(n.id, n.title) for n in notes if n.age is None]
    yield Alert("undated", "Undated notes", "They never decay. Add `created:` to the header.", items)
    categories = Counter("/".join(note.id.split("/")[:-1][:2]) for note in notes)
    items = [Finding(name, f"{count:,} notes") for name, count in categories.items() if count > CROWDED]
    yield Alert("crowded", f"Categories over {CROWDED} notes", "Split them, or apply decay.", items)


def _squad_alerts(workspace: Workspace, today: dt.date) -> Iterator[Alert]:
    quiet = [g for g in overview.glances(Reader(workspace), squads(workspace), today) if g.quiet]
    items = [Finding(g.squad.name, f"last closed {g.idle_days} days ago") for g in quiet]
    title = f"Open work and no close for {overview.QUIET_DAYS} days"
    yield Alert("quiet", title, "Close a session, or clear the open work.", items)
    items = [Finding(edit.path.split("/")[1], edit.path) for edit in l1.plan_aggregate(workspace).edits]
    yield Alert("stale_l1", "L1 out of date", "Run `squadmem aggregate`.", items)
    budget, sizes = workspace.settings.budget, brief_sizes(workspace, today)
    items = [Finding(name, f"{size:,} of {budget:,} characters") for name, size in sizes if size > budget]
    yield Alert(
        "over_budget", "Briefs over budget", "They are cut to fit. Trim them, or raise `budget`.", items
    )


def health(index: Index, today: dt.date) -> Health:
    workspace, month, used = index.workspace, today.isoformat()[:7], usage.read(index.workspace)
    doubts = [Finding(p.path, f"line {p.line}: {p.cause}. {p.remedy}") for p in check(index)]
    nightly = last_nightly(workspace)
    failure = [Finding("nightly", nightly)] if nightly and " failed: " in nightly else []
    alerts = [
        Alert("doubtful", "Doubtful files", "Fix each as it says.", doubts),
        Alert(
            "nightly", "The nightly run failed", "Run `squadmem nightly` to see if it still does.", failure
        ),
        *_squad_alerts(workspace, today),
        Alert("stamper_index", "Stamper's MEMORY.md", "Trim or mend its lines.", _stamper_index(workspace)),
    ]
    archived, days = forecast.archived(forecast.note_rows(index)), archived_on(workspace)
    notes = forecast.notes(index, today, used.counts)
    alerts += _note_alerts(notes)
    stages = Counter(STAGES[note.stage] for note in notes)
    accesses = Counter({(note.id, note.title): note.accesses for note in notes if note.accesses})

    def count_active(db: sqlite3.Connection) -> tuple[int, int]:
        active = new = 0
        for memory_id, path, date, title, kind in db.execute(
            "SELECT id, path, date, title, kind FROM entries WHERE NOT archived"
        ):
            if kind not in LEDGER_KINDS or memory_id != path:  # A ledger's preamble is no memory of its own.
                active += 1
                new += kind != "state" and (date or "").startswith(month)
                if memory_id in used.counts:
                    accesses[memory_id, title] = used.counts[memory_id]
        return active, new

    return Health(
        *index.read(count_active),
        sum(day.startswith(month) for day in used.last.values()),
        {stage: stages[stage] for stage in STAGES[:3]} | {"archived": len(archived)},
        sum(days.get(home_of(row.path), "").startswith(month) for row in archived),
        [Finding(memory_id, f"{count:,}× {title}") for (memory_id, title), count in accesses.most_common(5)],
        nightly,
        [alert for alert in alerts if alert.items],
    )
