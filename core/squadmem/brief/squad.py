"""A Squad's brief: what an agent needs in order to continue, and no other Time's memory."""

import datetime as dt
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from squadmem import open_sessions, recent, usage
from squadmem.brief.budget import Contents, Gap
from squadmem.brief.parts import Form, Part, Worth, document, l1_part, plan_parts
from squadmem.decay import curve, shorten
from squadmem.decay.curve import LATEST_DECISIONS
from squadmem.ids import Ids
from squadmem.l1 import L1
from squadmem.markdown import blocks, header, state
from squadmem.markdown.departed import own_part
from squadmem.markdown.ledger import STRAY
from squadmem.markdown.note import Gist
from squadmem.model import Memory, State
from squadmem.outdated_marks import OutdatedMarks
from squadmem.plans.suite import owner_of, suites
from squadmem.text import clip, one_line, quoted
from squadmem.workspace.layout import RULE, STAMPERS_RULE
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import Squad

LATEST_JOURNAL = 3
_NEWEST_GOTCHAS, _SHORT_POINT = 15, 600
_STATE_WORTH = {
    "status": Worth.ESSENTIAL,
    "next": Worth.ESSENTIAL,
    "problems": Worth.OPEN_PROBLEMS,
    "in_progress": Worth.STATE_FIELD,
}


class Briefs:
    """Builds Squads' briefs. It writes nothing, and shares what it reads between them."""

    def __init__(
        self, ids: Ids, today: dt.date, preset: Preset | None = None, counts: Counter[str] | None = None
    ) -> None:
        """`counts` are the accesses by each entry's present id, where the caller has them all."""
        self.ids, self.reader, self.today = ids, ids.reader, today
        self.preset = preset or self.reader.settings.preset
        self._counts, self._outdated = counts, OutdatedMarks(self.reader.workspace)
        self._last_l1: tuple[L1, Part] | None = None
        self._left_open = open_sessions.left_open(ids)
        active = [suite for suite in suites(self.reader.workspace) if suite.active]
        self._plans = [(suite, owner) for suite in active if (owner := owner_of(suite, ids))]

    def sources_outside(self, time: str) -> object:
        """What a Time's briefs draw on besides files of memory and counts. It changes when that does."""
        plans = [
            (suite.name, suite.progress.fields, owner.name)
            for suite, owner in self._plans
            if owner.time == time
        ]
        return self.today, self.preset, self._left_open, self._outdated.marks, plans

    def of(self, squad: Squad, l1: L1, loaded: Iterable[str] = ()) -> Contents:
        """`loaded` are the texts of the manuals that the agent's client has given it already."""
        lineage = self.reader.lineage(squad)
        everything = self.reader.entries([squad], "decision")
        decisions = [one for one in everything if not one.retirement]
        log = f"squadmem log {quoted(squad.name)} --kind "
        latest, rest = decisions[:LATEST_DECISIONS], decisions[LATEST_DECISIONS:]
        pinned = self.ids.in_force(one for one in rest if one.pinned)
        earlier, aged = self._earlier_decisions([one for one in rest if one not in pinned], log + "decision")
        parts = [
            *self._warnings(squad),
            *self._foundation(lineage, loaded),
            self._l1_part(l1),
            *self._rules(lineage),
            *self._state(squad, everything),
            *plan_parts(suite for suite, owner in self._plans if squad.holds(owner.name)),
            *self._decisions("Pinned decisions", pinned, log + "decision"),
            *self._decisions("Latest decisions", latest, log + "decision"),
            *earlier,
            *self._journal(squad, log + "journal"),
            *self._gotchas(lineage),
        ]
        title, command = f"# Brief: {squad.name}", f"squadmem open {quoted(squad.name)}"
        return Contents(title, command, [part for part in parts if part.text], aged)

    def _l1_part(self, l1: L1) -> Part:
        """It is the same for all of a Time's Squads."""
        if not self._last_l1 or self._last_l1[0] is not l1:
            self._last_l1 = l1, l1_part(l1.time, l1.sections(), Worth.L1)
        return self._last_l1[1]

    def _warnings(self, squad: Squad) -> Iterator[Part]:
        if retirement := self.reader.state(squad).retirement:
            yield Part("Retired", f"This Squad was retired on {retirement}", Worth.ESSENTIAL, "squadmem tree")
        if day := self._left_open.get(squad.name):
            text = (
                f"A session opened this Squad on {day} and ended without closing it, so STATE may be behind."
            )
            yield Part("Left open", text, Worth.NOTICE, f"squadmem log {quoted(squad.name)}")
        for problem in self.reader.problems(path for path in squad.files if not self.reader.text(path)):
            yield Part("Unreadable", f"- {problem}", Worth.NOTICE, "squadmem check")

    def _foundation(self, lineage: list[Squad], loaded: Iterable[str]) -> Iterator[Part]:
        seen = set(map(one_line, loaded))  # Also, CLAUDE.md is often a link to AGENTS.md.
        for owner in lineage:
            worth = Worth.OWN_MANUAL if owner is lineage[-1] else Worth.INHERITED_MANUAL
            paths = (path for path in owner.paths("foundation") if RULE not in path)
            for memory in self.reader.memories(sorted(paths, key=lambda path: path.count("/"))):
                if (text := one_line(self.reader.text(memory.path))) not in seen and not memory.retirement:
                    seen.add(text)
                    yield document(memory.path, memory.body, memory.path, worth)

    def _rules(self, lineage: list[Squad]) -> Iterator[Part]:
        """Those promoted in these Squads, and those that came from them, wherever they are now."""
        paths = [path for owner in lineage for path in owner.paths("foundation") if RULE in path]
        sources = [*self.reader.entries(lineage, "gotcha"), *self.reader.entries(lineage[-1:], "decision")]
        promoted = {
            one.retirement for one in sources if RULE in one.retirement or STAMPERS_RULE in one.retirement
        }
        paths += sorted(rule.path for rule in map(self.ids.named_successor, promoted) if rule)
        for rule in self.reader.memories(dict.fromkeys(paths)):
            if not rule.retirement:
                yield document(
                    "Rules", rule.body.partition("\n\nLearnt from:")[0], rule.path, Worth.PINNED_POINT
                )

    def _state(self, squad: Squad, decisions: list[Memory]) -> Iterator[Part]:
        path, title = squad.path("state"), _state_title(squad.name)
        text = recent.without_superseded(self.reader.text(path), decisions, self.ids)
        lead = text[header.body_start(text) : state.preamble_end(text)].strip()
        if lead.startswith("# "):
            lead = lead.partition("\n")[2]
        yield document(title, lead, path, Worth.STATE_LEAD if state.bodies(text) else Worth.ESSENTIAL)
        for section in state.sections(text):
            if text[section.body : section.end].strip():
                worth = _STATE_WORTH.get(section.field, Worth.OTHER_STATE_SECTION)
                yield document(title, text[section.start : section.end], path, worth)

    def _part(
        self, section: str, entry: Memory, worth: float, command: str, title: float, point: float
    ) -> Part:
        """`title` and `point` are what the entry is worth by its title alone, and as a one-liner."""
        warning = entry.retired and f"No longer in force: {entry.retired}"
        if newer := self.ids.successor(entry):
            elsewhere = "" if newer.squad == entry.squad else f", in {newer.squad}"
            warning = f"Superseded by: {newer.headline()}{elsewhere}"
        is_in_force = not warning
        warning = warning or self._outdated.of(entry)
        if not is_in_force:
            worth = point = Worth.SUPERSEDED
        elif entry.pinned:
            worth, title, point = Worth.PINNED, Worth.DECISION_TITLE, Worth.PINNED_POINT

        def form(shortened: Callable[[str, Gist], str]) -> Callable[[], str]:
            return cache(lambda: _shown(entry, shortened(entry.body, Gist(entry.title)), warning))

        oneliner = form(shorten.oneliner)
        forms = [
            Form(title, form(shorten.title_only)),
            Form(point, oneliner, _SHORT_POINT),
            Form(min(point, Worth.LONG_POINT), oneliner),
        ]
        return Part(section, _shown(entry, entry.body, warning), worth, command, forms, entry.key)

    def _decisions(self, section: str, decisions: list[Memory], command: str) -> Iterator[Part]:
        for newer, decision in enumerate(decisions):
            worth = Worth.LATEST_DECISION - 3 * newer
            yield self._part(section, decision, worth, command, Worth.DECISION_TITLE, Worth.SHORT_POINT)

    def _earlier_decisions(self, decisions: list[Memory], command: str) -> tuple[list[Part], Counter[Gap]]:
        """Each at its stage of decay, and how many are past being shown."""
        section, parts, aged = "Earlier decisions (shortened)", [], Counter[Gap]()
        counts, in_force = self._accesses(decisions), {one.id for one in self.ids.in_force(decisions)}
        for newer, decision in enumerate(decisions):
            age = (self.today - decision.date).days if decision.date else None
            stage = curve.stage(age, counts[decision.id], self.preset)
            if decision.id not in in_force:
                aged[Gap(section, command, decision.retired or "superseded")] += 1
            elif stage == "archived":
                aged[Gap(section, command, "archived")] += 1
            else:
                worth = Worth.EARLIER_DECISION + 1 / (1 + newer)
                key = decision.key if stage == "full" else ""
                parts.append(Part(section, at_stage(decision, stage), worth, command, key=key))
        return parts, aged

    def _accesses(self, decisions: list[Memory]) -> Counter[str]:
        if self._counts is not None or not decisions:
            return self._counts or Counter()
        used, counts = usage.read(self.reader.workspace), Counter[str]()
        for reference, found in self.ids.follow_to(used.references(), decisions).items():
            counts[found] += used.counts[reference.id]
        return counts

    def _journal(self, squad: Squad, command: str) -> Iterator[Part]:
        """Without what STATE used to say, which an agent could take for what it says now."""
        entries = self.reader.entries([squad], "journal")
        told = (
            entry._replace(body=own) for entry in entries if (own := own_part(entry.body)) or not entry.body
        )
        for newer, entry in enumerate(itertools.islice(told, LATEST_JOURNAL)):
            worth = Worth.JOURNAL - 10 * newer
            yield Part("Journal", _in_full(entry), worth, command)

    def _gotchas(self, lineage: list[Squad]) -> Iterator[Part]:
        for owner in reversed(lineage):
            own = owner is lineage[-1]
            command = f"squadmem log {quoted(owner.name)} --kind gotcha"
            worth = Worth.OWN_GOTCHA if own else Worth.INHERITED_GOTCHA
            for newer, gotcha in enumerate(
                one for one in self.reader.entries([owner], "gotcha") if not one.retirement
            ):
                title = Worth.GOTCHA_TITLE if own else Worth.GOTCHA_TITLE - 1
                if own and newer < _NEWEST_GOTCHAS:
                    title = Worth.NEWEST_GOTCHA_TITLE
                yield self._part(
                    f"Gotchas of {owner.name}", gotcha, worth, command, title, Worth.GOTCHA_POINT
                )
            for problem in self.reader.problems(owner.files if own else owner.paths("gotcha")):
                if problem.cause == STRAY and (stray := self.reader.file(problem.path).preamble):
                    yield document(stray.path, stray.body, stray.path, Worth.TEXT_IN_NO_ENTRY)


def _state_title(name: str) -> str:
    return f"STATE of {name} (L2)"


def state_in(brief: str, name: str) -> State:
    """As much of a Squad's STATE as its brief holds."""
    rest = brief.partition(f"\n## {_state_title(name)}\n")[2]
    end = next((heading.start for heading in blocks.headings(rest) if heading.level == 2), len(rest))
    return state.parse(rest[:end])


def _in_full(entry: Memory) -> str:
    return entry._replace(body=blocks.demote(entry.body, 4)).markdown(3)


def _shown(entry: Memory, body: str, warning: str) -> str:
    """The entry with this much of its body. One that is shortened ends with a mark."""
    title = entry.title if body == entry.body else clip(entry.title, 200)
    heading, _, text = _in_full(entry._replace(title=title, body=body)).partition("\n")
    shown = f"{heading}\n\n({warning})\n{text}".rstrip() if warning else f"{heading}\n{text}".rstrip()
    if body == entry.body:
        return shown
    return shown + ("\n[…]" if shown.endswith(("```", "~~~", "|")) else " […]")


def at_stage(decision: Memory, stage: str) -> str:
    """As much of an earlier decision as a brief carries."""
    if stage == "archived":
        return ""
    short = shorten.at_stage(decision.body, stage, Gist(decision.title))
    if stage == "oneliner" and not re.search(r"\n\s*(?:\n|[^\w\s]|\d)", short):  # No more than a paragraph.
        return ". ".join(filter(None, [f"- {decision.headline()}", one_line(short)]))
    return _in_full(decision._replace(body=short))
