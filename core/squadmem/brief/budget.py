"""Fitting a brief into its budget: the least valuable shrinks first, and the end says what is missing."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.brief.parts import Part, Worth
from squadmem.markdown import blocks

_SHORTEST = 300
# A part is dropped only after parts worth up to this much more have been shortened.
_GRACE = 20


class Gap(NamedTuple):
    """A kind of thing that a brief lacks."""

    section: str
    command: str  # What shows it.
    how: str


class Contents(NamedTuple):
    """A brief before any cut."""

    title: str
    command: str  # What prints it.
    parts: list[Part]
    aged: Mapping[Gap, int] = {}  # What decay has left out already.

    def whole(self) -> str:
        return _join(self.title, self.parts, [part.text for part in self.parts]) + _listed(self.aged)

    def within(self, budget: int) -> str:
        whole = self.whole()
        return whole if len(whole) <= budget else _Fitting(self, len(whole), budget).fitted()


class _Step(NamedTuple):
    worth: float
    position: int
    drops: bool


def _join(title: str, parts: list[Part], texts: list[str]) -> str:
    out, section = [title], ""
    for part, text in zip(parts, texts, strict=True):
        if not text:
            continue
        if part.section != section:
            section = part.section
            out.append(f"\n\n## {section}")
        continues_a_list = text.startswith("- ") and out[-1].lstrip("\n").startswith("- ")
        out.append(("\n" if continues_a_list else "\n\n") + text)
    return "".join(out)


def _listed(gaps: Mapping[Gap, int]) -> str:
    lines = [
        f"- {gap.section}: {count} {gap.how}. See `{gap.command}`" for gap, count in gaps.items() if count
    ]
    return "\n\n## Left out\n\n" + "\n".join(lines) + "\n" if lines else "\n"


class _Fitting:
    def __init__(self, contents: Contents, full_size: int, budget: int) -> None:
        self.title, self.parts, self.budget = contents.title, contents.parts, budget
        self.command = f"`{contents.command} --budget {full_size}`"
        self.texts = [part.text for part in self.parts]
        self.gaps = Counter(contents.aged)
        self.size = len(self._body())
        self.shown = Counter(part.section for part in self.parts)

    def fitted(self) -> str:
        for step in self._steps():
            excess = self.size - self.budget
            if excess < 0:
                excess += len(self._footer())
                if excess <= 0:
                    break
            whole = self.parts[step.position].text
            room = max(_SHORTEST, len(whole) - excess - 400)
            self._replace(step.position, "" if step.drops else blocks.cut(whole, room))
        if len(self._body() + self._footer()) > self.budget:
            self._share_the_rest()
        footer = self._footer()[: self.budget]
        return blocks.cut(self._body(), self.budget - len(footer)) + footer

    def _body(self) -> str:
        return _join(self.title, self.parts, self.texts)

    def _steps(self) -> list[_Step]:
        """Each part is first shortened and later dropped. Of equals, the later one gives way first."""
        steps = []
        for position, part in enumerate(self.parts):
            if part.worth < Worth.ESSENTIAL:
                steps += [_Step(part.worth, position, False), _Step(part.worth + _GRACE, position, True)]
        steps.reverse()
        return sorted(steps, key=lambda step: step.worth)

    def _replace(self, position: int, text: str) -> None:
        part, old = self.parts[position], self.texts[position]
        if text == old:
            return
        shortened = Gap(part.section, part.command, "shortened")
        self.gaps[shortened] += 1 if text else 0
        if old != part.text:
            self.gaps[shortened] -= 1
        self.texts[position] = text
        self.size -= len(old) - len(text)
        self.gaps[Gap(part.section, part.command, "left out")] += 0 if text else 1
        if not text:
            self.shown[part.section] -= 1
            self.size -= len("\n") if self.shown[part.section] else len(f"\n\n## {part.section}\n")

    def _share_the_rest(self) -> None:
        """Only the essentials are left, and even they are too long. The short ones keep all they need."""
        essentials = [n for n, part in enumerate(self.parts) if part.worth >= Worth.ESSENTIAL]
        essentials.sort(key=lambda n: len(self.texts[n]))
        self.gaps.update(Gap(self.parts[n].section, self.parts[n].command, "shortened") for n in essentials)
        room = self.budget - len(self._body() + self._footer()) + sum(len(self.texts[n]) for n in essentials)
        for done, n in enumerate(essentials):
            self.texts[n] = blocks.cut(self.texts[n], room // (len(essentials) - done))
            room -= len(self.texts[n])

    def _footer(self) -> str:
        """Item by item, if that takes little of the budget."""
        listed = _listed(self.gaps)
        if len(listed) <= self.budget // 5:
            return f"{listed.rstrip()}\n- Everything that the budget cut: {self.command}\n"
        sections = ", ".join(dict.fromkeys(gap.section for gap, count in self.gaps.items() if count))
        named = f" from {sections}" if len(sections) < self.budget // 8 else ""
        return f"\n\nText was left out{named}. All of it: {self.command}\n"
