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


def _parts(body: str) -> Iterator[tuple[str, bool]]:
    """Headings, list items and paragraphs, each with whether it must stay whole."""
    steps: list[str] = []  # Half a numbered procedure is worse than none.
    split = (
        re.split(r"\n(?=1[.)] )", block) if "```" not in block else [block]
        for block in blocks.paragraphs(body)
    )
    for paragraph in [*itertools.chain.from_iterable(split), ""]:
        if re.match(r"\d+[.)] ", paragraph) or (steps and paragraph.startswith((" ", "\t", "```"))):
            steps.append(paragraph)
            continue
        if steps:
            yield "\n\n".join(steps), True
            steps = []
        if paragraph.lstrip().startswith(("```", "~~~", "|", "<", "![")) or paragraph.startswith("    "):
            yield paragraph, True
            continue
        for run in re.split(r"^(#{1,6} .*)$", paragraph, flags=re.MULTILINE):
            for part in re.split(r"\n(?=[-*+] |\d+[.)] |\*\*[^*\n]{1,40}:)", run.strip("\n")):
                if part.strip("-*_ \t"):
                    yield part, False


def _labelled(text: str) -> int | None:
    label = _LABEL.match(text)
    return _role(label[1] or label[2]) if label else None


@lru_cache(maxsize=1)  # A summary and a one-liner are usually asked for together.
def _units(body: str) -> tuple[str, list[_Unit], list[str]]:
    """The title line, the units, and the heading that each block stands under."""
    title, units, under = "", list[_Unit](), list[str]()
    heading, section, carried = "", _PLAIN, None
    for part, whole in _parts(body):
        if not whole and re.match("#{1,6} ", part):
            if part.startswith("# ") and not units and not title:
                title = part
            else:
                heading, section, carried = part, _role(part) or _PLAIN, None
            continue
        if not whole and not blocks.BULLET.match(part):
            carried = _labelled(part)  # A list belongs to the label that introduces it.
        role = carried or section
        prose = not whole and not _LABEL.fullmatch(part.rstrip())
        for position, sentence in enumerate([part] if whole else _sentences(part)):
            role = _labelled(sentence) or role
            units.append(_Unit(sentence, len(under), role, position, prose))
        under.append(heading)
    return title, units, under


def _is_pointer(sentence: str) -> bool:
    """It only leads to what follows."""
    return sentence.rstrip(" \n*").endswith(":") or bool(_POINTER.match(sentence))


def _fact(units: list[_Unit], title: str) -> _Unit | None:
    """The first sentence, unless a label marks another or the note opens by telling its past."""
    prose = [unit for unit in units if unit.prose and not _is_pointer(unit.text)]
    best = min((unit.role for unit in prose), key=(_FACT, _PLAIN, _REASON, _HISTORY).index, default=None)
    equals = [unit for unit in prose if unit.role == best]
    if not equals or not _PAST.search(fold(equals[0].text)):
        return next(iter(equals), None)
    topic = {word[:5] for word in slug(title).split("-") if len(word) > 3}

    def worth(unit: _Unit) -> int:
        text = fold(unit.text)
        return (
            2 * bool(_RULE.search(text)) + sum(word in text for word in topic) - 9 * bool(_PAST.search(text))
        )

    # The first sentence gives way only to one that is plainly better.
    return max(equals, key=worth) if any(worth(unit) > 0 for unit in equals) else equals[0]


def oneliner(body: str, name: str = "") -> str:
    """The one sentence with the essential fact, under the note's title line if it has one."""
    title, units, _ = _units(body)
    fact = _fact(units, name or title)
    if not fact or len(units) == 1:
        return body
    bullet = blocks.BULLET.match(fact.text)
    return f"{title}\n\n{' '.join(fact.text[bullet.end() if bullet else 0 :].split())}".lstrip()


def summary(body: str, name: str = "") -> str:
    """About half the text: the fact and its reason first, and history and alternatives never."""
    title, units, under = _units(body)
    fact = _fact(units, name or title)
    if not fact or len(body) - len(title) <= SHORT:
        return body
    # Each reason or warning gives at least its first sentence.
    reasons = [unit for unit in units if unit.role == _REASON and _labelled(unit.text) and unit.prose]
    implied = (
        u
        for u in units
        if u.prose and (u.role == _REASON or (u.role != _HISTORY and _BECAUSE.search(u.text)))
    )
    chosen = {fact, *(reasons or itertools.islice(implied, 1))}
    room = (len(body) - len(title)) * 0.55 - sum(len(unit.text) for unit in chosen)
    broken = set()  # A sentence is only kept with the ones before it, which it may refer to.
    for unit in sorted(
        units, key=lambda unit: (unit.role == _PLAIN and unit.block != fact.block, unit.position, unit.block)
    ):
        if (
            unit in chosen
            or unit.role == _HISTORY
            or unit.block in broken
            or (unit.block == fact.block and unit.position < fact.position)
        ):
            continue
        if len(unit.text) <= room:
            chosen.add(unit)
            room -= len(unit.text) + 2
        else:
            broken.add(unit.block)
    # A sentence that only introduces the next block goes with it.
    for unit, following in reversed(list(zip(units, [*units[1:], None], strict=True))):
        if unit.text.rstrip().endswith(":") and following not in chosen and unit.role != _REASON:
            chosen.discard(unit)
    if len(chosen) == len(units):
        return body

    kept: dict[int, str] = {}
    for unit in units:
        if unit in chosen:
            kept[unit.block] = kept.get(unit.block, "") + unit.text
    text, heading, previous = title, "", ""
    for block, part in kept.items():
        if under[block] != heading:
            heading, previous = under[block], ""
            text += f"\n\n{heading}"
        text += (
            "\n" if blocks.BULLET.match(part) and blocks.BULLET.match(previous) else "\n\n"
        ) + part.rstrip()
        previous = part
    text = text.lstrip("\n")
    return text if len(text) < len(body) else body


def at_stage(body: str, stage: str, name: str = "") -> str:
    """`name` is the memory's title, which helps to tell its fact."""
    return (
        summary(body, name) if stage == "summary" else oneliner(body, name) if stage == "oneliner" else body
    )
