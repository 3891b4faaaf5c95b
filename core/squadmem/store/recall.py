"""Recall, unasked: what to put in front of an agent at a prompt or a tool call."""

import contextlib
import os
import time
from typing import TYPE_CHECKING

from squadmem.had import Had
from squadmem.model import Memory, ToolUse
from squadmem.recall import cue_file
from squadmem.store import Store
from squadmem.workspace import local
from squadmem.workspace.root import LOCAL

if TYPE_CHECKING:
    from squadmem.recall.record import Offered
    from squadmem.search.index import Index

_TRUSTED_SECONDS = 600


class Recall:
    def __init__(self, store: Store) -> None:
        self._store, self._workspace = store, store.workspace()
        self._had = Had(self._workspace, store.who.session)

    def _index(self) -> "Index | None":
        if not self._workspace.settings.recall:
            return None
        from squadmem.recall.fresh import index_now

        return index_now(self._workspace)

    def get_ready(self) -> None:
        """As a session starts, so that a long job on the index is done by its first prompt."""
        with contextlib.suppress(OSError):
            if time.time() - os.path.getmtime(self._workspace.root / LOCAL / local.CUES) < _TRUSTED_SECONDS:
                return
        self._index()

    def for_a_prompt(self, prompt: str) -> str:
        if not (prompt.strip() and (index := self._index())):
            return ""
        from squadmem.recall import finding

        if not (found := finding.for_a_prompt(index, prompt)):
            return ""
        from squadmem.recall.offering import offer

        return offer(index, found, self._had, self._store.today)

    def for_a_tool(self, use: ToolUse, squad: str) -> str:
        """Unless a command failed or a cue is met, it reads two small files and no more."""
        cues, had, has_failed = local.read(self._workspace, local.CUES), self._had.keys(), _has_failed(use)
        if not (has_failed or cues is None or any(cue_file.met(use, squad, cues, had))):
            return ""
        if not (index := self._index()):
            return ""
        from squadmem.recall import finding, fresh
        from squadmem.recall.offering import offer

        met = list(cue_file.met(use, squad, fresh.cues_of(index), had))
        apart = cue_file.in_other_code(self._workspace, squad)
        ours = [(cue, path) for cue, path in met if not (path and cue.squad in apart)]
        found = [
            *(finding.for_an_error(index, use.output) if has_failed else ()),
            *finding.for_cues(index, ours),
        ]
        text = offer(index, found, self._had, self._store.today)
        # What had nothing new to give, such as a retired entry, need not be looked up at every call.
        self._had.add({cue_file.file_key(path) if path else cue.key for cue, path in met if path or not text})
        return text

    def offers_of(self, memory: Memory) -> "list[Offered]":
        from squadmem.recall import record

        return record.of(self._workspace, memory)


def _has_failed(use: ToolUse) -> bool:
    if use.failed is not None or not (use.command and use.output):
        return bool(use.failed and use.command)
    from squadmem.cues import shell

    return shell.looks_failed(use.output) and shell.may_write(use.command)
