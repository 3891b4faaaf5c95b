"""The records that every layer and every face shares.

They are named tuples because importing dataclasses costs a tenth of a whole `lookup` process.
"""

import datetime as dt
import os
import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

from squadmem.text import checksum, clip, dated, one_line, printable

LEDGER_KINDS = ("decision", "journal", "gotcha")
KINDS = ("state", *LEDGER_KINDS, "foundation", "note", "stamper", "incident", "session", "plan")
STAGES = ("full", "summary", "oneliner", "archived")
INDEX_LINES, INDEX_BYTES = 200, 25_000  # As much of Stamper's MEMORY.md as Claude Code loads.
STAMPER_TYPES = ("session", "feedback", "user", "project")
WITH_ITS_SQUAD = "Its Squad was retired."  # The reason that its entries are given.
MAX_FILE = 50 * 1024 * 1024  # Bytes, in a file or an input.
OnProgress = Callable[[int, int], None]  # Told how many files are done, and how many there are.
Marks = tuple[tuple[int, int], ...]  # Spans of a text that match a query.


class Who(NamedTuple):
    """Who is acting: a person, or an agent's session."""

    actor: str  # As the history names them.
    session: str = ""  # The agent's session, where that is known.
    connection: str = ""  # Tells one MCP client from another, where it is not.
    client: str = ""  # The agent's program, by name.

    @property
    def is_an_agent(self) -> bool:
        return bool(self.session or self.client or self.connection)


def agent_session() -> str:
    """The session of the agent that started this process, if it says."""
    return os.environ.get("CLAUDE_CODE_SESSION_ID") or os.environ.get("CODEX_SESSION_ID") or ""


class Reference(NamedTuple):
    """An id as it was when someone wrote it down. `squadmem.ids` follows it to where it leads now."""

    id: str
    fingerprint: str = ""  # Of the entry's text, by which it is known under another heading.


class Memory(NamedTuple):
    """One thing that can be listed, found and shown: a ledger entry or a whole file."""

    id: str
    kind: str
    squad: str | None
    path: str
    line: int
    date: dt.date | None
    title: str
    body: str
    supersedes: tuple[Reference, ...] = ()
    retired: str = ""  # Retired, superseded, deprecated or rejected, where its own text says so.
    by: str = ""  # A person, or an agent's client.
    pinned: bool = False  # Of an entry.
    retirement: str = ""  # When, by whom and why, where that was done on purpose.
    was: tuple[str, ...] = ()  # Checksums of the slugs that an entry had.

    @property
    def is_entry(self) -> bool:
        return self.id != self.path

    @property
    def reference(self) -> Reference:
        return Reference(self.id, checksum(self.body) if self.is_entry and self.body else "")

    @property
    def checksum(self) -> int:
        """Names its text, wherever it is filed."""
        text = f"{self.title}\n{self.body}".encode(errors="replace")
        return zlib.crc32(text) << 31 ^ zlib.adler32(text)

    @property
    def key(self) -> str:
        """Tells whether a session has it. Unlike an id, it is known before an entry is written."""
        return checksum(printable(f"{self.path} {self.title}"))

    def headline(self) -> str:
        """Its date and title, as lists of decisions give them."""
        return dated(self.date, clip(self.title, 200))

    def fields(self) -> dict[str, object]:
        """What every JSON report says about a memory."""
        return {
            "id": self.id,
            "kind": self.kind,
            "squad": self.squad,
            "path": self.path,
            "line": self.line,
            "date": self.date.isoformat() if self.date else None,
            "title": self.title,
            "retired": bool(self.retired),
            "retirement": self.retirement or None,
            "by": self.by or None,
        }

    def markdown(self, level: int = 2) -> str:
        """The memory under a heading of its own."""
        end = f"\n\n**Retired:** {self.retirement}" if self.retirement else ""
        if self.kind not in LEDGER_KINDS and self.body.startswith("# "):
            return self.body + end
        # An entry without a title borrows the start of its body, which need not be said twice.
        first = self.body.partition("\n")[0].strip()
        clipped = self.title.endswith("…") and self.title[:-1] in first[: len(self.title) + 4]
        borrowed = self.date is not None and (
            first.lstrip("-*+ ") == self.title or first == self.title or clipped
        )
        heading = dated(self.date, "" if borrowed else self.title)
        return f"{'#' * level} {heading}\n\n{self.body}".rstrip() + end


class Retirement(NamedTuple):
    """Stored on one line, as in: 2026-05-26, by Codex. Superseded by `id`. It no longer holds."""

    day: str
    by: str
    why: str = ""
    successor: str = ""

    def __str__(self) -> str:
        successor = f"Superseded by `{self.successor}`." if self.successor else ""
        return one_line(f"{self.day}, by {self.by}. {successor} {self.why}")

    @classmethod
    def read(cls, line: str) -> "Retirement":
        found = re.fullmatch(
            r"(\S{0,10})(?:, by (.{1,100}?)\.(?: |$))?(?:Superseded by `([^`]+)`\. ?)?(.*)", line, re.DOTALL
        )
        assert found
        return cls(found[1], found[2] or "", found[4].strip(), found[3] or "")


def retired_word(retirement: str) -> str:
    return retirement and ("superseded" if "Superseded by `" in retirement else "retired")


class Shown(NamedTuple):
    """A memory, with what its reader must know in order not to be misled."""

    memory: Memory
    superseded_by: str | None = None
    shortened: bool = False
    original: Memory | None = None  # The full text of a shortened note.
    moved: bool = False  # It was asked for by an id that it no longer has.

    @property
    def out_of_force(self) -> str:
        """Why, in a word. Empty while it holds."""
        return "superseded" if self.superseded_by else self.memory.retired

    def read(self, original: bool, how_to_get_the_original: str) -> tuple[Memory, list[str]]:
        """The memory or its original, and the notices that go with that text."""
        notices = []
        if self.moved:
            notices.append(f"Its id is now {self.memory.id}.")
        if self.superseded_by:
            notices.append(f"It is superseded by {self.superseded_by}.")
        elif self.memory.retired:
            notices.append(f"It is {self.memory.retired}.")
        if original and self.original:
            return self.original, notices
        if self.shortened:
            where = f"Its original is {self.original.path if self.original else 'missing'}."
            notices.append(
                f"This note is shortened. {where} {how_to_get_the_original if self.original else ''}".strip()
            )
        return self.memory, notices

    def fields(self) -> dict[str, object]:
        own = {"body": self.memory.body, "superseded_by": self.superseded_by, "shortened": self.shortened}
        return self.memory.fields() | own | {"original": self.original.path if self.original else None}


class Hit(NamedTuple):
    memory: Memory
    score: float
    snippet: str
    archived: bool
    superseded_by: str | None
    title_marks: Marks
    snippet_marks: Marks
    original: str = ""  # For a shortened note, the path of its full text.
    stage: str = "full"
    strong: bool = True  # It answers the query, rather than being the nearest thing to it.
    by_meaning: bool = False

    @property
    def out_of_force(self) -> str:
        return Shown(self.memory, self.superseded_by).out_of_force

    def fields(self) -> dict[str, object]:
        own = {"snippet": self.snippet, "score": round(self.score, 4), "archived": self.archived}
        shortening = {
            "shortened": bool(self.original),
            "original": self.original or None,
            "stage": self.stage,
        }
        standing = {"superseded_by": self.superseded_by, "strong": self.strong, "by_meaning": self.by_meaning}
        return self.memory.fields() | own | standing | shortening


class Results(NamedTuple):
    hits: list[Hit]
    remarks: list[str]  # What was corrected, what was not understood, and what the archive has.
    settled: bool = True  # The words answer it so well that its meaning need not be asked.
    marks: Callable[[str], Marks] | None = None  # Finds the query's words in any text.

    def remarking(self, *more: str) -> "Results":
        return self._replace(remarks=[*self.remarks, *more])

    @property
    def is_weak(self) -> bool:
        return not (self.settled or any(hit.strong for hit in self.hits))


class Brief(NamedTuple):
    squad: str | None  # None for Stamper's.
    text: str
    full_size: int
    notices: tuple[str, ...]
    whole: tuple[str, ...] = ()  # The keys of the entries and drafts that it holds in full.


class ToolUse(NamedTuple):
    """What an agent is about to do, or has done."""

    folder: str
    command: str = ""
    files: tuple[str, ...] = ()
    edits: bool = False
    is_done: bool = False
    output: str = ""
    failed: bool | None = None  # Not every client says.


class State(NamedTuple):
    """What a Squad's STATE.md (L2) says."""

    status: str = ""
    in_progress: tuple[str, ...] = ()
    next: str = ""
    problems: tuple[str, ...] = ()
    last_session: dt.date | None = None
    retirement: str = ""  # Of the whole Squad.

    def in_brief(self) -> list[tuple[str, str]]:
        """Its status, next focus and problems, each with a label."""
        fields = [("Status", self.status), ("Next", self.next), *(("Problem", one) for one in self.problems)]
        return [(label, text) for label, text in fields if text]


class Problem(NamedTuple):
    """Something doubtful or unreadable in a file."""

    path: str
    line: int
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}. {self.remedy}"
