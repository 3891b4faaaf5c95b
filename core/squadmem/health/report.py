"""How the memory is doing: its figures, and what needs attention."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from squadmem import l1, overview, usage
from squadmem.brief.squad import Briefs
from squadmem.decay import forecast, runs
from squadmem.health import check
from squadmem.ids import Ids
from squadmem.model import INDEX_BYTES, INDEX_LINES, LEDGER_KINDS, STAGES
from squadmem.search import catalogue
from squadmem.search.accesses import accesses
from squadmem.search.index import Index
from squadmem.sync.nightly import last_nightly
from squadmem.workspace.layout import STAMPER, home_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import times

UNUSED_DAYS, CROWDED = 60, 100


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


def _each_time(ids: Ids) -> Iterator[l1.L1]:
    """One Time's files at a time are kept in memory."""
    for members in times(ids.reader.squads()):
        yield l1.of(ids, members)
        ids.reader.release()


def _sizes(briefs: Briefs, time: l1.L1) -> dict[str, int]:
    return {member.squad.name: len(briefs.of(member.squad, time).whole()) for member in time.members}


def brief_sizes(index: Index, ids: Ids, today: dt.date, preset: Preset) -> dict[str, int]:
    """Each Squad's brief, in characters, before any cut to the budget."""
    briefs = Briefs(ids, today, preset, accesses(index).counts)
    return {name: size for time in _each_time(ids) for name, size in _sizes(briefs, time).items()}


def _squad_alerts(ids: Ids, today: dt.date, counts: Counter[str]) -> list[Alert]:
    briefs, budget = Briefs(ids, today, counts=counts), ids.reader.settings.budget
    quiet, stale, large = list[Finding](), list[Finding](), list[Finding]()
    for time in _each_time(ids):
        for squad, state, _ in time.members:
            if (glance := overview.glance(squad, state, today)).quiet:
                quiet.append(Finding(squad.name, f"last closed {glance.idle_days} days ago"))
        if not l1.is_current(ids, time):
            stale.append(Finding(time.time.name, time.time.path("l1")))
        for name, size in _sizes(briefs, time).items():
            if size > budget:
                large.append(Finding(name, f"{size:,} of {budget:,} characters"))
    idle = f"Open work and no close for {overview.QUIET_DAYS} days"
    return [
        Alert("quiet", idle, "Close a session, or clear the open work.", quiet),
        Alert("stale_l1", "L1 out of date", "Run `squadmem aggregate`.", stale),
        Alert(
            "over_budget", "Briefs over budget", "They are cut to fit. Trim them, or raise `budget`.", large
        ),
    ]


def _stamper_alert(reader: Reader) -> Alert:
    path, found = reader.workspace.file_in(STAMPER, "MEMORY.md"), []
    text = reader.glimpse(path)
    lines, size = len(text.rstrip("\n").split("\n")), len(text.encode())
    if lines > INDEX_LINES or size > INDEX_BYTES:
        found.append(
            Finding(path, f"{lines} lines and {size:,} bytes; agents load {INDEX_LINES} lines or 25 KB")
        )
    for name in re.findall(r"\]\(<?([^()#:>\n]+\.md)[>#)]", text, re.IGNORECASE):
        if not reader.workspace.exists(f"{STAMPER}/{unquote(name)}"):
            found.append(Finding(path, f"points at {name}, which is missing"))
    return Alert("stamper_index", "Stamper's MEMORY.md", "Trim or mend its lines.", found)


def _nightly_alert(last_run: str | None) -> Alert:
    failures = [Finding("nightly", last_run)] if last_run and " failed: " in last_run else []
    return Alert(
        "nightly", "The nightly run failed", "Run `squadmem nightly` to see if it still does.", failures
    )


def _note_alerts(notes: list[forecast.Standing]) -> list[Alert]:
    unused = [
        Finding(note.id, f"{note.age} days old")
        for note in notes
        if not note.accesses and not note.pinned and (note.age or 0) > UNUSED_DAYS
    ]
    undated = [Finding(note.id, note.title) for note in notes if note.age is None]
    categories = Counter("/".join(note.id.split("/")[:-1][:2]) for note in notes)
    crowded = [Finding(name, f"{count:,} notes") for name, count in categories.items() if count > CROWDED]
    never = f"Never accessed in over {UNUSED_DAYS} days"
    return [
        Alert("never_accessed", never, "Pin what matters; decay archives the rest.", unused),
        Alert("undated", "Undated notes", "They never decay. Add `created:` to the header.", undated),
        Alert("crowded", f"Categories over {CROWDED} notes", "Split them, or apply decay.", crowded),
    ]


def _most_used(
    notes: list[forecast.Standing], active: list[catalogue.Heading], used: usage.Usage
) -> list[Finding]:
    counts = Counter({(note.id, note.title): note.accesses for note in notes if note.accesses})
    counts.update({(one.id, one.title): used.counts[one.id] for one in active if one.id in used.counts})
    return [Finding(memory_id, f"{count:,}× {title}") for (memory_id, title), count in counts.most_common(5)]


def _archived_in(month: str, archived: list[catalogue.NoteRow], workspace: Workspace) -> int:
    days = runs.archived_on(workspace)
    return sum(days.get(home_of(row.path), "").startswith(month) for row in archived)


def health(index: Index, ids: Ids, today: dt.date) -> Health:
    month, used, rows = today.isoformat()[:7], accesses(index), catalogue.notes(index)
    notes, archived = forecast.notes(index, rows, today, used.counts), forecast.archived(rows)
    # A ledger's preamble is no memory of its own.
    active = [one for one in catalogue.active(index) if one.kind not in LEDGER_KINDS or one.id != one.path]
    stages = Counter(STAGES[note.stage] for note in notes) + Counter(archived=len(archived))
    nightly = last_nightly(index.workspace)
    doubts = [
        Finding(p.path, f"line {p.line}: {p.cause}. {p.remedy}") for p in check.problems(index, ids, rows)
    ]
    alerts = [
        Alert("doubtful", "Doubtful files", "Fix each as it says.", doubts),
        _nightly_alert(nightly),
        *_squad_alerts(ids, today, used.counts),
        _stamper_alert(ids.reader),
        *_note_alerts(notes),
    ]
    return Health(
        active=len(active),
        new_this_month=sum((one.date or "").startswith(month) for one in active if one.kind != "state"),
        accessed_this_month=sum(day.startswith(month) for day in used.last.values()),
        stages={stage: stages[stage] for stage in STAGES},
        archived_this_month=_archived_in(month, archived, index.workspace),
        most_used=_most_used(notes, active, used),
        last_nightly=nightly,
        alerts=[alert for alert in alerts if alert.items],
    )
