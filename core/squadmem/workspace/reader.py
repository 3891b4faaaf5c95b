"""Files as memories. One bad file is a problem to report, and never stops the rest."""

import datetime as dt
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from squadmem.errors import UnreadableError
from squadmem.markdown import blocks, header, ledger, note, standing, state, supersedes
from squadmem.markdown.dates import DATE_REMEDY
from squadmem.markdown.document import decode
from squadmem.markdown.note import Note
from squadmem.model import LEDGER_KINDS, Memory, Problem, State, retired_word
from squadmem.text import clip, one_line
from squadmem.workspace import tree
from squadmem.workspace.layout import Role, classify, is_archived, time_of
from squadmem.workspace.root import Workspace
from squadmem.workspace.settings import Settings
from squadmem.workspace.tree import Squad

# A journal tells what happened, and in a gotcha "Status: rejected" is what some system said.
_RETIREMENTS = {
    "decision": ("superseded", "deprecated", "rejected"),
    "gotcha": ("superseded", "deprecated"),
    "journal": (),
}
_ONE_HEADING_EACH = "Start each entry with a `## ` heading."
_OUR_HEADINGS = "It stays in the brief. Call the sections Status, In progress, Next steps and Open problems."


class Reading(NamedTuple):
    """All that one file holds."""

    text: str
    memories: list[Memory]  # A ledger's entries run from its newest end.
    problems: list[Problem]
    preamble: Memory | None = None  # All of a ledger's text that is in no entry.
    note: Note | None = None


def whole_file(path: str, text: str) -> Memory:
    """Any file as one memory, called by its name."""
    kind, squad = classify(path) or Role("note")
    return Memory(path, kind, squad, path, 1, None, path.rpartition("/")[2], text.strip())


def parse(path: str, role: Role, text: str, order: str | None) -> Reading:
    problems = _structural_problems(path, text)
    whole = Memory(path, role.kind, role.squad, path, 1, None, path.rpartition("/")[2], "")
    if role.kind in LEDGER_KINDS:
        return _ledger(whole, ledger.parse(text, order), problems)
    if role.kind in ("state", "l1"):
        date, body = state.parse(text, order).last_session, text[header.body_start(text) :].strip()
        for offset, cause in state.unclear(text) if role.kind == "state" else ():
            problems.append(Problem(path, blocks.line_of(text, offset), cause, _OUR_HEADINGS))
        return Reading(text, [whole._replace(date=date, title=f"STATE of {role.squad}", body=body)], problems)
    read = note.parse(text, path, order)
    said = one_line(read.header.get("retired", ""))
    retirement = said if re.match(r"\d{4}-\d\d-\d\d\b|true$", said, re.IGNORECASE) else ""
    retired = retired_word(retirement) or (read.retired if role.kind == "note" else "")
    by = clip(read.header.get("by", ""), 80)
    memory = whole._replace(
        date=read.date, title=read.title, body=read.body, retired=retired, by=by, retirement=retirement
    )
    return Reading(text, [memory], problems + read.problems, note=read)


# A process that stays up reads the same few ledgers again and again: a Time's, for its L1.
_parse_again = lru_cache(maxsize=32)(parse)
_LONGEST_KEPT = 150_000


def _structural_problems(path: str, text: str) -> list[Problem]:
    found = []
    if unclosed := blocks.fences(text)[1]:
        line = blocks.line_of(text, unclosed[0])
        found.append(Problem(path, line, "a code fence is never closed", "Close it with a line of ```."))
    if unclosed := blocks.comments(text)[1]:
        found.append(
            Problem(path, blocks.line_of(text, unclosed[0]), "a comment is never closed", "End it with -->.")
        )
    if (offset := blocks.conflict_at(text)) is not None:
        remedy = "Keep the text you want, and delete the marker lines."
        found.append(Problem(path, blocks.line_of(text, offset), "git conflict markers", remedy))
    return found


def _ledger(whole: Memory, parsed: ledger.Ledger, problems: list[Problem]) -> Reading:
    path, text = whole.path, parsed.text
    problems += [
        Problem(path, entry.line, entry.doubt, DATE_REMEDY) for entry in parsed.entries if entry.doubt
    ]
    for offset, cause in ledger.unclear(parsed):
        kept = "It is searched and put in the brief as one text. " if cause == ledger.STRAY else ""
        problems.append(Problem(path, blocks.line_of(text, offset), cause, kept + _ONE_HEADING_EACH))
    older = supersedes.superseded_by_each(parsed.entries, path) if standing.may_supersede(text) else {}
    entries = [
        Memory(
            f"{path}#{entry.slug}",
            whole.kind,
            whole.squad,
            path,
            entry.line,
            entry.date,
            entry.title,
            entry.body,
            tuple(older.get(entry.slug, ())),
            retired_word(entry.marks.retirement)
            or (entry.retired if entry.retired in _RETIREMENTS[whole.kind] else ""),
            entry.marks.by,
            entry.marks.pinned,
            entry.marks.retirement,
            entry.marks.was,
        )
        for entry in (parsed.entries if parsed.newest_first else reversed(parsed.entries))
    ]
    rest = "\n\n".join(part.strip() for _, part in parsed.outside_entries()).strip()
    only_a_title = rest.startswith("#") and "\n" not in rest
    return Reading(text, entries, problems, whole._replace(body=rest) if rest and not only_a_title else None)


class Reader:
    """Reads a workspace, each file once, as it will be when the planned edits are in."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.planned: dict[str, bytes | None] = {}
        self._read: dict[str, Reading] = {}
        self._states: dict[str, State] = {}  # By their text.
        self._squads: dict[str | None, list[Squad]] = {}

    @cached_property
    def settings(self) -> Settings:
        return self.workspace.settings

    def plan(self, path: str, data: bytes | None) -> None:
        self.planned[path] = data
        self._read.pop(path, None)

    def without(self, paths: Iterable[str]) -> "Reader":
        """The same workspace, as if these files were not there."""
        other = Reader(self.workspace)
        other.planned = self.planned | dict.fromkeys(paths)
        return other

    def _bytes(self, path: str) -> bytes | None:
        return self.planned[path] if path in self.planned else self.workspace.read_bytes(path)

    def glimpse(self, path: str) -> str:
        """A file's text, neither parsed nor kept. Empty if it is missing or unreadable."""
        if path in self._read:
            return self._read[path].text
        try:
            return decode(self._bytes(path), path).text
        except UnreadableError:
            return ""

    def read(self, path: str) -> Reading:
        """What a file holds, without keeping it. A missing or unreadable file holds nothing."""
        if path in self._read:
            return self._read[path]
        role = classify(path, self.settings.extra_folders)
        try:
            if role and (data := self._bytes(path)) is not None:
                worth_keeping = role.kind == "decision" and len(data) < _LONGEST_KEPT
                parser = _parse_again if worth_keeping else parse
                return parser(path, role, decode(data, path).text, self.settings.date_order)
        except UnreadableError as error:
            return Reading("", [], [Problem(path, 1, error.cause, error.remedy)])
        return Reading("", [], [])

    def file(self, path: str) -> Reading:
        self._read[path] = self.read(path)
        return self._read[path]

    def release(self) -> None:
        """Let go of what has been read, in a job that goes through the whole workspace."""
        self._read.clear()
        self._states.clear()

    def text(self, path: str) -> str:
        return self.file(path).text

    def memories(self, paths: Iterable[str]) -> list[Memory]:
        return [memory for path in paths for memory in self.file(path).memories]

    def problems(self, paths: Iterable[str] | None = None) -> list[Problem]:
        """The problems of these files, or of every file kept so far."""
        paths = list(self._read if paths is None else paths)
        return [problem for path in paths for problem in self.file(path).problems]

    def squads(self, time: str | None = None) -> list[Squad]:
        """Every Time and Squad on disk, or one Time's members as planned. Parents come first."""
        if time not in self._squads:
            everyone = self._squads.get(None, ())
            known = [squad for squad in everyone if squad.time == time]
            self._squads[time] = known or tree.squads(self.workspace, time)
        planned = {path: data for path, data in self.planned.items() if time and time_of(path) == time}
        return tree.as_planned(self._squads[time], planned) if planned else self._squads[time]

    def lineage(self, squad: Squad) -> list[Squad]:
        """From its Time down to itself."""
        return [one for one in self.squads(squad.time) if one.holds(squad.name)]

    def entries(self, squads: Iterable[Squad], *kinds: str) -> list[Memory]:
        """Ledger entries, newest first and the undated last."""
        paths = [
            path
            for squad in squads
            for kind in kinds
            for path in dict.fromkeys([*squad.paths(kind), squad.path(kind)])
        ]
        return newest_first(self.memories(paths))

    def state(self, squad: Squad) -> State:
        """L2. Where it gives no date for the last session, the journal does."""
        text = self.text(squad.path("state"))
        found = self._states[text] = self._states.get(text) or state.parse(text, self.settings.date_order)
        if found.last_session is None:
            return found._replace(last_session=next((e.date for e in self.entries([squad], "journal")), None))
        return found

    def original_path(self, path: str) -> str:
        """Where a shortened note says that its full text is. Empty for any other file."""
        read = self.file(path).note
        return read.ageing.original if read else ""

    def original(self, memory: Memory) -> Memory | None:
        """The full text of a shortened note."""
        path = self.original_path(memory.path)
        return next(iter(self.memories([path])), None) if is_archived(path) else None


def newest_first(memories: Iterable[Memory]) -> list[Memory]:
    return sorted(memories, key=lambda memory: memory.date or dt.date.min, reverse=True)
