"""How the memory is doing: its figures, and what needs attention."""

import datetime as dt
import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

from squadmem import overview, usage
from squadmem.decay import forecast, runs
from squadmem.health import check, squads
from squadmem.ids import Ids, split_id
from squadmem.model import INDEX_BYTES, INDEX_LINES, STAGES
from squadmem.search import catalogue
from squadmem.search.accesses import accesses
from squadmem.search.index import Index
from squadmem.sync.nightly import last_nightly
from squadmem.workspace.layout import STAMPER, decays, home_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace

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


def _squad_alerts(index: Index, ids: Ids, today: dt.date, counts: Counter[str]) -> list[Alert]:
    budget = ids.reader.settings.budget
    quiet, stale, large = list[Finding](), list[Finding](), list[Finding]()
    for time, found in squads.examined(index, ids, today, counts):
        quiet += [Finding(name, f"last closed {days} days ago") for name, days in found.quiet.items()]
        if not found.has_current_l1:
            stale.append(Finding(time.name, time.path("l1")))
        over = {name: size for name, size in found.sizes.items() if size > budget}
        large += [Finding(name, f"{size:,} of {budget:,} characters") for name, size in over.items()]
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


def _most_used(index: Index, notes: list[forecast.Standing], used: usage.Usage) -> list[Finding]:
    counts = Counter({(note.id, note.title): note.accesses for note in notes if note.accesses})
    paths = {split_id(key)[0] for key in used.counts if not decays(key)}
    others = catalogue.in_files(index, sorted(paths))
    counts.update({(one.id, one.title): used.counts[one.id] for one in others if one.id in used.counts})
    return [Finding(memory_id, f"{count:,}× {title}") for (memory_id, title), count in counts.most_common(5)]


def _archived_in(month: str, archived: list[catalogue.NoteRow], workspace: Workspace) -> int:
    days = runs.archived_on(workspace)
    return sum(days.get(home_of(row.path), "").startswith(month) for row in archived)


def health(index: Index, ids: Ids, today: dt.date) -> Health:
    month, used, rows = today.isoformat()[:7], accesses(index), catalogue.notes(index)
    notes, archived = forecast.unmeasured(index, rows, today, used.counts), forecast.archived(rows)
    active, new = catalogue.count_active(index, month)
    stages = Counter(STAGES[note.stage] for note in notes) + Counter(archived=len(archived))
    nightly = last_nightly(index.workspace)
    doubts = [
        Finding(p.path, f"line {p.line}: {p.cause}. {p.remedy}") for p in check.problems(index, ids, rows)
    ]
    alerts = [
        Alert("doubtful", "Doubtful files", "Fix each as it says.", doubts),
        _nightly_alert(nightly),
        *_squad_alerts(index, ids, today, used.counts),
        _stamper_alert(ids.reader),
        *_note_alerts(notes),
    ]
    return Health(
        active=active,
        new_this_month=new,
        accessed_this_month=sum(day.startswith(month) for day in used.last.values()),
        stages={stage: stages[stage] for stage in STAGES},
        archived_this_month=_archived_in(month, archived, index.workspace),
        most_used=_most_used(index, notes, used),
        last_nightly=nightly,
        alerts=[alert for alert in alerts if alert.items],
    )
