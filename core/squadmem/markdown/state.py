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
_COMMENT = re.compile(r"^<!--(?:(?!<!--).)*?-->[^\S\n]*\n?", re.MULTILINE | re.DOTALL)
_RULE = re.compile(r"^(?:---+|\*\*\*+|___+)[^\S\n]*\n+", re.MULTILINE)
_EMPTY = "—"
_NOTHING = {"none", "nenhum", "nenhuma", "nada", "n-a"}


class Section(NamedTuple):
    key: str  # The field, or the slug of a heading that is none of ours.
    start: int
    body: int
    end: int


def _starts(text: str) -> list[tuple[str, int, int]]:
    starts: list[tuple[str, int, int]] = []
    level = 6
    for heading in blocks.headings(text, header.body_start(text)):
        field = _FIELD_OF.get(slug(re.sub(r"\[[^\]]*\]|\(.*|\s[—–-]\s.*|^\d+[.)]", "", heading.title[:200])))
        if not field and heading.level > max(level, 2):
            # A field made of nothing but sub-sections has them as its value.
            own = text[starts[-1][2] : min(heading.start, starts[-1][2] + 2000)].lstrip()
            if starts[-1][0] not in HEADINGS or not own or own.startswith("#"):
                continue
        if field or starts or heading.level > 1:
            starts.append((field or "#" + slug(heading.title), heading.start, heading.end))
            level = heading.level
    return starts


def sections(text: str) -> list[Section]:
    """Every section in order. One of ours ends at a rule, or at a sub-heading that follows its own text."""
    starts, found, seen = _starts(text), list[Section](), set[str]()
    for (key, start, body), following in itertools.zip_longest(starts, starts[1:]):
        end = following[1] if following else len(text)
        key += f"+{len(found)}" if key in seen else ""
        seen.add(key)
        prose = (piece for piece in blocks.pieces(text[body:end]) if not piece[2] and key in HEADINGS)
        footer = next(
            (body + at + rule.end() for at, piece, _ in prose if (rule := _RULE.search(piece))), end
        )
        footer = footer if text[footer:end].strip() else end
        found.append(Section(key, start, body, footer))
        if footer < end:
            found.append(Section(f"#after {key}", footer, footer, end))
    return found


def preamble_end(text: str) -> int:
    return next((section.start for section in sections(text)), len(text))


def bodies(text: str) -> dict[str, str]:
    """The text of each of our sections, without comments."""
    return {
        section.key: blocks.unescape(blocks.content(_split_comments(text[section.body : section.end])[0]))
        for section in sections(text)
        if section.key in HEADINGS
    }


def _split_comments(text: str) -> tuple[str, list[str]]:
    parts = [(piece, fenced) for _, piece, fenced in blocks.pieces(text)]
    comments = [
        comment.rstrip() for piece, fenced in parts if not fenced for comment in _COMMENT.findall(piece)
    ]
    return "".join(piece if fenced else _COMMENT.sub("", piece) for piece, fenced in parts), comments


def parse(text: str, order: str | None = None) -> State:
    found = {key: "" if body == _EMPTY else body for key, body in bodies(text).items()}
    status = found.get("status", "") if found else _first_paragraph(text)
    preamble = text[: preamble_end(text)]
    # Without our line, people date the title or write "updated ...".
    dated = _LAST_SESSION.search(preamble) or re.search(
        r"^# .*\d{4}.*|^.{0,20}(?:updated|atualiza).*", preamble, re.I | re.M
    )
    date = Dates(text, order).find(dated[0]) if dated else None
    return State(
        status.strip(),
        items(found.get("in_progress", "")),
        found.get("next", "").strip(),
        items(found.get("problems", "")),
        date.date if date else None,
    )


def closed_at(text: str) -> float:
    """When the session that wrote this text closed, for telling which of two is later."""
    line = _LAST_SESSION.search(text)
    try:
        moment = dt.datetime.fromisoformat(
            line[1].strip().replace(" +", "+").replace(" -", "-") if line else ""
        )
    except ValueError:
        moment = dt.datetime.combine(parse(text).last_session or dt.date(1970, 1, 2), dt.time())
    return (moment if moment.tzinfo else moment.replace(tzinfo=dt.UTC)).timestamp()


def _first_paragraph(text: str) -> str:
    prose = _LAST_SESSION.sub("", _split_comments(text[header.body_start(text) :])[0])
    prose = re.sub(r"^(?:#{1,6}\s.*|-{3,}\s*)$", "", prose, flags=re.MULTILINE)
    return next(iter(blocks.paragraphs(prose)), "")


def items(text: str) -> tuple[str, ...]:
    """A list's items. An indented line continues the item before it, as does a wrapped bullet."""
    found: list[list[str]] = []
    wrapping = False
    for line in text.split("\n"):
        bullet = blocks.BULLET.match(line)
        if found and not bullet and (not line.strip() or line[0] in " \t" or wrapping):
            found[-1].append(re.sub(r"^(?: {1,2}|\t)", "", line))
            wrapping = wrapping and bool(line.strip())
        else:
            found.append([line[bullet.end() if bullet else 0 :]])
            wrapping = bool(bullet)
    whole = ["\n".join(item).strip() for item in found]
    if len(whole) == 1 and (whole[0] in ("—", "-", "–") or slug(whole[0]) in _NOTHING):
        return ()
    return tuple(item for item in whole if item)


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
            # Left empty, the field would take the sub-section after it for its value.
            nested = (
                text.startswith("###", section.end) and found[found.index(section) + 1].key not in HEADINGS
            )
            text = replace(text, section.body, section.end, body or _EMPTY * nested)
        elif body:
            text = _insert(text, found, field, body, lang)
    return text


def replace(text: str, start: int, end: int, body: str) -> str:
    """A new body for a section, keeping its comments, its spacing and the rule after it."""
    old = text[start:end]
    kept = blocks.content(old)
    body = "\n".join(part for part in (*_split_comments(old)[1], body) if part)
    at = old.index(kept) if kept else 0
    lead = "" if not body else old[:at] if kept else "\n\n"
    return text[:start] + lead + body + (old[at + len(kept) :] or "\n") + text[end:]


def _insert(text: str, found: list[Section], field: str, body: str, lang: str) -> str:
    """A new section goes after the last one that comes before it in our order."""
    order = list(HEADINGS)
    ours = [section for section in found if section.key in order]
    earlier = [section for section in ours if order.index(section.key) < order.index(field)]
    at = earlier[-1].end if earlier else ours[0].start if ours else len(text)
    for section in found:  # And after its sub-sections and footer, which would otherwise pass to the new one.
        if (
            section.start == at
            and section.key not in order
            and (text.startswith("###", at) or section.body == at)
        ):
            at = section.end
    level = max(2, blocks.headings(text[ours[0].start : ours[0].body])[0].level) if ours else 2
    block = f"{blocks.heading(level, HEADINGS[field][lang == 'pt'])}\n\n{body}"
    return blocks.insert(text, at, block)


def remove(text: str, field: str) -> str:
    section = next((section for section in sections(text) if section.key == field), None)
    return text[: section.start] + text[section.end :] if section else text


def stamp(text: str, now: dt.datetime, lang: str) -> str:
    """Set when the last session closed. The time and zone let a merge tell which close came later."""
    moment = now.isoformat(" ", "seconds")
    moment = f"{moment[:19]} {moment[19:]}".strip()
    end = preamble_end(text)
    if line := _LAST_SESSION.search(text, 0, end):
        old = Dates().find(line[1])
        start, stop = (old.start, old.end) if old else (0, 0)
        rest = text[line.start(1) + stop :]
        gap = "" if text[line.start(1) + start - 1].isspace() else " "
        return text[: line.start(1) + start] + gap + moment + ("" if old or not line[1] else " ") + rest
    label = "Última sessão" if language(text, lang) == "pt" else "Last session"
    return blocks.insert(text, end, f"**{label}:** {moment}")


def without_stamp(text: str) -> str:
    return _LAST_SESSION.sub("", text, count=1)


def with_stamp_of(source: str, text: str) -> str:
    line = _LAST_SESSION.search(source)
    return _LAST_SESSION.sub(lambda _: line[0], text, count=1) if line else text
