"""Where a STATE's fields are: under headings of any style, or after labels, by any of their usual names."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from squadmem.markdown import blocks, header
from squadmem.markdown.dates import Dates
from squadmem.markdown.labels import name_of
from squadmem.text import slug

LIST_FIELDS = ("in_progress", "problems")
# What squadmem writes, in English and Portuguese.
HEADINGS = {
    "status": ("Status", "Status"),
    "in_progress": ("In progress", "Em progresso"),
    "next": ("Next focus", "Próximo foco"),
    "problems": ("Open problems", "Problemas abertos"),
    "recent": ("Recent decisions", "Decisões recentes"),
    "replaced": ("Replaced in a merge", "Substituído em um merge"),
}
_OURS = {slug(title): field for field, titles in HEADINGS.items() for title in titles}
_FILLER = (
    r"(?:^|-)(?:current(?:ly)?|active|open|known|immediate|project|overall|recommended|suggested|planned|other"
    r"|our|the|key|main|now|today|atual|atuais|agora|ativ[oa]s?|(?:em-)?abert[oa]s?|conhecid[oa]s"
    r"|imediat[oa]s?|d[oa]-projeto|geral|principais)(?=-|$)"
)
# Without those words. Of two headings for one field, the one in the earlier row is read.
_NAMES = (
    ("status", r"status|state|position|estado|situacao|posicao|where-(?:we-are|things-stand)|onde-\w+mos"),
    (
        "status",
        r"(?:system-)?(?:status|state)(?:-at-\w+)?|(?:work-)?focus|foco(?:-de-trabalho)?|what-we-(?:re|are)-focused-on|status-summary",
    ),
    ("status", r"(?:executive-)?summary|resumo(?:-executivo)?|tl-?dr"),
    ("in_progress", r"(?:work-|what-(?:s|is)-)?in-(?:progress|flight)|wip|doing|ongoing|working-on"),
    ("in_progress", r"(?:trabalho-|tarefas-)?em-(?:progresso|andamento|curso)|fazendo"),
    ("next", r"(?:(?:tasks|priorities|plan)-(?:for-)?)?next(?!-js)(?:-\w+){0,4}|up-next|what-(?:s|is)-next"),
    (
        "next",
        r"(?:(?:tarefas|prioridades|plano)-(?:para-|da-)?(?:a-)?)?proxim[oa]s?(?:-\w+){0,4}|resume-here|a-seguir",
    ),
    (
        "next",
        r"to-?dos?|what-(?:s|is)-left(?:-to-\w+)?|remaining(?:-(?:work|steps|tasks|phases|follow-?ups?))?|upcoming(?:-\w+)?",
    ),
    ("next", r"a-fazer|pendencias|o-que-falta(?:-\w+)?"),
    (
        "problems",
        r"problems|blockers?|blocked(?:-(?:on|by|items))?|issues|bugs|concerns|risks|tech\w*-debts?",
    ),
    ("problems", r"(?:\w+-)(?:problems|blockers|bugs)|(?:what-(?:s|is)-)?broken"),
    ("problems", r"problemas|bloqueios?|bloqueado(?:res)?|impedimentos|riscos|dividas?-tecnicas?"),
)
_SUMMARY = 2  # That row. A "project summary" says what the project is, not how it stands.
_SURE_NEXT = 6  # The last row whose names say "next".
_OF_THE_PAST = r"solution|solucoes|fix|(?:^|-)(?:re)?solv|mitiga|closed|past-|previous|encountered|encontrad"
# These are fields only with a word such as "current".
_NOW = r"current|active|open|known|atua|ativ|abert"
_OF_NOW = (
    ("status", r"phase|goals?|fase|objetivos?|mode|\w+-(?:focus|status|state)"),
    ("in_progress", r"tasks?|work|tarefas?|trabalho"),
    ("problems", r"challenges|limitations|gaps|questions|questoes|perguntas|duvidas"),
)
_LABEL = r"(?m)^(?:[-*>] )?(?:[^\w\s#]{1,3} )?(\*\*|__)?([^\W\d_][^:*\n]{1,30}?)(?:\1:|:\1|:(?=\s))"
_END_OF_A_VALUE = r"\n(?:[^\S\n]*\n|(?:[-*>] )?\*\*[^*\n]{1,40}(?::\*\*|\*\*:)|[A-Z][\w ]{1,24}: |---|#)"
_BOILERPLATE = (
    r"(?i)\W*(?:th(?:is|e) (?:\w+ )?(?:file|doc(?:ument)?|page)\b|est[ea] (?:arquivo|documento|p[áa]gina)\b"
    r"|(?:last (?:session|updated?|modified)|updated|date|data|[úu]ltima (?:sess|atualiza)\w+|atualizado|see)"
    r"(?=[*_]*:| \W*\d)|read (?:this|me)\b|leia\b"
    r"|(?:updated?|atualiz\w+) (?:at|after|every|each|this|ao|a cada|sempre)\b"
    r"|(?:tracks|describes|living doc\w*) |[\d: -]+log of updates)"
)
_LAST = 7
_RULE = re.compile(r"^(?:---+|\*\*\*+|___+)[^\S\n]*\n+", re.MULTILINE)


class Section(NamedTuple):
    key: str  # The field, or the slug of a heading that is none of ours. A repeat ends in `+2`.
    start: int
    body: int
    end: int
    level: int = 0  # Of its heading. A label has none.
    inline: bool = False  # Its value starts on the line of its name.

    @property
    def field(self) -> str:
        """The field that it gives all of or, for a list, more of. Empty for any other."""
        field = self.key.partition("+")[0]
        return field if self.key in HEADINGS or field in LIST_FIELDS else ""


class _Named(NamedTuple):
    field: str
    rank: int


@lru_cache(maxsize=256)
def _named(title: str) -> _Named | None:
    """The field that a title names, whatever tags, remarks or numbering it carries."""
    if ours := _OURS.get(slug(title)):
        return _Named(ours, -1)
    if slug(title) in ("last-session", "ultima-sessao"):
        return None
    plain = re.sub(r"^\W*\d[\d.)]* *[-—–]? |:\w+:", "", title[:200])
    first = re.split(r"\s[—–-]\s|: ", plain)[0]
    if re.search(_OF_THE_PAST, name_of(first)):
        return None
    found = filter(
        None, (_by_name(name_of(part)) for part in (first, *re.split(r"/|&| and | e |, ", first)[:2]))
    )
    # Of "To do and blockers", the blockers matter more.
    return min(found, key=lambda named: named.field == "next" and named.rank > _SURE_NEXT, default=None)


def _by_name(name: str) -> _Named | None:
    if name in _OURS:
        return _Named(_OURS[name], -1)
    bare = re.sub(_FILLER, "", re.sub("^open-tasks$", "to-do", name)).strip("-")
    for rank, (field, pattern) in enumerate((*_NAMES, *(_OF_NOW if re.search(_NOW, name) else ()))):
        if re.fullmatch(pattern, name if rank == _SUMMARY else bare):
            return _Named(field, rank)
    return None


def _headings(text: str, top: int) -> list[blocks.Heading]:
    """A line over a rule is a heading if it names a field, or stands among such headings."""
    marked = blocks.headings(text, top)
    underlined = [
        one for one in blocks.underlined(text, top) if one.level == 2 or not text[top : one.start].strip()
    ]
    if not any(one.level == 2 and _named(one.title) for one in underlined):
        underlined = [one for one in underlined if one.level == 1]
    return sorted(marked + underlined)


def _is_filled(text: str, section: Section, end: int) -> bool:
    """Whether it is a field with text of its own. One made only of sub-sections has them as its value."""
    own = text[section.body : min(end, section.body + 2000)]
    own = (own.partition("\n")[2] if section.inline and section.key != "status" else own).lstrip()
    first = own.partition("\n")[0].rstrip()
    leads_in = first.endswith(":") and not blocks.BULLET.match(first)
    return section.key in HEADINGS and bool(own) and not own.startswith("#") and not leads_in


def _is_of_the_whole(named: _Named, one: blocks.Heading, found: list[blocks.Heading]) -> bool:
    """A summary far down, or a focus or a to-do list under another heading, is of only that part."""
    if named.rank == _SUMMARY:
        return one in found[:3]
    is_loose = named.rank > {"status": 0, "next": _SURE_NEXT}.get(named.field, named.rank)
    return not is_loose or one.level <= 2 or not any(other.level == 2 for other in found[:50])


def _is_the_status(title: blocks.Heading, below: str) -> bool:
    """A file that is called "Status" may say it straight away."""
    is_so_called = "status" in title.title.lower() and name_of(title.title) in ("status", "current-status")
    return is_so_called and below.strip().startswith(first_paragraph(below) or "#") and bool(below.strip())


def _candidates(
    text: str, top: int, found: list[blocks.Heading]
) -> Iterator[tuple[int, _Named, blocks.Heading]]:
    """The headings that name a field, each with how far down it counts. The file's title counts last."""
    lead = text[top : next((one.start for one in found if one.level > 1), len(text))]
    has_a_label = "status" in lead.lower() and re.search(r"(?mi)^[^\w#]{0,4}(?:current )?status\**:", lead)
    for one, following in itertools.zip_longest(found, found[1:]):
        if one.level == 1 and one is found[0]:
            if not has_a_label and _is_the_status(one, text[one.end : following and following.start]):
                yield _LAST, _Named("status", 0), one
        elif (named := _named(one.title)) and _is_of_the_whole(named, one, found):
            yields_to_the_label = has_a_label and named.field == "status" and named.rank > 0
            if not yields_to_the_label:
                yield max(2, one.level) if named.rank >= 0 else 2, named, one


def _chosen(text: str, top: int, found: list[blocks.Heading]) -> dict[blocks.Heading, str]:
    """Each field's heading: the highest, then the one with the best name. A list may have several."""
    best: dict[str, blocks.Heading] = {}
    chosen = {}
    for depth, (field, _), one in sorted(_candidates(text, top, found)):
        first = best.setdefault(field, one)
        if first is one or (field in LIST_FIELDS and one.level <= first.level and depth < _LAST):
            chosen[one] = field
    return chosen


def _headed(text: str, top: int) -> list[Section]:
    """Each section that a heading starts, as yet running to the end of the text."""
    found = _headings(text, top)
    chosen, starts = _chosen(text, top, found), list[Section]()
    for one, following in itertools.zip_longest(found, found[1:]):
        field = chosen.get(one)
        is_nested = not field and starts and one.level > max(starts[-1].level, 2)
        if is_nested and not _is_filled(text, starts[-1], one.start):
            continue
        if field or starts or one.level > 1:
            is_empty = not text[one.end : following.start if following else len(text)].strip()
            value = _value_in(text, one, is_empty) if field else None
            key = field or "#" + slug(one.title)
            starts.append(Section(key, one.start, value or one.end, len(text), one.level, bool(value)))
    return starts


def _value_in(text: str, heading: blocks.Heading, is_empty: bool) -> int | None:
    """Where the value starts in "Status: Live", or in "Status — Live" with nothing below it."""
    line = text[heading.start : heading.end]
    mark = re.search(
        r"(?<=[^\W\d])\**(?::|( [—–-]))\**(?= +\S)", re.sub(r":\w+:", lambda m: " " * len(m[0]), line)
    )
    if not mark or "\n" in line or (mark[1] and not is_empty) or "(" in line[: mark.start()]:
        return None
    value = line[mark.end() :].strip()
    date = Dates(order="dmy").find(value)
    return None if date and date.end - date.start == len(value) else heading.start + mark.end()


def _labelled(text: str, top: int, headed: list[Section]) -> list[Section]:
    """Fields that no heading gives, as `**Status:** Live`. Further down, a status is of something else."""
    prose = blocks.only_prose(text)
    ends = [section.start for section in headed] + [len(text)]
    free = [
        (top, ends[0]),
        *((one.body, end) for one, end in zip(headed, ends[1:], strict=True) if not one.field),
    ]
    found, given = [], {section.key for section in headed}
    for place, (start, end) in enumerate(free):
        for label in (
            re.compile(_LABEL).finditer(prose, start, end) if prose.find(":", start, end) > 0 else ()
        ):
            named = _named(label[2])
            if (
                named
                and named.field not in (*given, "recent", "replaced")
                and (label[1] or place == 0 or named.rank < _SURE_NEXT)
            ):
                found.append((place, named, _label_section(prose, named.field, label, end)))
    times = Counter(named for _, named, _ in found)
    best: dict[str, Section] = {}
    for place, named, section in sorted(found):
        if place == 0 or (times[named] == 1 and (named.field != "status" or place == 1)):
            best.setdefault(named.field, section)
    return _apart(sorted(best.values(), key=lambda section: section.start))


def _apart(sections: list[Section]) -> list[Section]:
    ends = [later.start for later in sections[1:]]
    return [one._replace(end=min([one.end, *ends[n : n + 1]])) for n, one in enumerate(sections)]


def _label_section(prose: str, field: str, label: re.Match[str], end: int) -> Section:
    """Its value runs to a blank line or the next label. A list may start after a blank line."""
    gap = re.compile(r"[^\S\n]*\n\s*(?=[-*+] (?!\*\*[^*\n]*:\*\*)|\d+\. |\|)").match(prose, label.end(), end)
    stop = re.compile(_END_OF_A_VALUE).search(prose, gap.end() if gap else label.end(), end)
    return Section(field, label.start(), label.end(), stop.start() + 1 if stop else end, inline=True)


@lru_cache(maxsize=4)  # A close asks some twenty times.
def sections(text: str) -> Sequence[Section]:
    """Every section in order. A field ends at a rule, or at a sub-heading that follows its own text."""
    top = header.body_start(text)
    headed = _headed(text, top)
    starts = sorted(headed + _labelled(text, top, headed), key=lambda section: section.start)
    found: list[Section] = []
    seen = Counter[str]()
    for section, following in itertools.zip_longest(starts, starts[1:]):
        end = following.start if following else len(text)
        seen[section.key] += 1
        key = section.key if seen[section.key] == 1 else f"{section.key}+{seen[section.key]}"
        section = section._replace(key=key, end=min(section.end, end))
        if section.field and (section.level or not text[section.end : end].strip()):
            section = section._replace(end=_footer_start(text, section.body, end))
        found.append(section)
        if section.end < end:
            found.append(Section(f"#after {key}", section.end, section.end, end))
    return found


def _footer_start(text: str, start: int, end: int) -> int:
    """Where the text after the first rule starts, or `end` if there is none."""
    if rule := _RULE.search(blocks.only_prose(text[start:end])):
        footer = start + rule.end()
        return footer if text[footer:end].strip() else end
    return end


def first_paragraph(text: str) -> str:
    """The first that says something, and not what the file is for or when it was saved."""
    prose = re.sub(r"(?m)^(?:#{1,6}\s.*|.+\n=+|[-*]*)[^\S\n]*$", "", blocks.only_prose(text))
    for paragraph in blocks.paragraphs(prose):
        said = itertools.dropwhile(_is_a_stamp, paragraph.split("\n"))
        if (rest := "\n".join(said).strip()) and not re.match(_BOILERPLATE, rest):
            return rest
    return ""


def _is_a_stamp(line: str) -> bool:
    return bool(re.match(_BOILERPLATE + r"[*_]*:", line))
