"""Which entries a ledger's entries say that they supersede, or are superseded by."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from squadmem.markdown import blocks, labels, standing
from squadmem.markdown.ledger import Entry
from squadmem.markdown.standing import may_supersede
from squadmem.model import Reference
from squadmem.text import checksum, slug

_WORD = r"(?:Super[sc]edes?|Substitui)"
_IN_BOLD = rf"(?mi)^(?:[-*] )?\*\*{_WORD}(?::\*\*|\*\*:)(.+)"
# Typed more freely: not in bold, in mid-line, or over a list. Only ids and numbers are taken from it.
_LOOSELY = rf"(?i)\b{_WORD}[*_]*:(.*(?:\n\n?[ \t]*[-*+] [`<\[]*times/.*)*)"
_BY_NUMBER = rf"(?i)\b{_WORD}[*_:]* +((?:\[|\d+\. |(?:a |o )?[a-z]{{1,8}}[ #-]{{0,2}}\d|[^`]+\(`).*)"
_WHOLE_ID = r"\btimes/[^#\n]{1,500}?\.(?i:md)#[\w-]+"
_SOURCE = r"\*\*Source:\*\* `(.+)`"
_NOTHING = ("", "none", "nothing", "n-a", "nenhum", "nenhuma", "nada")


def superseding(body: str, old_id: str) -> str:
    """An entry's body, saying that it supersedes another."""
    return f"{body}\n\n**Supersedes:** {old_id}".strip()


def source_of(body: str) -> str:
    """The file that an entry was imported from."""
    found = re.match(_SOURCE, body)
    return found[1] if found else ""


def _origin(entry: Entry) -> str | None:
    """The folder that it was imported from, or the one above if that holds only superseded records."""
    folder = posixpath.dirname(source := source_of(entry.body))
    if standing.of_group(slug(posixpath.basename(folder))):
        folder = posixpath.dirname(folder)
    return folder if source else None


class _Names:
    """The entries of one ledger, by what people call them: "ADR-2", a link, a file or a title."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._by_name = defaultdict[object, list[Entry]](list)
        for entry in entries:
            file = posixpath.basename(source_of(entry.body))
            number = labels.number_of(entry.title) or labels.number_of(
                re.sub(r"^(\d{1,4})[-_]", r"\1. ", file)
            )
            names = {
                entry.slug,
                slug(entry.title),
                slug(labels.without_number(entry.title)),
                slug(file.removesuffix(".md")),
                number,
                number and number[1],
            }
            for name in filter(None, names):
                self._by_name[name].append(entry)

    def among(self, said: str, asker: Entry) -> list[Entry]:
        """Those that a list such as "ADR-1 and ADR-3, because…" starts with."""
        found = []
        for part in re.split(r"(?:,| and| e| &) (?![^\[]*\])", said[:500]):
            if not (entry := self._one(re.sub(r"(?i)^(?:the|and|a|o) ", "", part.strip(" *_`")), asker)):
                break
            found.append(entry)
        return found

    def _one(self, said: str, asker: Entry) -> Entry | None:
        target = re.match(r"[^\[(]{0,12}(?:\[[^\]]*\]| ?)\(`?([^)`]+)|[^`]{0,200}\(`([^`]+\.md)", said)
        file, _, anchor = (target[1] or target[2] if target else said).partition("#")
        number = labels.number_of(said) or labels.number_of(re.sub(r"^\W*(\d+)\b(?!-)", r"\1.", said))
        stem = slug(posixpath.basename(file).removesuffix(".md"))
        for name in (stem, slug(anchor), slug(said), number, number and number[1]):
            others = [entry for entry in self._by_name.get(name, ())[:50] if entry is not asker]
            near = [entry for entry in others if _origin(entry) == _origin(asker)]
            meant = near if source_of(asker.body) else near or others  # An import means one of its own.
            if len(meant) == 1:
                return meant[0]
        return None


def superseded_by_each(entries: Sequence[Entry], path: str) -> dict[str, list[Reference]]:
    """By the slug of the newer entry, whichever of the two says so."""
    found = defaultdict[str, list[Reference]](list)
    telling = [entry for entry in entries if may_supersede(entry.body) or may_supersede(entry.title)]
    names = cache(lambda: _Names(entries))
    for entry in telling:
        found[entry.slug] += _older(entry, path, names)
        if entry.retired and (said := standing.successor_named(entry.title, entry.body)):
            for newer in names().among(said, entry)[:1]:
                found[newer.slug].append(Reference(f"{path}#{entry.slug}"))
    return {name: list(dict.fromkeys(references)) for name, references in found.items()}


def _older(entry: Entry, path: str, names: Callable[[], _Names]) -> Iterator[Reference]:
    """A bare slug or title means an entry of the same file."""
    prose = blocks.only_prose(entry.body)
    said = [name for line in re.findall(_LOOSELY, prose) for name in re.findall(_WHOLE_ID, line)]
    for line in re.finditer(rf"(?mi)^.*{_WORD}\b.*", f"{entry.title}\n{prose}"):
        if re.search(_WHOLE_ID, line[0]) or standing.is_in_part(line[0]):
            continue
        bold, loose = re.match(_IN_BOLD, line[0]), re.search(_BY_NUMBER, line[0])
        if (claim := bold or loose) and (older := names().among(claim[1], entry)):
            said += (f"{path}#{old.slug}" for old in older)
        elif bold:
            said += (name.strip(" `<>[].\t") for name in re.split(r"(?<=[\w`]), (?=`?#)", bold[1]))
    for name in said:
        if slug(name) not in _NOTHING and not name.lower().endswith(".md"):
            whole = name if name.find("#") > 0 else f"{path}#{slug(name, 100)}"
            yield Reference(whole, entry.marks.fingerprints.get(checksum(name), ""))
