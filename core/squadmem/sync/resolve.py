"""Merging one file's bytes by meaning, for sync and for the merge driver."""

import re
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from squadmem import usage
from squadmem.l1 import is_generated
from squadmem.markdown import ledger, state
from squadmem.markdown.document import decode
from squadmem.markdown.lines import merge_lines
from squadmem.markdown.merge import merge_ledger, merge_state
from squadmem.model import LEDGER_KINDS
from squadmem.sync.versions import ConflictError, Versions
from squadmem.workspace import git
from squadmem.workspace.layout import STAMPER, USAGE, kind_of
from squadmem.workspace.root import Workspace

Sides = Versions[bytes]


def merge_file(workspace: Workspace, path: str, sides: Sides) -> tuple[bytes | None, str]:
    """A file that both sides changed, and the STATE text that lost, if any. Raises ConflictError."""
    kind = kind_of(path)
    if kind == "l1":
        # It is recomputed afterwards, which moves whatever either side typed into it to a note.
        both = (sides.ours, sides.theirs)
        typed = [data for data in both if data and not is_generated(data.decode(errors="replace"))]
        return b"\n".join(typed) or (sides.theirs and sides.ours), ""
    if path.startswith(USAGE + "/"):
        return usage.merge(workspace, path, sides), ""
    if kind in LEDGER_KINDS:
        return _ledger(path, sides, workspace.settings.date_order), ""
    if sides.removed_on_one:
        if kind == "state":
            return sides.ours or sides.theirs, ""
        raise ConflictError(path)
    if kind == "state":
        return _by_section(path, sides)
    if path.lower() == f"{STAMPER}/memory.md":
        return _as_text(merge_lines, path, sides), ""
    return _as_git_would(path, sides), ""


def _ledger(path: str, sides: Sides, order: str | None) -> bytes:
    """Of one that a side removed, the new entries stay. The others may have been filed elsewhere."""
    if sides.removed_on_one:
        old = decode(sides.base, path)
        emptied = old.encode(ledger.parse(old.text).preamble)
        sides = Versions(sides.base, sides.ours or sides.theirs, emptied)
    return _as_text(partial(merge_ledger, order=order), path, sides)


def _by_section(path: str, sides: Sides) -> tuple[bytes, str]:
    """The merged STATE, and the earlier close's text wherever the later one replaced it."""
    base, ours, theirs = (decode(data, path) for data in sides)
    earlier, later = sorted((ours.text, theirs.text), key=lambda text: (state.closed_at(text), text))
    text, losers = merge_state(base.text, later, earlier)
    lost = "\n\n".join(re.sub(r"\A#+ *(.*)", r"**\1**", body) for body in losers.values() if body)
    if lost:
        lost = (
            "Two sessions changed the same part of STATE. The later close stayed; "
            f"this is the other text.\n\n{lost}"
        )
    return ours.encode(text), lost


def _as_text(merge: Callable[[str, str, str], str | None], path: str, sides: Sides) -> bytes:
    base, ours, theirs = (decode(data, path) for data in sides)
    merged = merge(base.text, ours.text, theirs.text)
    if merged is None:
        raise ConflictError(path)
    return ours.encode(merged)


def _as_git_would(path: str, sides: Sides) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in sides._asdict().items():
            Path(scratch, name).write_bytes(data or b"")
        try:
            return git.run(Path(scratch), "merge-file", "-p", "ours", "base", "theirs")
        except git.GitError:
            raise ConflictError(path) from None
