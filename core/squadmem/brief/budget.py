"""Fitting a brief into its budget: broad before deep, and the end says what is missing.

It starts empty. Step by step, from the most valuable, a part comes in or takes a longer form, if that fits.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from squadmem.brief.parts import Part, Worth
from squadmem.decay import shorten
from squadmem.markdown import blocks

Measure = Callable[[str], int]
_SHORTEST = 300  # A document's start that is worth having.
_FULL = 40  # With less room than this, no further step is tried.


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

    def within(self, budget: int, measure: Measure = len) -> str:
        whole = self.whole()
        if measure(whole) <= budget:
            return whole
        fitting = _Fitting(self, len(whole), budget, measure)
        kept_for_the_footer = 0
        while True:  # The footer's length is known only afterwards.
            body, footer = fitting.filled(budget - kept_for_the_footer)
            if measure(body + footer) <= budget or kept_for_the_footer >= measure(footer):
                return blocks.cut_to(body + footer, budget, measure)
            kept_for_the_footer = measure(footer)


class _Step(NamedTuple):
    worth: float
    position: int
    text: Callable[[int], str]  # Given the room that there is for it.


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
    def __init__(self, contents: Contents, full_size: int, budget: int, measure: Measure) -> None:
        self.contents, self.parts, self.budget, self.measure = contents, contents.parts, budget, measure
        self.command = f"`{contents.command} --budget {full_size}`"
        steps = (step for n, part in enumerate(self.parts) for step in self._steps(n, part))
        self.steps = sorted(steps, key=lambda step: -step.worth)  # Of equals, the earlier one comes first.

    def _steps(self, n: int, part: Part) -> Iterator[_Step]:
        if part.forms:  # An entry, which is never cut.
            yield from (_Step(form.worth, n, form.within) for form in part.forms)
            yield _Step(part.worth, n, lambda _: part.text)
        elif part.worth >= Worth.STATE_FIELD:  # So that one long field does not crowd out all else.
            share = max(_SHORTEST, self.budget // 7)
            yield _Step(part.worth, n, lambda room: self._start_of(part, min(room, share)))
            yield _Step(Worth.REST_OF_A_FIELD, n, partial(self._start_of, part))
        else:
            yield _Step(part.worth, n, partial(self._start_of, part))

    def _start_of(self, part: Part, room: int) -> str:
        if self.measure(part.text) <= room:
            return part.text
        is_a_field = part.worth >= Worth.STATE_FIELD
        if room < _SHORTEST and not is_a_field:
            return ""
        start = blocks.cut_to(part.text, room, self.measure, shorten.start_of)
        return start or (blocks.cut_to(part.text, room, self.measure) if is_a_field else "")

    def filled(self, room: int) -> tuple[str, str]:
        """The body that fits the room, and the footer that says what it lacks."""
        measure, texts, sections = self.measure, [""] * len(self.parts), set[str]()
        room -= measure(self.contents.title)
        for _, n, text_for in self.steps:
            if room < _FULL:
                break
            section, old = self.parts[n].section, texts[n]
            heading = 0 if section in sections else measure(f"\n\n## {section}")
            own_room = room + measure(old) if old else room - heading - len("\n\n")
            new = text_for(own_room)
            if measure(new) <= own_room and (len(new) > len(old) or new == self.parts[n].text):
                texts[n], room = new, own_room - measure(new)
                sections.add(section)
        return _join(self.contents.title, self.parts, texts), self._footer(texts)

    def _footer(self, texts: list[str]) -> str:
        """Item by item, if that takes little of the budget."""
        gaps = Counter(self.contents.aged)
        for part, text in zip(self.parts, texts, strict=True):
            if text != part.text:
                gaps[Gap(part.section, part.command, "shortened" if text else "left out")] += 1
        listed = _listed(gaps)
        if len(listed) <= self.budget // 10:
            return f"{listed.rstrip()}\n- Everything that the budget cut: {self.command}\n"
        sections = ", ".join(dict.fromkeys(gap.section for gap, count in gaps.items() if count))
        named = f" from {sections}" if len(sections) < self.budget // 8 else ""
        return f"\n\nText was left out{named}. All of it: {self.command}\n"
