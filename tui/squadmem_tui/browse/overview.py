"""The contents of the overview, or of a folder that only groups Squads."""

from squadmem.model import Memory, State
from squadmem.store import Store
from squadmem.store.browse import Glance
from squadmem.text import clip, one_line, plural
from squadmem_tui.browse.contents import Contents, Facts, Listed, Tab, under
from squadmem_tui.shell.places import OVERVIEW, Place, squad_key
from squadmem_tui.widgets.spans import RIGHT, inline, spans

_MOST_LISTED = 40


def overview_contents(store: Store, place: Place) -> Contents:
    everything = place.key == OVERVIEW
    squads = [
        squad for squad in store.browse.tree().squads if everything or place.holds(squad_key(squad.name))
    ]
    glances = [g for g in store.browse.glances(squads)[0] if not g.squad.is_time or g.state != State()]
    facts = _needs_attention(glances)
    if everything:
        active = (suite for suite in store.plans.all() if suite.active)
        facts += under(
            "Plans", (f"**{s.name}**: {one_line(s.progress.fields['next_action'])}" for s in active)
        )
    if not facts and glances:
        facts = [("", ("Nothing is blocked, and no Squad has gone quiet.", "muted"))]
    elif not facts:
        facts = [("", ("A Time is a team, and a Squad is an area of it with its own memory.", "muted"))]
    tab = Tab("Squads", _rows(glances), "No Squad yet. Press `n` to make one, such as produto/loja.")
    return Contents(place, [tab], "Needs attention", facts)


def _needs_attention(glances: list[Glance]) -> Facts:
    blocked, quiet, left_open = list[str](), list[str](), list[str]()
    for glance in glances:
        name = f"**{glance.squad.name}**"
        blocked += [f"{name}: {one_line(problem)}" for problem in glance.state.problems]
        if glance.quiet:
            quiet.append(f"{name}: no close for {plural(glance.idle_days or 0, 'day')}")
        if glance.left_open:
            left_open.append(f"{name}: a session ended without a close")
    return [
        *under("Blocked", blocked[:_MOST_LISTED], ("! ", "warning")),
        *under("Gone quiet", quiet[:_MOST_LISTED]),
        *under("Left open", left_open),
    ]


def _rows(glances: list[Glance]) -> list[Listed]:
    width, rows = min(26, max((len(glance.squad.name) for glance in glances), default=0)), []
    for squad, state, idle_days, _ in glances:
        path, age = squad.path("state"), "" if idle_days is None else f"{idle_days}d"
        label = spans(
            (f"{squad.name:{width}}  ", "primary"), inline(clip(state.status, 200)), RIGHT, (age, "muted")
        )
        rows.append(
            Listed(Memory(path, "state", squad.name, path, 1, None, squad.name, ""), label, loaded=False)
        )
    return rows
