"""Summaries and one-liners. Both only pick whole sentences, so they never cut a word, a link or a fence."""

import itertools
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.text import fold, slug

_FACT, _REASON, _PLAIN, _HISTORY = range(1, 5)
_LABELS = (
    (_FACT, r"decis|fact|fato|regra|rule|resumo|summary|tl-dr|conclus|outcome|resultado"),
    (
        _REASON,
        r"why|por-?que|reason|motivo|raz(ao|oes)|rationale|justific|fix|soluc|solution|how-to-apply|warning|caution|aviso|atenc|cuidado",
    ),
    (
        _HISTORY,
        r"histor|alternativ|context|background|timeline|linha-do-tempo|consider|descartad|rejected|option|opc|dat[ae]$|by$|supersedes",
    ),
)
_LABEL = re.compile(
    r"(?:[-*] )?(?:\*\*([^*\n]{1,40}?)(?::\*\*|\*\*:|\?\*\*)|((?:[^\W\d]+ ){0,2}[^\W\d]+):(?=\s))"
)
_BECAUSE = re.compile(r"\b(?:because|so that|porque|pois|para que|para evitar)\b", re.IGNORECASE)
# The first alternatives step over spans that must stay whole; the last one is a sentence's end.
_SENTENCE_END = re.compile(
    r"`[^`]{0,500}`|\[\[[^\]]{0,300}\]\]|\[[^\]]{0,300}\]\([^)]{0,900}\)|\([^()]{0,200}\)"
    r"|\*\*[^*]{1,300}\*\*|\"[^\"]{1,300}\"|\.\s+(?=[^a-zà-ÿ])|!\s+|\?\s+|。\s*|！\s*|？\s*"
)
_ABBREVIATED = re.compile(
    r"\b(?:etc|vs|sra?|dra?|mrs?|ms|ex|app?rox|no|fig|av|jan|fe[bv]|a[pb]r|ju[nl]|aug|sept?|oct|nov|de[cz]"
    r"|[a-z])\.$",
    re.IGNORECASE,
)
_PAST = re.compile(
    r"\b(?:(?<!is )(?<!are )used to|previously|originally|at first|yesterday|last (?:week|month|year)|"
    r"ontem|antigamente|inicialmente|costumava\w*|semana passada|mes passado)\b"
)
_RULE = re.compile(r"\b(?:no longer|now|always|never|must|agora|sempre|nunca|devem?|nao \w+ mais)\b")
_POINTER = re.compile(r"(?:See|Veja)\b.{0,100}\b(?:below|abaixo|a seguir)\W*$")
SHORT = 160  # No summary is made of a text that is this short already.
_SHARE = 0.55  # Of the text, that a summary may fill.


class _Unit(NamedTuple):
    """A sentence, with the space after it, or a block that cannot be split."""

    text: str
    block: int
    role: int
    position: int  # Within its block.
    prose: bool


@lru_cache(maxsize=256)
def _role(label: str) -> int | None:
    name = slug(label)
    return next((role for role, pattern in _LABELS if re.match(pattern, name)), None)


def _sentences(text: str) -> list[str]:
    bullet = blocks.BULLET.match(text)
    ends = [
        match.end()
        for match in _SENTENCE_END.finditer(text, bullet.end() if bullet else 0)
        if match[0][0] in ".!?。！？"
        and not _ABBREVIATED.search(text, max(0, match.start() - 6), match.start() + 1)
    ]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]


def _paragraphs(body: str) -> Iterator[str]:
    """A numbered list starts a paragraph of its own, even with no blank line above it."""
    for block in blocks.paragraphs(body):
        if "```" in block:
            yield block
        else:
            yield from re.split(r"\n(?=1[.)] )", block)


def _split_prose(paragraph: str) -> Iterator[str]:
    for run in re.split(r"^(#{1,6} .*)$", paragraph, flags=re.MULTILINE):
        for part in re.split(r"\n(?=[-*+] |\d+[.)] |\*\*[^*\n]{1,40}:)", run.strip("\n")):
            if part.strip("-*_ \t"):
                yield part


def _parts(body: str) -> Iterator[tuple[str, bool]]:
    """Headings, list items and paragraphs, each with whether it must stay whole."""
    steps: list[str] = []  # Half a numbered procedure is worse than none.
    for paragraph in _paragraphs(body):
        if re.match(r"\d+[.)] ", paragraph) or (steps and paragraph.startswith((" ", "\t", "```"))):
            steps.append(paragraph)
            continue
        if steps:
            yield "\n\n".join(steps), True
            steps = []
        if paragraph.lstrip().startswith(("```", "~~~", "|", "<", "![")) or paragraph.startswith("    "):
            yield paragraph, True
        else:
            yield from ((part, False) for part in _split_prose(paragraph))
    if steps:
        yield "\n\n".join(steps), True


def _labelled(text: str) -> int | None:
    label = _LABEL.match(text)
    return _role(label[1] or label[2]) if label else None


def _block_units(part: str, whole: bool, block: int, role: int) -> Iterator[_Unit]:
    """A label gives its role to the rest of the block."""
    prose = not whole and not _LABEL.fullmatch(part.rstrip())
    sentences = [part] if whole else _sentences(part)
    for position, sentence in enumerate(sentences):
        role = _labelled(sentence) or role
        yield _Unit(sentence, block, role, position, prose)


@lru_cache(maxsize=1)  # A summary and a one-liner are usually asked for together.
def _units(body: str) -> tuple[str, list[_Unit], list[str]]:
    """The title line, the units, and the heading that each block stands under."""
    title = heading = ""
    units: list[_Unit] = []
    under: list[str] = []
    section = _PLAIN
    carried = None
    for part, whole in _parts(body):
        if not whole and re.match("#{1,6} ", part):
            if part.startswith("# ") and not units and not title:
                title = part
            else:
                heading = part
                section = _role(part) or _PLAIN
                carried = None
            continue
        if not whole and not blocks.BULLET.match(part):
            carried = _labelled(part)  # A list belongs to the label that introduces it.
        units += _block_units(part, whole, len(under), carried or section)
        under.append(heading)
    return title, units, under


def _is_pointer(sentence: str) -> bool:
    """It only leads to what follows."""
    return sentence.rstrip(" \n*").endswith(":") or bool(_POINTER.match(sentence))


def _worth(unit: _Unit, topic: set[str]) -> int:
    """How well a sentence would stand as the fact."""
    text = fold(unit.text)
    worth = sum(word in text for word in topic)
    if _RULE.search(text):
        worth += 2
    if _PAST.search(text):
        worth -= 9
    return worth


def _fact(units: list[_Unit], title: str) -> _Unit | None:
    """The first sentence, unless a label marks another or the note opens by telling its past."""
    prose = [unit for unit in units if unit.prose and not _is_pointer(unit.text)]
    if not prose:
        return None
    first = min(prose, key=lambda unit: (_FACT, _PLAIN, _REASON, _HISTORY).index(unit.role))
    if not _PAST.search(fold(first.text)):
        return first
    topic = {word[:5] for word in slug(title).split("-") if len(word) > 3}
    equals = [unit for unit in prose if unit.role == first.role]
    best = max(equals, key=lambda unit: _worth(unit, topic))
    # The first sentence gives way only to one that is plainly better.
    return best if _worth(best, topic) > 0 else first


def oneliner(body: str, name: str = "") -> str:
    """The one sentence with the essential fact, under the note's title line if it has one."""
    title, units, _ = _units(body)
    fact = _fact(units, name or title)
    if not fact or len(units) == 1:
        return body
    bullet = blocks.BULLET.match(fact.text)
    sentence = fact.text[bullet.end() :] if bullet else fact.text
    return f"{title}\n\n{' '.join(sentence.split())}".lstrip()


def summary(body: str, name: str = "") -> str:
    """About half the text: the fact and its reason first, and history and alternatives never."""
    title, units, under = _units(body)
    fact = _fact(units, name or title)
    length = len(body) - len(title)
    if not fact or length <= SHORT:
        return body
    chosen = {fact, *_reasons(units)}
    room = length * _SHARE - sum(len(unit.text) for unit in chosen)
    candidates = [unit for unit in _by_priority(units, fact) if unit not in chosen]
    chosen.update(_fitting(candidates, room))
    kept = _without_dangling(units, chosen)
    if len(kept) == len(units):
        return body
    text = _render(title, kept, under)
    return text if len(text) < len(body) else body


def _reasons(units: list[_Unit]) -> list[_Unit]:
    """The first sentence of each labelled reason or warning, or else the first that reads like one."""
    prose = [unit for unit in units if unit.prose]
    if labelled := [unit for unit in prose if unit.role == _REASON and _labelled(unit.text)]:
        return labelled
    for unit in prose:
        if unit.role == _REASON or (unit.role != _HISTORY and _BECAUSE.search(unit.text)):
            return [unit]
    return []


def _by_priority(units: list[_Unit], fact: _Unit) -> list[_Unit]:
    """All but history and what leads up to the fact. Labelled text and the fact's own block come first."""

    def leads_up(unit: _Unit) -> bool:
        return unit.block == fact.block and unit.position < fact.position

    def priority(unit: _Unit) -> tuple[bool, int, int]:
        incidental = unit.role == _PLAIN and unit.block != fact.block
        return incidental, unit.position, unit.block

    return sorted((unit for unit in units if unit.role != _HISTORY and not leads_up(unit)), key=priority)


def _fitting(candidates: list[_Unit], room: float) -> Iterator[_Unit]:
    broken = set()  # A sentence is only kept with the ones before it, which it may refer to.
    for unit in candidates:
        if unit.block in broken:
            continue
        if len(unit.text) <= room:
            yield unit
            room -= len(unit.text) + 2
        else:
            broken.add(unit.block)


def _without_dangling(units: list[_Unit], chosen: set[_Unit]) -> list[_Unit]:
    """The chosen units in order. A sentence that only introduces the next block goes with it."""
    kept = []
    next_is_kept = False
    for unit in reversed(units):
        introduces = unit.text.rstrip().endswith(":") and unit.role != _REASON
        keep = unit in chosen and (next_is_kept or not introduces)
        if keep:
            kept.append(unit)
        next_is_kept = keep
    return kept[::-1]


def _render(title: str, units: list[_Unit], under: list[str]) -> str:
    text = title
    heading = previous = ""
    for block, sentences in itertools.groupby(units, key=lambda unit: unit.block):
        part = "".join(unit.text for unit in sentences)
        if under[block] != heading:
            heading = under[block]
            text += f"\n\n{heading}"
            previous = ""
        same_list = blocks.BULLET.match(part) and blocks.BULLET.match(previous)
        text += "\n" if same_list else "\n\n"
        text += part.rstrip()
        previous = part
    return text.lstrip("\n")


def at_stage(body: str, stage: str, name: str = "") -> str:
    """`name` is the memory's title, which helps to tell its fact."""
    if stage == "summary":
        return summary(body, name)
    if stage == "oneliner":
        return oneliner(body, name)
    return body
