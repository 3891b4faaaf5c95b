"""What the palette offers for a query: commands and places by name, and memory by search."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from rich.text import Text

from squadmem.model import Hit, Results
from squadmem.store.browse import Glance
from squadmem.text import fold
from squadmem_tui.palette import preview
from squadmem_tui.shell.app import Shell
from squadmem_tui.shell.commands import Command
from squadmem_tui.shell.places import Place, squad_key
from squadmem_tui.widgets.page import Content
from squadmem_tui.widgets.spans import RIGHT, Span, inline, marked, spans

INDENT = 11  # The column of kinds.
_MOST_HITS = 20


class Offer(NamedTuple):
    key: str
    line: Text
    detail: Text
    run: Callable[[], object]
    preview: Content
    place: str = ""  # That it leads to.


class Offered(NamedTuple):
    offers: list[Offer]
    remarks: list[str]  # On the query.
    settled: bool = True  # Its meaning would add nothing.


def _line(kind: str, role: str, title: Text, edge: Span) -> Text:
    return spans((f"{kind:{INDENT}}", role), title, RIGHT, edge)


def _name(thing: Command | Place) -> str:
    if isinstance(thing, Command):
        return thing.binding.description
    return thing.squad_path or (thing.key if thing.depth else thing.label)


def _kind(place: Place) -> str:
    if not place.squad:
        return "place"
    return "Time" if place.squad.is_time else "Squad"


def _by_name(names: list[str], text: str) -> tuple[list[int], list[int]]:
    """The names whose words start with those typed, and those that are only alike."""
    from rapidfuzz import fuzz, process

    words = fold(text).split()
    wanted, tails = " ".join(words), [name.rpartition("/")[2] for name in names]
    spaced = (f" {name} {name.replace('/', ' ')}" for name in names)
    sure = [n for n, name in enumerate(spaced) if all(f" {word}" in name for word in words)]
    sure.sort(key=lambda n: (tails[n] != wanted, not tails[n].startswith(wanted.partition(" ")[0])))
    alike = process.extract(wanted, tails, scorer=fuzz.ratio, score_cutoff=72, limit=3)
    return sure[:4], [n for _, _, n in alike if n not in sure]


class Offers:
    def __init__(
        self,
        shell: Shell,
        commands: list[Command],
        places: list[Place],
        glances: Mapping[str, Glance],
        squad: str | None,
    ) -> None:
        self._shell, self._commands, self._glances, self._squad = shell, commands, glances, squad
        self._places = {place.key: place for place in places}

    def before_typing(self) -> list[Offer]:
        recent = [self._places[key] for key in self._shell.preferences.recent if key in self._places]
        return [*(self._place(place, "recent") for place in recent[:3]), *map(self._command, self._commands)]

    def matching(self, text: str, by_meaning: bool = False) -> Offered:
        """A name that is only alike comes after the memory."""
        store = self._shell.store
        results = Results([], ["Still indexing; memory joins the list in a moment."])
        if store.indexed:
            asked = store.query(text, typing=True)
            results = store.lookup(asked, _MOST_HITS, near=self._squad, count=False, by_meaning=by_meaning)
        things: list[Command | Place] = [*self._commands, *self._places.values()]
        sure, alike = _by_name([fold(_name(thing)) for thing in things], text)
        offers = [
            *(self._named(things[n]) for n in sure),
            *(self._hit(hit, results.marks) for hit in results.hits),
            *(self._named(things[n]) for n in alike),
        ]
        is_for_a_name = bool(sure) and results.is_weak  # It is no news that memory lacks a command's name.
        return Offered(offers, [] if is_for_a_name else results.remarks, results.settled or bool(sure))

    def _named(self, thing: Command | Place) -> Offer:
        return self._command(thing) if isinstance(thing, Command) else self._place(thing, _kind(thing))

    def _command(self, command: Command) -> Offer:
        name, keys, tooltip = _name(command), command.keys, command.binding.tooltip
        line, detail = _line("command", "key", spans(name), (keys, "key")), spans((tooltip, "muted"))
        return Offer(name, line, detail, command.run, partial(preview.of_command, name, keys, tooltip))

    def _place(self, place: Place, kind: str) -> Offer:
        glance, name = self._glances.get(place.key), _name(place)
        state = glance.state if glance else None
        detail = inline(state.status[:200] if state and state.status else "Go there", "muted")
        line, go = _line(kind, "primary", spans(name), ""), partial(self._shell.go_to, place.key)
        return Offer(name, line, detail, go, partial(preview.of_place, name, state), place.key)

    def _hit(self, hit: Hit, marks: preview.Marker | None) -> Offer:
        memory, title = hit.memory, marked(hit.memory.title, hit.title_marks)
        why = hit.out_of_force
        states = {f"{why}: ": why, "archived: ": hit.archived, "shortened: ": hit.original}
        if state := next((name for name, holds in states.items() if holds), None):
            title = spans((state, "warning"), title)
        squad = (memory.squad or "").rpartition("/")[2]
        doubts = (not hit.strong and "weak", hit.by_meaning and "by meaning")
        where = " · ".join(str(fact) for fact in (*doubts, squad) if fact)
        snippet = marked(hit.snippet, hit.snippet_marks, "muted")
        line = _line(memory.kind, "secondary" if hit.strong else "muted", title, (where, "muted"))
        visit, place = partial(self._shell.visit, memory), squad_key(memory.squad or "")
        return Offer(memory.id, line, snippet, visit, partial(preview.of_hit, hit, marks), place)
