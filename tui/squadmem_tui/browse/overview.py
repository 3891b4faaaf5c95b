"""The contents of the overview, or of a folder that only groups Squads."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from squadmem.model import Memory, State
from squadmem.store.browse import Glance
from squadmem.store.ledgers import WEEKS, Pulse
from squadmem.store.live import LiveStore
from squadmem.text import clip, one_line, plural
from squadmem_tui.browse.contents import Contents, Facts, Listed, Tab, under
from squadmem_tui.shell.places import OVERVIEW, Place, squad_key
from squadmem_tui.widgets.charts import sparkline
from squadmem_tui.widgets.spans import RIGHT, Span, inline, spans

if TYPE_CHECKING:
    from squadmem.store.review import Item

_MOST_LISTED = 40
_WIDEST_NAME = 18
_SILENT = Pulse([0] * WEEKS, [])


def overview_contents(store: LiveStore, place: Place, waiting: "Sequence[Item]") -> Contents:
    everything = place.key == OVERVIEW
    squads = [
        squad for squad in store.browse.tree().squads if everything or place.holds(squad_key(squad.name))
    ]
    pulses = store.ledgers.pulses() if store.indexed else {}
    glances = [
        glance
        for glance in store.browse.glances(squads)[0]
        if not glance.squad.is_time or glance.state != State() or glance.squad.name in pulses
    ]
    here = [item for item in waiting if everything or place.holds(squad_key(item.squad or ""))]
    facts = _needs_attention(glances, here)
    if everything:
        active = (suite for suite in store.plans.all() if suite.active)
        lines = [f"**{suite.name}**: {one_line(suite.progress.fields['next_action'])}" for suite in active]
        facts += _some("Plans", lines)
    if not facts and glances:
        facts = [("", ("Nothing is blocked or waits for review, and no Squad has gone quiet.", "muted"))]
    elif not facts:
        facts = [("", ("A Time is a team, and a Squad is an area of it with its own memory.", "muted"))]
    rows = list(_rows(glances, pulses, Counter(item.squad for item in here), store.today))
    tab = Tab("Squads", rows, "No Squad yet. Press `n` to make one, such as produto/loja.")
    legend = f"{WEEKS} weeks  ! blocked  ● to review" if rows else ""
    return Contents(place, [tab], "Needs attention", facts, remark=legend, is_an_overview=True)


def _some(label: str, lines: list[str], mark: Span = ("• ", "muted")) -> Facts:
    more = [f"and {len(lines) - _MOST_LISTED:,} more"] if lines[_MOST_LISTED:] else []
    return under(label, [*lines[:_MOST_LISTED], *more], mark)


def _needs_attention(glances: list[Glance], waiting: "Sequence[Item]") -> Facts:
    blocked, quiet, left_open = list[str](), list[str](), list[str]()
    for glance in glances:
        name = f"**{glance.squad.name}**"
        blocked += [f"{name}: {one_line(problem)}" for problem in glance.state.problems]
        if glance.quiet:
            quiet.append(f"{name}: no close for {plural(glance.idle_days or 0, 'day')}")
        if glance.left_open:
            left_open.append(f"{name}: a session ended without a close")
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(one.kind for one in waiting).items())
    return [
        *under("To review", [f"{kinds}. Press `r`."] if waiting else [], ("● ", "primary")),
        *_some("Blocked", blocked, ("! ", "warning")),
        *_some("Gone quiet", quiet),
        *_some("Left open", left_open),
    ]


def _rows(
    glances: list[Glance], pulses: dict[str, Pulse], waiting: Counter[str | None], today: dt.date
) -> Iterator[Listed]:
    """The sparklines share one scale, so that Squads can be compared."""
    names = [_short_name(glance.squad.name) for glance in glances]
    width = max(map(len, names), default=0)
    busiest = max((max(pulses.get(glance.squad.name, _SILENT).weeks) for glance in glances), default=0)
    for glance, name in zip(glances, names, strict=True):
        squad, pulse = glance.squad, pulses.get(glance.squad.name, _SILENT)
        latest, days = next(iter(pulse.latest), None), glance.idle_days
        if days is None and latest and latest.date:
            days = max(0, (today - dt.date.fromisoformat(latest.date)).days)
        said = inline(clip(glance.state.status, 200) or clip(latest.title if latest else "", 200))
        label = spans(
            (f"{name:{width}} ", "primary"),
            sparkline(pulse.weeks, busiest),
            " ",
            *_marks(glance, waiting[squad.name]),
            said,
            RIGHT,
            ("" if days is None else f"{days}d", "warning" if glance.quiet else "muted"),
        )
        path = squad.path("state")
        memory = Memory(path, "state", squad.name, path, 1, None, squad.name, "")
        yield Listed(memory, label, loaded=False, about=_about(glance.state, pulse))


def _short_name(name: str) -> str:
    """A long one loses its first parts."""
    while len(name) > _WIDEST_NAME and "/" in name:
        name = name.partition("/")[2]
    return clip(name, _WIDEST_NAME)


def _marks(glance: Glance, waiting: int) -> Iterator[Span]:
    if glance.state.retirement:
        yield "retired ", "muted"
    if glance.state.problems:
        yield f"!{len(glance.state.problems)} ", "warning"
    if waiting:
        yield f"●{waiting} ", "primary"
    if glance.quiet:
        yield "quiet ", "warning"


def _about(state: State, pulse: Pulse) -> str:
    facts = "\n".join(f"**{label}:** {clip(text, 600)}" for label, text in state.in_brief())
    latest = "\n".join(
        f"- {one.date or 'undated'} *{one.kind}* {clip(one.title, 200)}" for one in pulse.latest
    )
    return "\n\n".join(filter(None, [facts, latest])) or "*Nothing has been recorded here yet.*"
