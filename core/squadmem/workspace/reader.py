"""Files as memories. One bad file is a problem to report, and never stops the rest."""

import datetime as dt
from collections.abc import Iterable
from typing import NamedTuple

from squadmem.errors import SquadmemError, UnreadableError
from squadmem.markdown import blocks, header, ledger, note, state
from squadmem.markdown.dates import DATE_REMEDY
from squadmem.markdown.document import decode
from squadmem.markdown.note import Note
from squadmem.model import LEDGER_KINDS, Memory, Problem, State
from squadmem.text import clip, slug
from squadmem.workspace.layout import Role, classify, has_tail, split_id
from squadmem.workspace.root import Workspace
from squadmem.workspace.scan import memory_paths
from squadmem.workspace.tree import Squad, unknown
from squadmem.workspace.walk import Walk

STRAY = "this text is in no entry"


class Reading(NamedTuple):
    """All that one file holds."""

    memories: list[Memory]  # A ledger's entries run from its newest end.
    problems: list[Problem]
    preamble: Memory | None = None
    note: Note | None = None


def parse(path: str, role: Role, text: str, order: str | None) -> Reading:
    problems = [
        Problem(
            path, blocks.line_of(text, offset), "a code fence is never closed", "Close it with a line of ```."
        )
        for offset in blocks.fences(text)[1][:1]
    ]
    if (offset := blocks.conflict_at(text)) is not None:
        remedy = "Keep the text you want, and delete the marker lines."
        problems.append(Problem(path, blocks.line_of(text, offset), "git conflict markers", remedy))
    whole = Memory(path, role.kind, role.squad, path, 1, None, path.rpartition("/")[2], text.strip())

    if role.kind in LEDGER_KINDS:
        parsed = ledger.parse(text, order)
        problems += [Problem(path, e.line, e.doubt, DATE_REMEDY) for e in parsed.entries if e.doubt]
        if (offset := ledger.stray_text_at(parsed)) is not None:
            remedy = "It is searched and put in the brief as one text. Start each entry with a `## ` heading."
            problems.append(Problem(path, blocks.line_of(text, offset), STRAY, remedy))
        entries = [
            Memory(
                f"{path}#{e.slug}",
                role.kind,
                role.squad,
                path,
                e.line,
                e.date,
                e.title,
                e.body,
                ledger.supersedes(e.body, path),
            )
            for e in (parsed.entries if parsed.newest_first else reversed(parsed.entries))
        ]
        # A lone title line is not worth finding.
        lead = parsed.preamble.strip()
        worth = lead and ("\n" in lead or not lead.startswith("#"))
        return Reading(entries, problems, whole._replace(body=lead) if worth else None)
    if role.kind in ("state", "l1"):
        date, body = state.parse(text, order).last_session, text[header.body_start(text) :].strip()
        return Reading([whole._replace(date=date, title=f"STATE of {role.squad}", body=body)], problems)
    read = note.parse(text, path, order)
    memory = whole._replace(date=read.date, title=read.title, body=read.body)
    return Reading([memory], problems + read.problems, note=read)


class Reader:
    """Reads a workspace, or the workspace as it would be with the `planned` bytes in place."""

    def __init__(self, workspace: Workspace, planned: dict[str, bytes | None] | None = None) -> None:
        self.workspace, self.settings = workspace, workspace.settings
        self._planned = planned or {}
        self._read: dict[str, tuple[str, Reading]] = {}

    def read(self, path: str) -> tuple[str, Reading]:
        """A file's text and what it holds. A missing or unreadable file holds nothing."""
        role = classify(path, self.settings.extra_folders)
        try:
            if role:
                data = self._planned[path] if path in self._planned else self.workspace.read_bytes(path)
                if data is not None:
                    text = decode(data, path).text
                    return text, parse(path, role, text, self.settings.date_order)
        except UnreadableError as error:
            return "", Reading([], [Problem(path, 1, error.cause, error.remedy)])
        return "", Reading([], [])

    def file(self, path: str) -> tuple[str, Reading]:
        """Like `read`, but each file is read once."""
        if path not in self._read:
            self._read[path] = self.read(path)
        return self._read[path]

    def text(self, path: str) -> str:
        return self.file(path)[0]

    def memories(self, paths: Iterable[str]) -> list[Memory]:
        return [memory for path in paths for memory in self.file(path)[1].memories]

    def problems(self, paths: Iterable[str] | None = None) -> list[Problem]:
        """The problems of these files, or of every file read so far."""
        return [
            problem
            for path in list(self._read if paths is None else paths)
            for problem in self.file(path)[1].problems
        ]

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
        found = state.parse(self.text(squad.path("state")), self.settings.date_order)
        if found.last_session is None:
            return found._replace(last_session=next((e.date for e in self.entries([squad], "journal")), None))
        return found

    def original(self, memory: Memory) -> Memory | None:
        """The full text of a shortened note."""
        note = self.file(memory.path)[1].note
        path = note.ageing.original if note else ""
        return next(iter(self.memories([path])), None) if path.startswith("archive/") else None

    def _by_tail(self, name: str) -> str:
        found = [path for path in memory_paths(Walk(self.workspace)) if has_tail(path, name)]
        found = [path for path in found if not path.startswith("archive/")] or found
        if len(found) > 1:
            raise SquadmemError(f"{name!r} is ambiguous. Name one of: {', '.join(found[:8])}.")
        return found[0] if found else name

    def memory(self, memory_id: str) -> Memory:
        """One memory by its id: a path or a unique end of one, or a ledger's path, `#` and a slug."""
        memory_id = memory_id.strip().replace("\\", "/").removeprefix("./")
        path, name = split_id(memory_id)
        if not path or not (self.workspace.exists(path) or path in self._planned):
            path, name = self._by_tail(path or memory_id), name if path else ""
        text, reading = self.file(path)
        if not name and text and (role := classify(path)) and role.kind in LEDGER_KINDS:
            return Memory(path, role.kind, role.squad, path, 1, None, path.rpartition("/")[2], text.strip())
        for memory in reading.memories:
            if not name or memory.id in (memory_id, f"{path}#{slug(name, 100)}"):
                return memory
        if not text and reading.problems:
            raise SquadmemError(str(reading.problems[0]))
        raise unknown(
            "memory", clip(memory_id, 200), [m.id for m in reading.memories], "`squadmem lookup` prints ids."
        )


def newest_first(memories: Iterable[Memory]) -> list[Memory]:
    return sorted(memories, key=lambda memory: memory.date or dt.date.min, reverse=True)


def successors(decisions: Iterable[Memory]) -> dict[str, Memory]:
    """For each superseded id, the decision that replaced it."""
    return {old: new for new in decisions for old in new.supersedes if old != new.id}
