"""Summaries and one-liners that never say what the whole note denies.

Text goes or stays in whole passages, under their headings. A status or a correction always stays. Where
no short form is sure, the note keeps its title and headings, or stays as long as it was.
"""

import itertools
import re
from collections import defaultdict
from functools import lru_cache

from squadmem.decay.outline import Outline, Passage, Role, outline, passage_ends
from squadmem.markdown import blocks
from squadmem.markdown.note import Gist
from squadmem.text import fold, one_line

_BRIEF = 600  # Characters that are kept whole sooner than picked from.
_MORE = "\n[…]"
_FEWEST_SECTIONS, _MOST_SECTIONS = 4, 8
_WORTH_IT = 0.9  # Of the longer form, that a shorter one may fill.
_IN_FORCE = r"[\W\d]*(?:status\W+)?(?:accepted|approved|active|adopted|aceit[ao]|aprovad[ao]|ativ[ao])[\W\d]*"
_CONDITION = (
    r"\b(?:(?<!not )only(?:[.,;]| (?:on|in|for|if|when|while|during|to|appl))|unless|except"
    r"|apenas|somente|so (?:vale|em|n[ao]|para|se)|exceto)"
)
_POINTS_BACK = (
    r"\b(?:option|opcao|alternativ[ea]|approach|abordagem|solution|solucao)\W{1,3}(?:\d|[b-e]\b|a\W\W|a$)"
    r"|\b(?:first|second|third|last|primeira|segunda|terceira|ultima) (?:op[tc]|one|alternativ|approach)"
    r"|\bthe (?:latter|former)\b|\b(?:options?|list\w*|opcoes) (?:above|acima)|\bsee below"
)
_POINTS_AHEAD = r"§|\b(?:section|secao|step|passo) \d"
_OPTIONS = r"option|opcao|opcoes|alternativ"
_SPELLS_OUT = r"(?:this|it|that|isso|isto) (?:applies to|includes|covers|vale para|inclui|abrange)[^.\n]*:\n"
_BOLD_SENTENCE = r"\*\*([^*\n]{20,300}(?:[.!]\*\*|\*\*[.!]))(?=\s|$)"


def at_stage(body: str, stage: str, gist: Gist) -> str:
    if stage == "summary":
        return summary(body, gist)
    return oneliner(body, gist) if stage == "oneliner" else body


@lru_cache(maxsize=1)  # A one-liner needs it too.
def summary(body: str, gist: Gist) -> str:
    """All but history, alternatives and references, and the context that led up to a decision."""
    note = outline(body)
    decided = any(passage.role is Role.FACT for passage in note.passages)
    dropped = (Role.ASIDE, Role.CONTEXT) if decided else (Role.ASIDE,)
    kept = {n: passage.text for n, passage in enumerate(note.passages) if passage.role not in dropped}
    return _shorter(_render(note, gist, kept), body) if kept else body


def oneliner(body: str, gist: Gist) -> str:
    """The author's own summary, else the decision, else the opening, else the title and its sections."""
    note, longer = outline(body), summary(body, gist)
    short: str | None
    if gist.abstract:
        short = _render(note, gist, {}, gist.abstract)
    elif stated := _stated(note, Role.FACT) or _stated(note, Role.ABSTRACT):
        short = _render(note, gist, stated | _unrecognised(note, min(stated)))
    else:
        short = _with_no_stated_point(note, gist)
    return longer if short is None else _shorter(short, longer)


def title_only(body: str, gist: Gist) -> str:
    """What must go with a title that stands alone: a status, a correction or a warning."""
    return _shorter(_render(outline(body), gist, {}), body)


def start_of(text: str, limit: int) -> str:
    """As many whole passages, or items of a list, as fit. It says that there is more."""
    if len(text) <= limit:
        return text
    end = max(passage_ends(text, limit - len(_MORE)), default=0)
    return text[:end] + _MORE if end else ""


def _with_no_stated_point(note: Outline, gist: Gist) -> str | None:
    said = _having(note, Role.OTHER, Role.CONTEXT, Role.CONSEQUENCE, Role.WARNING)
    if _size(said) <= _BRIEF:  # Too little to pick from: any part of it may govern the rest.
        reasons = _having(note, Role.REASON)  # Alone in an entry whose title is the decision.
        kept = said or (reasons if _size(reasons) <= _BRIEF // 3 else {})
        return _render(note, gist, kept) if kept or gist.title else None
    opening = {n: text for n, text in said.items() if not note.passages[n].headings}
    if _size(opening) > _BRIEF or re.search(_POINTS_AHEAD, fold(" ".join(opening.values()))):
        opening = {}
    sections = _sections(note)
    # A title names a problem more often than its answer, and a few headings may be only a template's.
    if opening or (note.title and sections.count("§") >= _FEWEST_SECTIONS):
        return _render(note, gist, opening, closing=sections)
    return None


def _having(note: Outline, *roles: Role) -> dict[int, str]:
    """The text of each passage in one of these roles, by its number."""
    return {n: passage.text for n, passage in enumerate(note.passages) if passage.role in roles}


def _unrecognised(note: Outline, point: int) -> dict[int, str]:
    """Short text before any heading, and short sections after the point. Either may take the point back."""
    sections = defaultdict[tuple[str, ...], dict[int, str]](dict)
    for n, text in _having(note, Role.OTHER).items():
        if n > point or not note.passages[n].headings:
            sections[note.passages[n].headings[:1]][n] = text
    return {n: text for texts in sections.values() if _size(texts) <= _BRIEF for n, text in texts.items()}


def _size(texts: dict[int, str]) -> int:
    return sum(map(len, texts.values()))


def _shorter(short: str, longer: str) -> str:
    return short if len(short) < len(longer) * _WORTH_IT else longer


def _stated(note: Outline, role: Role) -> dict[int, str]:
    """What is labelled as the point: all of it if that is little, else the start of each of its sections."""
    found = _having(note, role)
    if len(found) == 1 and (sentence := _earned_sentence(*found.values())):
        return dict.fromkeys(found, sentence)
    if _size(found) <= _BRIEF:
        return found
    starts = {}
    for headings, numbers in itertools.groupby(found, key=lambda n: note.passages[n].headings):
        if not re.search("(?i)ex[ae]mpl", "".join(headings[1:])):
            first = next(numbers)
            starts[first] = found[first]
    return starts


def _earned_sentence(text: str) -> str:
    """A sentence stands alone only if its author set it in bold, and what follows only spells it out."""
    bold = re.match(_BOLD_SENTENCE, text)
    if not bold:
        return ""
    rest = fold(text[bold.end() :]).strip()
    return bold[0] if re.match(_SPELLS_OUT, rest) and not re.search(_CONDITION, rest) else ""


def _sections(note: Outline) -> str:
    """The note's own headings, which tell what it covers and state nothing."""
    under = (passage for passage in note.passages if passage.headings and passage.role is not Role.ASIDE)
    chains = [passage.headings for passage in under]
    depth = 1 if len({chain[0] for chain in chains}) == 1 and any(chain[1:] for chain in chains) else 0
    names = list(dict.fromkeys(chain[depth].strip("# :") for chain in chains if chain[depth:]))
    shown = [*names[:_MOST_SECTIONS], *(["…"] if names[_MOST_SECTIONS:] else [])]
    listed = " · ".join(f"§ {name}" for name in shown)
    return f"{chains[0][0].strip('# :')}: {listed}" if depth else listed


def _governs(passage: Passage, keeps_text: bool) -> bool:
    """Whether it must stay, whatever else goes."""
    if passage.role is Role.STATUS:
        return not re.fullmatch(_IN_FORCE, re.sub(r"\bdat[ae]\b", "", fold(passage.text)))
    of_one_option = re.search(_OPTIONS, fold(" ".join(passage.headings)))
    if passage.role is Role.WARNING:  # With only headings kept, there is nothing to warn of.
        return not of_one_option and (keeps_text or not passage.headings)
    if passage.role in (Role.CONTEXT, Role.REASON):
        is_short = len(passage.text) <= _BRIEF // 3
        return is_short and not of_one_option and bool(re.search(_CONDITION, fold(passage.text)))
    return passage.role is Role.CORRECTION


def _pointed_at(note: Outline, kept: dict[int, str]) -> dict[int, str]:
    """The options, where what is kept names one by its number or leads into their headings."""
    firsts = {passage.headings: passage for passage in reversed(note.passages)}

    def gives_options(passage: Passage) -> bool:
        if passage is firsts[passage.headings] and re.search(_OPTIONS, fold(" ".join(passage.headings))):
            return True
        numbered = re.search(r"\n\W*(?:\d[.)]|[A-Ea-e]\)) ", "\n" + passage.text)
        return bool(numbered or re.search(_POINTS_BACK, fold(passage.text[:40])))

    others = _having(note, Role.CONTEXT, Role.ASIDE, Role.OTHER)
    options = {n: text for n, text in others.items() if n not in kept and gives_options(note.passages[n])}
    points = (text.endswith(":") or re.search(_POINTS_BACK, fold(text), re.M) for text in kept.values())
    return options if options and any(points) else {}


def _corrected(note: Outline) -> dict[int, str]:
    """What stands on either side of a correction. Without it, "this is wrong" would point elsewhere.

    A remark under a status is one too.
    """
    beside: dict[int, str] = {}
    for n, (one, other) in enumerate(itertools.pairwise(note.passages)):
        is_one_status = one.role is other.role is Role.STATUS
        if one.headings == other.headings and (is_one_status or Role.CORRECTION in (one.role, other.role)):
            beside |= {n: one.text, n + 1: other.text}
    return beside


def _place(passage: Passage) -> int:
    """A status that its author put last is moved up, to just after the text that has no heading."""
    if not passage.headings:
        return 0
    return 1 if passage.role is Role.STATUS else 2


def _render(note: Outline, gist: Gist, kept: dict[int, str], opening: str = "", closing: str = "") -> str:
    """The kept passages and all that governs them, each under its headings."""
    keeps_text = bool(kept or opening)
    governing = {n: passage.text for n, passage in enumerate(note.passages) if _governs(passage, keeps_text)}
    chosen = kept | _pointed_at(note, kept) | _corrected(note) | governing
    in_force = not gist.status or re.fullmatch(_IN_FORCE, fold(gist.status))
    parts = [note.title, "" if in_force else f"**Status:** {gist.status}", blocks.escape(one_line(opening))]
    above: tuple[str, ...] = ()
    for n in sorted(chosen, key=lambda n: (_place(note.passages[n]), n)):
        headings = note.passages[n].headings
        if closing and headings:
            parts, closing = [*parts, closing], ""
        parts += [line for depth, line in enumerate(headings, 1) if headings[:depth] != above[:depth]]
        parts.append(chosen[n])
        above = headings
    return "\n\n".join(filter(None, [*parts, closing]))
