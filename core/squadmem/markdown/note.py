"""Notes, and every other memory that is one whole file."""

import datetime as dt
import re
from collections.abc import Mapping
from typing import NamedTuple

from squadmem.markdown import blocks, header, labels, standing
from squadmem.markdown.dates import DATE_REMEDY, Dates, Found
from squadmem.model import STAGES, Problem
from squadmem.text import checksum, clip, printable, slug

DECAY_KEYS = ("decay_stage", "decay_original", "decay_check", "decay_created")

_RENEWING_KEYS = r"restored|(?:last|date)?[ _-]?(?:updated|modified)(?:[ _-]?(?:at|on))?|lastmod|atualizado"
_NOTICES = {
    "en": "> Shortened by squadmem. The full text is in `{}`.",
    "pt": "> Encurtado pelo squadmem. O texto completo está em `{}`.",
}
_NOTICE = r"(?m)\n*^> (?:Shortened by|Encurtado pelo) squadmem\. [^`\n]{0,40}`.+`\.[^\S\n]*$"


class Gist(NamedTuple):
    """What a memory's author says of it outside its text."""

    title: str = ""  # Empty where there is only a file's name.
    abstract: str = ""
    status: str = ""


class Ageing(NamedTuple):
    """What a note's header says about its decay."""

    access_count: int = 0
    pinned: bool = False
    stage: str = "full"
    original: str = ""  # The archived full text of a shortened note.
    renewed: dt.date | None = None  # When it was last restored or updated.
    edited: bool = False  # Someone changed the shortened text.
    says_so: bool = False  # Its text says that it is shortened.


class Note(NamedTuple):
    title: str
    date: dt.date | None
    body: str
    header: Mapping[str, str]
    ageing: Ageing
    problems: list[Problem]
    gist: Gist

    @property
    def retired(self) -> str:
        """Superseded, deprecated or rejected, if it says so."""
        return standing.retired(self.gist.title, self.body, self.gist.status)


def notice(original: str, language: str) -> str:
    """The last line of a shortened note, for whoever reads the file itself. It is no part of the body."""
    return _NOTICES[language].format(original)


def parse(text: str, path: str, order: str | None = None) -> Note:
    head = header.read(text)
    body, says_so = text[head.end :], 0
    if "decay_original" in head.values:
        body, says_so = re.subn(_NOTICE, "", body)
    body = body.strip("\n").rstrip()
    name = path.rpartition("/")[2][: -len(".md")]
    dates = Dates(text, order)
    written = _written_date(head.values, dates)
    found = _date(written, name, body, dates)

    problems = []
    if head.doubt:
        problems.append(
            Problem(path, 1, head.doubt, "Write it as `key: value` lines between two `---` lines.")
        )
    if written and not found:
        problems.append(Problem(path, 1, f"{clip(written, 40)} is not a date", DATE_REMEDY))
    if found and found.doubt:
        at = text.find(written) if written else text.find(body[found.start : found.end], head.end)
        line = blocks.line_of(text, max(0, at))
        problems.append(Problem(path, line, found.doubt, DATE_REMEDY))

    gist = _gist(head.values, body)
    date = found.date if found else None
    ageing = _ageing(head.values, body, dates)._replace(says_so=bool(says_so))
    title = _incident_title(gist.title or name, body) if path.startswith("incidents/") else gist.title or name
    return Note(clip(title, 300), date, body, head.values, ageing, problems, gist)


def _is_a_slug(title: str) -> bool:
    return bool(re.fullmatch(r"[^\W_]+(?:[-_]+[^\W_]+)+", title)) and title == title.lower()


def _incident_title(title: str, body: str) -> str:
    """In place of a slug: a Title line, a first heading that is no section's name, or the slug's words."""
    if " " in title or not re.search("[-_]", title):
        return title
    if line := re.search(r"(?mi)^\W{0,4}(?:title|t[ií]tulo|incidente?)\**:\**[ \t]+(\S.*)", body):
        return line[1]
    first = next(iter(blocks.headings(body)), None)
    if first and " " in first.title and not re.fullmatch(labels.PART, labels.name_of(first.title)):
        return first.title
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d{4}-?\d\d-?\d\d[-_]+", "", title))
    return words[:1].upper() + words[1:]


def _heading(body: str) -> str:
    """The one that starts the text, after any comments or badges."""
    start = re.sub(r"\A(?:\s*(?:<!--.*?-->|\[?!\[[^\n]*\)))*", "", printable(body[:4000]), flags=re.DOTALL)
    found = re.match(r"\s*(?:#[ \xa0]+(\S.*)|(\S.*)\n={3,}[ \t]*$)", start, re.MULTILINE)
    return found[1] or found[2] if found else ""


def _gist(values: Mapping[str, str], body: str) -> Gist:
    given = values.get("title") or values.get("name") or ""
    title = clip(((not given or _is_a_slug(given)) and _heading(body)) or given, 300)
    abstract = values.get("summary") or values.get("resumo") or values.get("description") or ""
    if abstract.endswith(("…", "...")) or slug(abstract) == slug(title):  # A tool cut it, or copied it.
        abstract = ""
    status = values.get("status", "")
    if successor := values.get("superseded_by") or values.get("superseded-by"):
        status = f"superseded by {successor}"
    return Gist(title, abstract, clip(status, 300))


def _written_date(values: Mapping[str, str], dates: Dates) -> str:
    """Under other names it must read as a date, since `data` may be anything."""
    others = (values.get(key, "") for key in ("created_at", "data", "criado", "criado_em"))
    return (
        values.get("created")
        or values.get("date")
        or values.get("decay_created")
        or next(filter(dates.find, others), "")
    )


def _date(written: str, name: str, body: str, dates: Dates) -> Found | None:
    """The date written in the header, or else one that starts the file's name, or else the body's."""
    if written:
        return dates.find(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", written))
    named = dates.find(re.sub(r"^((?:19|20)\d\d)([01]\d)([0-3]\d)(?=[-_])", r"\1-\2-\3", name))
    if named and named.start == 0:
        return named
    return dates.in_field(body) or standing.accepted_on(body, dates)


def _ageing(values: Mapping[str, str], body: str, dates: Dates) -> Ageing:
    count = re.match(r"\d{1,9}", values.get("access_count", ""))
    stage = slug(values.get("decay_stage", "")).replace("-", "")
    renewals = (dates.find(value) for key, value in values.items() if re.fullmatch(_RENEWING_KEYS, key))
    return Ageing(
        access_count=int(count[0]) if count else 0,
        pinned=slug(values.get("pinned", "")) in ("true", "yes", "on", "1", "sim"),
        stage=stage if stage in STAGES[:3] else "full",
        original=values.get("decay_original", ""),
        renewed=max((found.date for found in renewals if found and found.date), default=None),
        edited="decay_original" in values and values.get("decay_check") != checksum(body),
    )
