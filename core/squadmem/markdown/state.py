"""STATE.md (L2): its sections, read in either language and replaced one at a time."""

import datetime as dt
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from squadmem.markdown import blocks, header
from squadmem.markdown.dates import Dates
from squadmem.model import State
from squadmem.text import fold, slug

FIELDS = ("status", "in_progress", "next", "problems")
LIST_FIELDS = ("in_progress", "problems")
Value = str | Sequence[str]

# The first two of each are what squadmem writes, in English and Portuguese.
HEADINGS = {
    "status": ("Status", "Status", "Status agora", "Status atual", "Current status"),
    "in_progress": ("In progress", "Em progresso", "Em andamento"),
    "next": ("Next focus", "Próximo foco", "Próximos passos", "Next", "Next steps"),
    "problems": ("Open problems", "Problemas abertos", "Bloqueios", "Blockers", "Problemas em aberto"),
    "recent": ("Recent decisions", "Decisões recentes"),
    "replaced": ("Replaced in a merge", "Substituído em um merge"),
}
_FIELD_OF = {slug(title): field for field, titles in HEADINGS.items() for title in titles}
_LAST_SESSION = re.compile(
    r"^(?:[-*>] )?\**(?:last session|(?:ú|u\u0301?)ltima sess(?:ã|a\u0303?)o)\**:\**[^\S\n]*(.*)", re.I | re.M
)
_MOMENT = r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?) ?(Z|[-+]\d\d:?\d\d)?"
_COMMENT = re.compile(r"^<!--(?:(?!<!--).)*?-->[^\S\n]*\n?", re.MULTILINE | re.DOTALL)
_RULE = re.compile(r"^(?:---+|\*\*\*+|___+)[^\S\n]*\n+", re.MULTILINE)
_EMPTY = "—"
_NOTHING = {"none", "nenhum", "nenhuma", "nada", "n-a"}


class Section(NamedTuple):
    key: str  # The field, or the slug of a heading that is none of ours.
    start: int
    body: int
    end: int


def heading(field: str, language: str) -> str:
    """The title that squadmem writes for a field."""
    english, portuguese, *_ = HEADINGS[field]
    return portuguese if language == "pt" else english


def _field_of(title: str) -> str | None:
    """The field that a title names, whatever tags, remarks or numbering it carries."""
    return _FIELD_OF.get(slug(re.sub(r"\[[^\]]*\]|\(.*|\s[—–-]\s.*|^\d+[.)]", "", title[:200])))


def _starts(text: str) -> list[Section]:
    """Each section that a heading starts, as yet running to the end of the text."""
    starts: list[Section] = []
    level = 6
    for found in blocks.headings(text, header.body_start(text)):
        field = _field_of(found.title)
        is_nested = not field and found.level > max(level, 2)
        if is_nested and not _is_filled_field(text, starts[-1], found.start):
            continue
        if field or starts or found.level > 1:
            starts.append(Section(field or "#" + slug(found.title), found.start, found.end, len(text)))
            level = found.level
    return starts


def _is_filled_field(text: str, section: Section, end: int) -> bool:
    """Whether it is a field with text of its own. One made only of sub-sections has them as its value."""
    own = text[section.body : min(end, section.body + 2000)].lstrip()
    return section.key in HEADINGS and bool(own) and not own.startswith("#")


def sections(text: str) -> list[Section]:
    """Every section in order. One of ours ends at a rule, or at a sub-heading that follows its own text."""
    starts = _starts(text)
    found: list[Section] = []
    seen = set()
    for (key, start, body, end), following in itertools.zip_longest(starts, starts[1:]):
        if following:
            end = following.start
        if key in seen:
            key += f"+{len(found)}"
        seen.add(key)
        footer = _footer_start(text, body, end) if key in HEADINGS else end
        found.append(Section(key, start, body, footer))
        if footer < end:
            found.append(Section(f"#after {key}", footer, footer, end))
    return found


def _footer_start(text: str, start: int, end: int) -> int:
    """Where the text after the first rule starts, or `end` if there is none."""
    for offset, piece, fenced in blocks.pieces(text[start:end]):
        if not fenced and (rule := _RULE.search(piece)):
            footer = start + offset + rule.end()
            return footer if text[footer:end].strip() else end
    return end


def preamble_end(text: str) -> int:
    return next((section.start for section in sections(text)), len(text))


def bodies(text: str) -> dict[str, str]:
    """The text of each of our sections, without comments."""
    return {
        section.key: blocks.unescape(blocks.content(_without_comments(text[section.body : section.end])))
        for section in sections(text)
        if section.key in HEADINGS
    }


def _comments(text: str) -> list[str]:
    prose = (piece for _, piece, fenced in blocks.pieces(text) if not fenced)
    return [comment.rstrip() for piece in prose for comment in _COMMENT.findall(piece)]


def _without_comments(text: str) -> str:
    return "".join(piece if fenced else _COMMENT.sub("", piece) for _, piece, fenced in blocks.pieces(text))


def parse(text: str, order: str | None = None) -> State:
    found = {key: "" if body == _EMPTY else body for key, body in bodies(text).items()}
    status = found.get("status", "") if found else _first_paragraph(text)
    return State(
        status.strip(),
        items(found.get("in_progress", "")),
        found.get("next", "").strip(),
        items(found.get("problems", "")),
        _last_session(text, order),
    )


def _last_session(text: str, order: str | None) -> dt.date | None:
    preamble = text[: preamble_end(text)]
    line = _LAST_SESSION.search(preamble)
    if not line:  # Without our line, people date the title or write "updated ...".
        line = re.search(r"^# .*\d{4}.*|^.{0,20}(?:updated|atualiza).*", preamble, re.I | re.M)
    found = Dates(text, order).find(line[0]) if line else None
    return found.date if found else None


def closed_at(text: str) -> float:
    """When the session that wrote this text closed, for telling which of two is later."""
    line = _LAST_SESSION.search(text)
    written = re.search(_MOMENT, line[1]) if line else None
    try:
        moment = dt.datetime.fromisoformat("".join(written.groups("")) if written else "")
    except ValueError:
        moment = dt.datetime.combine(parse(text).last_session or dt.date(1970, 1, 2), dt.time())
    if not moment.tzinfo:
        moment = moment.replace(tzinfo=dt.UTC)
    return moment.timestamp()


def _first_paragraph(text: str) -> str:
    prose = _LAST_SESSION.sub("", _without_comments(text[header.body_start(text) :]))
    prose = re.sub(r"^(?:#{1,6}\s.*|-{3,}\s*)$", "", prose, flags=re.MULTILINE)
    return next(iter(blocks.paragraphs(prose)), "")


def items(text: str) -> tuple[str, ...]:
    """A list's items. A lone "none" or dash is an empty list."""
    found = ["\n".join(lines).strip() for lines in _item_lines(text)]
    if len(found) == 1 and (found[0] in ("—", "-", "–") or slug(found[0]) in _NOTHING):
        return ()
    return tuple(item for item in found if item)


def _item_lines(text: str) -> list[list[str]]:
    """An indented line continues the item before it, as does a wrapped bullet."""
    found: list[list[str]] = []
    wrapping = False
    for line in text.split("\n"):
        bullet = blocks.BULLET.match(line)
        if bullet:
            found.append([line[bullet.end() :]])
            wrapping = True
        elif found and (not line.strip() or line[0] in " \t" or wrapping):
            found[-1].append(re.sub(r"^(?: {1,2}|\t)", "", line))
            wrapping = wrapping and bool(line.strip())
        else:
            found.append([line])
    return found


def bullets(values: Sequence[str]) -> str:
    return "\n".join("- " + re.sub(r"\n(?=.)", "\n  ", value) for value in values)


def language(text: str, default: str) -> str:
    """The language of the file's own headings, for the sections added to it."""
    titles = fold(" ".join(text[s.start : s.body] for s in sections(text) if s.key in HEADINGS))
    if re.search(r"agora|atual|progresso|andamento|proximo|problemas|bloqueios|recentes", titles):
        return "pt"
    return "en" if re.search(r"current|progress|next|problems|blockers|recent", titles) else default


def update(text: str, values: Mapping[str, Value], lang: str) -> str:
    """Replace the given sections and add those that are missing. Everything else keeps its text."""
    lang = language(text, lang)
    if not bodies(text) and (status := _first_paragraph(text)):
        # The paragraph stops being the status once the file has one of our headings.
        values = {"status": status, **values}
    for field, value in values.items():
        body = blocks.escape(value if isinstance(value, str) else bullets(value))
        found = sections(text)
        section = next((section for section in found if section.key == field), None)
        if section:
            if not body and _has_sub_section_after(text, found, section):
                body = _EMPTY  # Left empty, the field would take that sub-section for its value.
            text = replace(text, section.body, section.end, body)
        elif body:
            text = _insert(text, found, field, body, lang)
    return text


def _has_sub_section_after(text: str, found: list[Section], section: Section) -> bool:
    return text.startswith("###", section.end) and found[found.index(section) + 1].key not in HEADINGS


def replace(text: str, start: int, end: int, body: str) -> str:
    """A new body for a section, keeping its comments, its spacing and the rule after it."""
    old = text[start:end]
    kept = blocks.content(old)
    body = "\n".join(part for part in (*_comments(old), body) if part)
    if kept:
        lead, _, tail = old.partition(kept)
    else:
        lead, tail = "\n\n", old
    if not body:
        lead = ""
    return text[:start] + lead + body + (tail or "\n") + text[end:]


def _insert(text: str, found: list[Section], field: str, body: str, lang: str) -> str:
    ours = [section for section in found if section.key in HEADINGS]
    at = _place_among(ours, field) if ours else len(text)
    # Sub-sections and a footer stay with the section before, or they would pass to the new one.
    for section in found:
        is_attached = text.startswith("###", at) or section.body == at
        if section.start == at and section.key not in HEADINGS and is_attached:
            at = section.end
    level = max(2, _level(text, ours[0])) if ours else 2
    return blocks.insert(text, at, f"{blocks.heading(level, heading(field, lang))}\n\n{body}")


def _place_among(ours: list[Section], field: str) -> int:
    """A new section goes after the last one that comes before it in our order."""
    order = list(HEADINGS)
    earlier = [section for section in ours if order.index(section.key) < order.index(field)]
    return earlier[-1].end if earlier else ours[0].start


def _level(text: str, section: Section) -> int:
    return blocks.headings(text[section.start : section.body])[0].level


def remove(text: str, field: str) -> str:
    section = next((section for section in sections(text) if section.key == field), None)
    return text[: section.start] + text[section.end :] if section else text


def stamp(text: str, now: dt.datetime, lang: str) -> str:
    """Set when the last session closed. The time and zone let a merge tell which close came later."""
    written = now.isoformat(" ", "seconds")
    zone_start = len("YYYY-MM-DD HH:MM:SS")
    moment = f"{written[:zone_start]} {written[zone_start:]}".strip()
    end = preamble_end(text)
    if line := _LAST_SESSION.search(text, 0, end):
        return _restamp(text, line, moment)
    label = "Última sessão" if language(text, lang) == "pt" else "Last session"
    return blocks.insert(text, end, f"**{label}:** {moment}")


def _restamp(text: str, line: re.Match[str], moment: str) -> str:
    """The moment takes the place of the line's date, or goes first. The line's other words stay."""
    start = end = line.start(1)
    if old := Dates().find(line[1]):
        start += old.start
        end += old.end
    elif line[1]:
        moment += " "
    if not text[start - 1].isspace():
        moment = " " + moment
    return text[:start] + moment + text[end:]


def without_stamp(text: str) -> str:
    return _LAST_SESSION.sub("", text, count=1)


def with_stamp_of(source: str, text: str) -> str:
    line = _LAST_SESSION.search(source)
    return _LAST_SESSION.sub(lambda _: line[0], text, count=1) if line else text
