"""A note as passages: each a paragraph with all that it leads into, under the headings that govern it."""

import enum
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from squadmem.markdown import blocks
from squadmem.text import fold, slug


class Role(enum.Enum):
    OTHER = enum.auto()  # Not recognised, so it may say anything.
    ABSTRACT = enum.auto()
    FACT = enum.auto()
    REASON = enum.auto()
    CONSEQUENCE = enum.auto()
    CONTEXT = enum.auto()  # It leads up to a decision. With none, it may be the point.
    ASIDE = enum.auto()
    WARNING = enum.auto()
    STATUS = enum.auto()
    CORRECTION = enum.auto()


# How the slug of a heading or a label begins. The first that fits counts.
_NAMES = {
    Role.STATUS: r"(adr-|decision-)?status($|-\d)|situacao$|estado$|superseded|deprecated|obsolet|substituid",
    Role.CORRECTION: r"(update[ds]?|edit(ed)?|atualiza(c\w+|do))($|-(\w+-)?\d)|revis(ion|ed|ited|ao|ado)"
    r"|correct(ion|ed)|correcao$|corrigido|errat|amend|emenda|addend|adendo|reality|realidade|exception|excec"
    r"|(\w+-){0,3}(19|20)\d\d($|-)",
    Role.CONTEXT: r"context|background|problem|motivat|motivac|decision-drivers|drivers"
    r"|(considered-)?options?|opcao|opcoes|pros-and-cons",
    Role.ASIDE: r"histor|timeline|linha-do-tempo|(other-|outras-|considered-|rejected-)?alternativ|descartad"
    r"|referenc|links$|see-also|veja-tambem|related|relacionad|sources?$|fontes?$|table-of-contents|indice$"
    r"|dat[ae]$|authors?$|autor(es)?$|deciders|decisores|decision-(makers|date)|by$|supersedes|substitui$"
    r"|tags$|up$|technical-story",
    Role.ABSTRACT: r"summary$|resumo($|-da-nota|-executivo)|executive-summary|tl-?dr|abstract$",
    Role.FACT: r"(the-|a-)?decis(ion|ao)|decisions$|decisoes$|facts?$|fato$"
    r"|(a-)?regra$|(the-)?rule$|conclus|outcome$",
    Role.REASON: r"why$|por-?que$|reason|motivo|raz(ao|oes)|rationale|justific|how-to-apply|como-aplicar",
    Role.CONSEQUENCE: r"((positive|negative)-)?consequenc|implica(tions|coes)|trade-?offs",
    Role.WARNING: r"(warning|caution|caveat|danger|importante?|aviso|atencao|cuidado|perigo)s?$",
}
_LABEL = re.compile(
    r"(?:> ?)?(?:[-*] )?(?:\[!(\w+)\]|(?:\W ?)?[*_]{1,2}([^*\n]{1,60}?)(?::[*_]+|[*_]+ ?[:(—–]|\?[*_]+|\*\*$)"
    r"|((?:[\w()/-]+ ){0,3}[\w()/-]+):(?=\s|$))",
    re.MULTILINE,
)
# A second line of defence. The first is that text is dropped only where its kind is recognised.
_TAKES_BACK = re.compile(
    r"~~|\A\W*(?:actually|turns out|it turn(?:s|ed) out|as of|since \w+ \d|na verdade|desde \w+)\b"
    r"|\b(?:superseded by|substituid[oa] p(?:or|el[oa]) \W*adr"
    r"|no longer (?:true|valid|appl|accurate|the case)|nao (?:vale|e) mais\b"
    r"|(?:this|esta|este|isso|isto) [\w ]{0,30}"
    r"(?:deprecated|obsolet|outdated|out of date|desatualizad|was reverted|revertid|was wrong|errad))"
)
_LEADS_ON = re.compile(r"(?i)(?:[:?,]|\b(?:because|porque|pois|below|abaixo|a seguir|follows))[\s*_.]*\Z")
_FOLLOWS_ON = re.compile(
    r"(?i)\W*(?:but|however|except|unless|only|otherwise|instead"
    r"|mas|porém|contudo|no entanto|exceto|salvo|só)\b"
)
_ATTACHED = re.compile(r"\s|```|~~~|\||!\[|[-*+•] |\d{1,3}[.)] ")
_FIELD_LINE = r"\n(?=(?:[-*] )?\*\*[^*\n]{1,40}(?::\*\*|\*\*:)|(?:[-*] )?(?:Status|Update|Date|Data):)"


class Passage(NamedTuple):
    headings: tuple[str, ...]  # The lines of those above it, outermost first.
    text: str
    role: Role


class Outline(NamedTuple):
    title: str  # Its line, if the text starts with one.
    passages: list[Passage]


@lru_cache(maxsize=1024)
def _role_named(name: str) -> Role | None:
    words = re.sub(r"^(?:\d\d?-)+", "", slug(name))
    return next((role for role, pattern in _NAMES.items() if re.match(pattern, words)), None)


def _label(text: str) -> str:
    found = _LABEL.match(text[:200])
    return (found[1] or found[2] or found[3]) if found else ""


def _blocks(body: str) -> Iterator[str]:
    """Headings, fences, and the paragraphs between them. A labelled line starts a paragraph."""
    for _, piece, fenced in blocks.pieces(body):
        if fenced:
            yield piece
            continue
        if "\n===" in piece or "\n---" in piece:  # Underlined headings.
            piece = re.sub(r"(?m)^(\w.*)\n={3,}[ \t]*$", r"# \1", piece)
            piece = re.sub(r"(?m)(?<![^\n]\n)^(\w.{0,80})\n-{3,}[ \t]*$", r"## \1", piece)
        for run in re.split(r"(?m)^(#{1,6} .*)$|\n[^\S\n]*\n", piece):
            if run and run.strip("-*_ \t\n"):
                run = run.strip("\n").rstrip()
                yield from re.split(_FIELD_LINE, run) if _is_fields(run) else [run]


def _is_fields(paragraph: str) -> bool:
    """A list counts as fields, such as an ADR's status and date, only if it starts with one."""
    if blocks.BULLET.match(paragraph):
        return _role_named(_label(paragraph)) in (Role.STATUS, Role.ASIDE)
    return not _ATTACHED.match(paragraph)


def _continues(before: str, block: str) -> bool:
    """Whether a block belongs with the one before it, in the same section."""
    if _LEADS_ON.search(before[-30:]) or _FOLLOWS_ON.match(block):
        return True
    is_field = _role_named(_label(block)) in (Role.STATUS, Role.ASIDE)
    return bool(_ATTACHED.match(block)) and not is_field


def passage_ends(text: str, limit: int) -> Iterator[int]:
    """Where the text may stop, up to `limit`: after a paragraph or an item that nothing later qualifies."""
    fenced = blocks.fences(text)[0]
    for gap in re.compile(r"\n\s*\n(?=\S)|\n(?=[-*+] |\d+\. |#)").finditer(text, 0, max(0, limit) + 4):
        end = gap.start()
        last_line, following = text[text.rfind("\n", 0, end) + 1 : end], text[gap.end() : gap.end() + 200]
        leads_on = last_line.startswith("#") or _LEADS_ON.search(last_line[-30:])
        qualified = _FOLLOWS_ON.match(following) or _role((), following) is Role.CORRECTION
        if end <= limit and not (leads_on or qualified or any(a < end < b - 1 for a, b in fenced)):
            yield end


def _role(headings: tuple[str, ...], text: str) -> Role:
    named = [role for name in (*headings, _label(text)) if (role := _role_named(name))]
    folded = fold(text)
    if not headings and re.search(r"\|\W*(?:status|situacao)\W*\|", folded):
        return Role.STATUS
    if {Role.STATUS, Role.CORRECTION}.intersection(named):
        return Role.STATUS if named[-1] is Role.STATUS else Role.CORRECTION
    is_leading_callout = text.startswith(">") and not headings and Role.ASIDE not in named
    if is_leading_callout or _TAKES_BACK.search(folded):
        return Role.CORRECTION
    return _innermost(named, headings) if named else Role.OTHER


def _innermost(named: list[Role], headings: tuple[str, ...]) -> Role:
    """A label outranks a heading, and an inner heading an outer one, except within what is set aside."""
    outer, inner = named[0], named[-1]
    if inner is Role.WARNING or (outer, inner) == (Role.CONTEXT, Role.FACT):
        return inner
    is_set_aside = outer in (Role.ASIDE, Role.CONTEXT) and headings and _role_named(headings[0])
    return outer if is_set_aside else inner


def _is_a_title(heading: str) -> bool:
    """Some templates give every section a top-level heading, such as "# Context" or "# Summary:"."""
    is_a_section = heading.endswith(":") or (" " not in heading[2:].strip() and _role_named(heading))
    return heading.startswith("# ") and not is_a_section


@lru_cache(maxsize=1)  # A summary and a one-liner are usually asked for together.
def outline(body: str) -> Outline:
    title, headings = "", list[str]()
    groups: list[tuple[tuple[str, ...], list[str]]] = []
    before = ""  # The last block of the present section.
    for block in _blocks(body):
        if marks := re.match(r"(#{1,6}) ", block):
            if not (title or groups or headings) and _is_a_title(block):
                title = block
            else:
                headings = [above for above in headings if above.index(" ") < len(marks[1])] + [block]
        elif before and _continues(before, block):
            groups[-1][1].append(block)
        else:
            groups.append((tuple(headings), [block]))
        before = "" if marks else block
    texts = ((above, "\n\n".join(group)) for above, group in groups)
    return Outline(title, [Passage(above, text, _role(above, text)) for above, text in texts])
