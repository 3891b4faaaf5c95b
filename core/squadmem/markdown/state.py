"""STATE.md (L2): its fields, read in either language and replaced one at a time."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence

from squadmem.markdown import blocks, header, items, marks
from squadmem.markdown.dates import Dates
from squadmem.markdown.state_sections import HEADINGS, LIST_FIELDS, Section, first_paragraph, sections
from squadmem.model import State
from squadmem.text import clip, fold, slug

__all__ = ["HEADINGS", "LIST_FIELDS", "sections"]

FIELDS = ("status", "in_progress", "next", "problems")
Value = str | Sequence[str]

_LAST_SESSION = re.compile(
    r"^(?:[-*>] )?\**(?:last session|(?:ú|u\u0301?)ltima sess(?:ã|a\u0303?)o)\**:\**[^\S\n]*(.*)", re.I | re.M
)
_MOMENT = r"(\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?) ?(Z|[-+]\d\d:?\d\d)?"
_COMMENT = re.compile(r"^<!--(?:(?!<!--).)*?-->[^\S\n]*\n?", re.MULTILINE | re.DOTALL)
_LOG_LINE = r"(?m)^(?:[-*] +)?\[\d{4}-\d\d-\d\d \d\d:\d\d"
_EMPTY = "—"
_HINTS = {
    "status": r"status|state|estado|situacao|focus|foco",
    "next": r"next|proxim[oa]s?|remaining|need-to-do|planned",
    "problems": r"block(?:ers?|ed|ing)|bloqueios?|problems|problemas|issues|open-(?:items|threads)|broken",
}


def heading(field: str, language: str) -> str:
    """The title that squadmem writes for a field."""
    english, portuguese = HEADINGS[field]
    return portuguese if language == "pt" else english


def preamble_end(text: str) -> int:
    return next((section.start for section in sections(text)), len(text))


def _first_heading(text: str, found: Sequence[Section]) -> int:
    return next((section.start for section in found if section.level), len(text))


def bodies(text: str) -> dict[str, str]:
    """The text of each field, without comments."""
    return _bodies(text, sections(text))


def _bodies(text: str, found: Sequence[Section]) -> dict[str, str]:
    values: dict[str, str] = {}
    for section in found:
        if field := section.field:
            body = blocks.unescape(blocks.content(_without_comments(text[section.body : section.end])))
            body = body.lstrip() if section.inline else body
            earlier = "" if items.says_nothing(values.get(field, "")) else values[field] + "\n\n"
            values[field] = earlier.rstrip() if earlier and items.says_nothing(body) else earlier + body
    return values


def _comments(text: str) -> list[str]:
    prose = (piece for _, piece, fenced in blocks.pieces(text) if not fenced)
    return [comment.rstrip() for piece in prose for comment in _COMMENT.findall(piece)]


def _without_comments(text: str) -> str:
    return "".join(piece if fenced else _COMMENT.sub("", piece) for _, piece, fenced in blocks.pieces(text))


def empty(squad: str) -> str:
    return f"# STATE — {squad}\n"


def parse(text: str, order: str | None = None) -> State:
    found = sections(text)
    values = {
        key: "" if body.strip() in (_EMPTY, "*", "-") else body for key, body in _bodies(text, found).items()
    }
    return State(
        (values.get("status", "") if values else _opening_words(text, found)).strip(),
        items.still_open(values.get("in_progress", "")),
        values.get("next", "").strip(),
        items.still_open(values.get("problems", "")),
        _last_session(text, text[: _first_heading(text, found)], order),
        marks.read(text[: _first_heading(text, found)])[1].retirement,
    )


def _opening_words(text: str, found: Sequence[Section]) -> str:
    """In a file with no fields, they are the status."""
    return first_paragraph(marks.read(text[header.body_start(text) : _first_heading(text, found)])[0])


def unclear(text: str) -> list[tuple[int, str]]:
    """Text that a reader may take for a field that we did not find, with its offset."""
    found = sections(text)
    for section in found:
        if section.field in LIST_FIELDS and len(re.findall(_LOG_LINE, text[section.body : section.end])) > 5:
            return [(section.start, "a log that may be of finished work is read as open items")]
    others = [one for one in found if one.level and not one.field and text[one.body : one.end].strip()]
    if not others:
        return []
    given = {section.field for section in found} - {"", "recent", "replaced"}
    if not given and (len(others) > 1 or not _opening_words(text, found)):
        return [(others[0].start, "none of its sections is read as Status")]
    # A label in the middle of another section is a guess.
    sure = {one.field for one in found if one.level or one.start < others[0].start} if given else {"status"}
    for section in others:
        title = clip(text[section.start : section.body].strip("#-= \n"), 60)
        for field, hint in _HINTS.items():
            if field not in sure and re.search(rf"(?:^|-)(?:{hint})(?:-|$)", slug(title)):
                return [(section.start, f"{title!r} is not read as {heading(field, 'en')}")]
    return _unread_labels(text, others, given)


def _unread_labels(text: str, others: list[Section], given: set[str]) -> list[tuple[int, str]]:
    """Lines such as "Status:" further down, of which we could not tell the one that counts."""
    prose = blocks.only_prose(text)
    for field, label in (("next", "next(?: steps?)?"), ("status", "status")):
        pattern = re.compile(rf"(?mi)^\**{label}\**:")
        first = next(filter(None, (pattern.search(prose, one.body, one.end) for one in others)), None)
        if first and field not in given:
            return [(first.start(), f"no line that may give the {heading(field, 'en')} is read as it")]
    return []


def _last_session(text: str, top: str, order: str | None) -> dt.date | None:
    """Without our line, people date the title, or write "updated ..." or a session's date further down."""
    dates = Dates(text, order)
    if line := _LAST_SESSION.search(top) or _LAST_SESSION.search(text):
        found = dates.find(line[0])
    else:
        line = re.search(r"(?im)^(?:# .*\d{4}.*|.{0,20}(?:updated|atualiza).*\d.*)", top)
        found = (line and dates.find(line[0].replace("_", " "))) or dates.in_field(top)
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


def language(text: str, default: str) -> str:
    """The language of the file's own headings, for the sections added to it."""
    titles = fold(" ".join(text[s.start : s.body] for s in sections(text) if s.field))
    if re.search(r"agora|atual|progresso|andamento|proximo|problemas|bloqueios|recentes", titles):
        return "pt"
    return "en" if re.search(r"current|progress|next|problems|blockers|recent", titles) else default


def update(text: str, values: Mapping[str, Value], lang: str) -> str:
    """Replace the given fields and add those that are missing. Everything else keeps its text."""
    lang = language(text, lang)
    if not bodies(text) and (status := _opening_words(text, sections(text))):
        # The paragraph stops being the status once the file has one of our headings.
        values = {"status": status, **values}
    for field, value in values.items():
        text = _with(
            text, field, blocks.escape(value if isinstance(value, str) else items.bullets(value)), lang
        )
    return text


def _with(text: str, field: str, body: str, lang: str) -> str:
    found = sections(text)
    own = [section for section in found if section.field == field]
    if not own:
        return _insert(text, found, field, body, lang) if body else text
    for section in reversed(own[1:]):  # A list that was spread over several sections ends in the first.
        text = _replace_section(text, found, section, "")
    first = own[0]
    if not first.inline:
        return _replace_section(text, found, first, body)
    old = text[first.body : first.end]
    gap = "\n" if blocks.BULLET.match(body) else " "
    ending = old[len(blocks.content(old)) + old.find(blocks.content(old)) :] or "\n"
    in_place = text[: first.body] + gap + (body or _EMPTY) + ending + text[first.end :]
    if bodies(in_place) == bodies(text) | {field: blocks.unescape(body or _EMPTY)}:
        return in_place
    without = text[: first.start] + text[first.end :]  # A label's line cannot hold this text.
    later = (one.start - (first.end - first.start) for one in found if one.level and one.start >= first.end)
    at = next(later, len(without))
    return blocks.insert(
        without, at, f"{blocks.heading(max(2, first.level), heading(field, lang))}\n\n{body}"
    )


def _replace_section(text: str, found: Sequence[Section], section: Section, body: str) -> str:
    following = found[found.index(section) + 1 :][:1]
    if not body and any(one.level > max(2, section.level) and not one.field for one in following):
        body = _EMPTY  # Left empty, the field would take that sub-section for its value.
    return replace(text, section.body, section.end, body)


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


def _insert(text: str, found: Sequence[Section], field: str, body: str, lang: str) -> str:
    ours = [section for section in found if section.field and section.level]
    highest = min((max(2, section.level) for section in ours), default=2)
    ours = [section for section in ours if section.level <= highest]
    at = _place_among(ours, field) if ours else len(text)
    # Sub-sections, labels and a footer stay with the section before, or they would pass to the new one.
    for section in found:
        if section.start == at and (section.level > highest or not section.level):
            at = section.end
    return blocks.insert(text, at, f"{blocks.heading(highest, heading(field, lang))}\n\n{body}")


def _place_among(ours: list[Section], field: str) -> int:
    """A new section goes after the last one that comes before it in our order."""
    order = list(HEADINGS)
    earlier = [section for section in ours if order.index(section.field) < order.index(field)]
    return earlier[-1].end if earlier else ours[0].start


def remove(text: str, field: str) -> str:
    section = next((section for section in sections(text) if section.key == field), None)
    return text[: section.start] + text[section.end :] if section else text


def stamp(text: str, now: dt.date, lang: str) -> str:
    """Set when the last session closed. The time and zone let a merge tell which close came later."""
    written = now.isoformat(" ", "seconds") if isinstance(now, dt.datetime) else now.isoformat()
    zone_start = len("YYYY-MM-DD HH:MM:SS")
    moment = f"{written[:zone_start]} {written[zone_start:]}".strip()
    end = _first_heading(text, sections(text))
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
