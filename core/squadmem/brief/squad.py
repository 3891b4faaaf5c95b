"""A Squad's brief: what an agent needs in order to continue, and nothing from other Times."""

import datetime as dt
from collections import Counter
from collections.abc import Iterator

from squadmem import l1, open_sessions, usage
from squadmem.brief.budget import ESSENTIAL, Fitted, Part, fit
from squadmem.decay import curve, shorten
from squadmem.markdown import blocks, header, state
from squadmem.model import Memory
from squadmem.plans.suite import suites
from squadmem.text import clip, one_line
from squadmem.workspace.reader import STRAY, Reader, successors
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Preset
from squadmem.workspace.tree import Squad, clean_name

LATEST_DECISIONS, LATEST_JOURNAL = 10, 3


def quoted(word: str) -> str:
    """A word for a command that is only printed."""
    if word.replace("/", "").replace("-", "").replace("_", "").replace(".", "").isalnum():
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def document(section: str, text: str, path: str, value: float) -> Part:
    return Part(section, blocks.demote(text.strip(), 3), value, f"squadmem show {quoted(path)}")


def l1_part(time: Squad, l1: str, value: float) -> Part:
    """L1 without its title and its notice."""
    return document(
        f"Time {time.name} (L1)", l1.partition("\n> ")[2].partition("\n")[2], time.path("l1"), value
    )


def plan_parts(workspace: Workspace, squad: Squad | None) -> Iterator[Part]:
    for suite in suites(workspace):
        owner = clean_name(suite.progress.squad)
        if suite.active and (
            not squad or (owner and (squad.holds(owner) or squad.name.endswith("/" + owner)))
        ):
            command, action = (
                f"squadmem plan resume {quoted(suite.name)}",
                one_line(suite.progress.fields["next_action"]),
            )
            yield Part(
                "Active plans",
                f"- {suite.name}: {action or 'no next action is recorded.'} (`{command}`)",
                60,
                command,
            )


class Briefs:
    """Builds Squads' briefs. It writes nothing, and shares what it reads between them."""

    def __init__(self, reader: Reader, today: dt.date, preset: Preset | None = None) -> None:
        self.reader, self.today = reader, today
        self.preset = preset or reader.settings.preset
        self._counts = usage.read(reader.workspace).counts
        self._times: dict[str, tuple[Part, dict[str, Memory]]] = {}

    def of(self, squad: Squad, members: list[Squad], budget: int) -> Fitted:
        """`members` are the Squad's Time and all of its Squads."""
        reader, name = self.reader, quoted(squad.name)
        if squad.time not in self._times:
            self._times[squad.time] = (
                l1_part(members[0], l1.render(reader, members), 30),
                successors(reader.entries(members, "decision")),
            )
        overview, replaced = self._times[squad.time]
        lineage = [other for other in members if other.holds(squad.name)]
        parts = [
            *self._notices(squad),
            *self._foundation(lineage),
            overview,
            *self._state(squad),
            *plan_parts(reader.workspace, squad),
        ]

        log = f"squadmem log {name} --kind "
        decisions = reader.entries([squad], "decision")
        for n, decision in enumerate(decisions[:LATEST_DECISIONS]):
            newer = replaced.get(decision.id)
            note = f"\n\n(Superseded by: {l1.decision_line(newer)})" if newer else ""
            parts.append(
                Part(
                    "Latest decisions",
                    _entry(decision) + note,
                    (20 if newer else 70) - 3 * n,
                    log + "decision",
                )
            )
        aged = Counter[tuple[str, str, str]]()
        for n, decision in enumerate(decisions[LATEST_DECISIONS:]):
            age = (self.today - decision.date).days if decision.date else None
            stage = (
                "superseded"
                if decision.id in replaced
                else curve.stage(age, self._counts[decision.id], self.preset)
            )
            if stage in ("archived", "superseded"):
                aged["Earlier decisions", log + "decision", stage] += 1
            else:
                parts.append(
                    Part("Earlier decisions", at_stage(decision, stage), 1 / (1 + n) - 20, log + "decision")
                )
        journal = reader.entries([squad], "journal")
        parts += [
            Part("Journal", _entry(e), 45 - 10 * n, log + "journal")
            for n, e in enumerate(journal[:LATEST_JOURNAL])
        ]
        for owner in reversed(lineage):
            section, command = f"Gotchas of {owner.name}", f"squadmem log {quoted(owner.name)} --kind gotcha"
            parts += [
                Part(section, _entry(e), 75 if owner is lineage[-1] else 68, command)
                for e in reader.entries([owner], "gotcha")
            ]
            for problem in reader.problems(
                owner.paths("gotcha") if owner is not lineage[-1] else owner.files
            ):
                if problem.cause == STRAY and (stray := reader.file(problem.path)[1].preamble):
                    parts.append(document(stray.path, stray.body, stray.path, 50))
        return fit(
            f"# Brief: {squad.name}",
            [part for part in parts if part.text],
            budget,
            f"squadmem open {name}",
            aged,
        )

    def _notices(self, squad: Squad) -> Iterator[Part]:
        if day := open_sessions.left_open(self.reader.workspace).get(squad.name):
            text = (
                f"A session opened this Squad on {day} and ended without closing it, so STATE may be behind."
            )
            yield Part("Left open", text, 80, f"squadmem log {quoted(squad.name)}")
        for problem in self.reader.problems(path for path in squad.files if not self.reader.text(path)):
            yield Part("Unreadable", f"- {problem}", 80, "squadmem check")

    def _foundation(self, lineage: list[Squad]) -> Iterator[Part]:
        seen = set()  # CLAUDE.md is often a link to AGENTS.md.
        for owner in lineage:
            for memory in self.reader.memories(
                sorted(owner.paths("foundation"), key=lambda path: path.count("/"))
            ):
                if memory.body not in seen:
                    seen.add(memory.body)
                    yield document(memory.path, memory.body, memory.path, 40 if owner is lineage[-1] else 35)

    def _state(self, squad: Squad) -> Iterator[Part]:
        path, title = squad.path("state"), f"STATE of {squad.name} (L2)"
        text = self.reader.text(path)
        sections, plain = state.sections(text), not state.bodies(text)
        lead = text[header.body_start(text) : state.preamble_end(text)].strip()
        lead = lead.partition("\n")[2] if lead.startswith("# ") else lead
        yield document(title, lead, path, ESSENTIAL if plain else 50)
        worth = {"status": ESSENTIAL, "next": ESSENTIAL, "problems": 66, "in_progress": 64}
        for section in sections:
            if text[section.body : section.end].strip():
                yield document(title, text[section.start : section.end], path, worth.get(section.key, 25))


def _entry(memory: Memory) -> str:
    return memory._replace(body=blocks.demote(memory.body, 4)).markdown(3)


def at_stage(decision: Memory, stage: str) -> str:
    """As much of an earlier decision as a brief carries."""
    if stage == "archived":
        return ""
    if stage == "oneliner":
        sentence = shorten.oneliner(decision.body, decision.title)
        return f"- {l1.decision_line(decision)}" + (
            f". {one_line(sentence)}" if clip(sentence, 400) == one_line(sentence) != "" else ""
        )
    return _entry(decision._replace(body=shorten.at_stage(decision.body, stage, decision.title)))
