"""Fitting a brief into its budget: the least valuable shrinks first, and the end says what is missing."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.markdown import blocks

ESSENTIAL = 100
_SHORTEST = 300
# A part is dropped only after parts worth up to this much more have been shortened.
_GRACE = 20


class Part(NamedTuple):
    section: str
    text: str
    value: float
    command: str  # What shows it in full.


class Fitted(NamedTuple):
    text: str
    full_size: int


def _join(title: str, parts: list[Part], texts: list[str]) -> str:
    out, section = [title], ""
    for part, text in zip(parts, texts, strict=True):
        if text:
            listed = (
                part.section == section and text.startswith("- ") and out[-1].lstrip("\n").startswith("- ")
            )
            out += [f"\n\n## {part.section}"] if part.section != section else []
            out.append(("\n" if listed else "\n\n") + text)
            section = part.section
    return "".join(out)


def _footer(missing: Mapping[tuple[str, str, str], int]) -> str:
    lines = [
        f"- {section}: {count} {how}. See `{command}`"
        for (section, command, how), count in missing.items()
        if count
    ]
    return "\n\n## Left out\n\n" + "\n".join(lines) + "\n" if lines else "\n"


def fit(
    title: str, parts: list[Part], budget: int, whole: str, aged: Mapping[tuple[str, str, str], int]
) -> Fitted:
    """`whole` is the command that prints the brief, and `aged` counts what decay has left out already."""
    texts, missing = [part.text for part in parts], Counter(aged)
    full = _join(title, parts, texts) + _footer(missing)
    if len(full) <= budget:
        return Fitted(full, len(full))

    def footer() -> str:
        """Item by item if that takes little of the budget."""
        detailed, command = _footer(missing), f"`{whole} --budget {len(full)}`"
        if len(detailed) > budget // 5:
            sections = ", ".join(dict.fromkeys(key[0] for key, count in missing.items() if count))
            named = f" from {sections}" if len(sections) < budget // 8 else ""
            return f"\n\nText was left out{named}. All of it: {command}\n"
        return f"{detailed.rstrip()}\n- Everything that the budget cut: {command}\n"

    size, shown = len(_join(title, parts, texts)), Counter(part.section for part in parts)
    steps = [
        (part.value + grace, -n)
        for n, part in enumerate(parts)
        if part.value < ESSENTIAL
        for grace in (0, _GRACE)
    ]
    for value, negated in sorted(steps):
        n, part = -negated, parts[-negated]
        excess = size + (len(footer()) if size < budget else 0) - budget
        if size < budget and excess <= 0:
            break
        room = max(_SHORTEST, len(part.text) - excess - 400)
        text = blocks.cut(part.text, room) if value == part.value else ""
        if text != texts[n]:
            missing[part.section, part.command, "shortened"] += bool(text) - (texts[n] != part.text)
            missing[part.section, part.command, "left out"] += not text
            shown[part.section] -= not text
            size -= (
                len(texts[n]) - len(text) + (not text) + (0 if shown[part.section] else len(part.section) + 5)
            )
            texts[n] = text

    # Only the essentials are left by now. If even they are too long, they share what room there is.
    essentials = sorted(
        (n for n, part in enumerate(parts) if part.value >= ESSENTIAL), key=lambda n: len(texts[n])
    )
    if len(_join(title, parts, texts) + footer()) > budget:
        missing.update((parts[n].section, parts[n].command, "shortened") for n in essentials)
        room = budget - len(_join(title, parts, texts) + footer()) + sum(len(texts[n]) for n in essentials)
        for done, n in enumerate(essentials):
            texts[n] = blocks.cut(texts[n], room // (len(essentials) - done))
            room -= len(texts[n])
    end = footer()[:budget]
    return Fitted(blocks.cut(_join(title, parts, texts), budget - len(end)) + end, len(full))
