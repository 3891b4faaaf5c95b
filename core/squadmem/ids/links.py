"""Links in a memory's text, to a file or as a `[[wiki link]]`."""

import contextlib
import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from squadmem.errors import SquadmemError
from squadmem.ids import Ids
from squadmem.ids.entries import is_correction
from squadmem.markdown import blocks
from squadmem.model import LEDGER_KINDS, Memory, Reference
from squadmem.text import slug
from squadmem.workspace.layout import classify, home_of, kind_of
from squadmem.workspace.reader import whole_file

_LINK = r"""(?x)
      `[^`\n]{0,500}`                                      # Code is stepped over.
    | \[\[ ([^\[\]\n|\#]{1,200}) [^\[\]\n]{0,200} \]\]     # [[name]], [[name|label]] or [[name#part]]
    | \]\( <? ([^()<>:\n]{1,500}?\.md (?:\#[^()<>\s]*)?) >? (?:\ "[^"\n]*")? \)  # [label](../a/b.md#part)
"""


class Link(NamedTuple):
    target: str
    wiki: bool


class Named(NamedTuple):
    """A memory, by all that a wiki link may call it."""

    id: str
    title: str


def links_in(text: str) -> Iterator[Link]:
    """The wiki links, and the links to Markdown files, outside code."""
    for _, piece, fenced in blocks.pieces(text):
        if not fenced:
            found = re.findall(_LINK, piece, re.IGNORECASE)
            yield from (
                Link(wiki.strip() or file, bool(wiki)) for wiki, file in found if wiki.strip() or file
            )


class WikiNames:
    """A wiki link names a file, else a memory by its title, else a Squad."""

    def __init__(self, ids: Ids, memories: Sequence[Named]) -> None:
        """Of memories with one name, the first is meant."""
        self._ids = ids
        self._titles, self._files = dict[str, str](), dict[str, str]()
        for memory in reversed(memories):
            self._titles[slug(memory.title)] = memory.id
            if memory.id.lower().endswith(".md"):
                self._files[slug(home_of(memory.id).rpartition("/")[2][:-3])] = memory.id

    def find(self, target: str) -> str | None:
        name = slug(target.removesuffix(".md").rpartition("/")[2])
        found = self._files.get(name) or self._titles.get(slug(target)) or self._titles.get(name)
        return found or self._squad(target) or self._corrected(slug(target))

    def _squad(self, name: str) -> str | None:
        squad = self._ids.former_squad(name)
        files = squad and (squad.paths("state") or squad.paths("foundation") or squad.files)
        return files[0] if files else None

    def _corrected(self, name: str) -> str | None:
        from rapidfuzz import fuzz, process

        alike = process.extract(name, list(self._titles), scorer=fuzz.ratio, score_cutoff=70, limit=5)
        found = [title for title, _, _ in alike if is_correction(name, title)]
        return self._titles[found[0]] if len(found) == 1 else None


def linked_file(ids: Ids, source: str, target: str) -> Memory | None:
    """What a link to a file leads to, though either end may have moved since."""
    written, _, part = target.partition("#")
    written, part = unquote(written), slug(unquote(part), 100)
    if ":" in written:
        return None
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(home_of(source)), written))
    if part and kind_of(beside) in LEDGER_KINDS and (entry := ids.entry(Reference(f"{beside}#{part}"))):
        return entry
    path = _file(ids, source, written, beside)
    if not path:
        return None
    if kind_of(path) in LEDGER_KINDS and part and (entry := ids.entry(Reference(f"{path}#{part}"))):
        return entry
    reading = ids.reader.read(path)
    if reading.memories and kind_of(path) not in LEDGER_KINDS:
        return reading.memories[0]
    return whole_file(path, ids.reader.workspace.read(path).text)


def _file(ids: Ids, source: str, written: str, beside: str) -> str | None:
    workspace = ids.reader.workspace
    as_written = posixpath.normpath(posixpath.join(posixpath.dirname(source), written))
    for path in (as_written, beside, written.lstrip("/")):
        if workspace.is_file(path):
            return path
    # If the source moved, only the end of a relative path still holds.
    tail = re.sub(r"^(?:\.\.?/)+", "", written)
    for name in dict.fromkeys((beside, tail) if classify(beside) else (tail,)):
        with contextlib.suppress(SquadmemError):
            if found := ids.file(name):
                return found
    return None
