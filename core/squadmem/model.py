"""The records that every layer shares.

They are named tuples because importing dataclasses costs a tenth of a whole `lookup` process.
"""

import datetime as dt
from collections.abc import Callable
from typing import NamedTuple

LEDGER_KINDS = ("decision", "journal", "gotcha")
KINDS = ("state", *LEDGER_KINDS, "foundation", "note", "stamper", "incident", "session", "plan")
STAGES = ("full", "summary", "oneliner", "archived")
STAMPER_TYPES = ("session", "feedback", "user", "project")
OnProgress = Callable[[int, int], None]  # Told how many files are done, and how many there are.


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
    supersedes: tuple[str, ...] = ()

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
        }

    def markdown(self, level: int = 2) -> str:
        """The memory under a heading of its own."""
        if self.kind not in LEDGER_KINDS and self.body.startswith("# "):
            return self.body
        # An entry without a title borrows the start of its body, which need not be said twice.
        first = self.body.partition("\n")[0].strip()
        clipped = self.title.endswith("…") and first.startswith(self.title[:-1])
        borrowed = self.date is not None and (first == self.title or clipped)
        heading = " — ".join(str(part) for part in (self.date, not borrowed and self.title) if part)
        return f"{'#' * level} {heading}\n\n{self.body}".rstrip()


class State(NamedTuple):
    """What a Squad's STATE.md (L2) says."""

    status: str = ""
    in_progress: tuple[str, ...] = ()
    next: str = ""
    problems: tuple[str, ...] = ()
    last_session: dt.date | None = None


class Problem(NamedTuple):
    """Something doubtful or unreadable in a file."""

    path: str
    line: int
    cause: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.cause}. {self.remedy}"
