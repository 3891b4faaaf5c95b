"""What every ledger in the workspace supersedes, and which entries it holds, without reading them all.

Both are kept for each Time in this clone's local folder, and hold for as long as none of the Time's
folders and ledgers has changed on disk. Deleting them loses nothing.
"""

import contextlib
import marshal
import os
import time
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from squadmem.errors import SquadmemError
from squadmem.markdown.standing import may_supersede
from squadmem.model import LEDGER_KINDS, Memory, Problem, Reference
from squadmem.text import clip
from squadmem.workspace import local
from squadmem.workspace.layout import kind_of, time_of
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import LOCAL, Workspace
from squadmem.workspace.scan import Signature, is_settled
from squadmem.workspace.tree import listings
from squadmem.workspace.walk import File, Walk

# Raise this when the reading of ledgers changes.
FORMAT = 5
_SURVEYS = "references/surveys.json"
_DAMAGED = (TypeError, ValueError, KeyError, AttributeError)


class Claim(NamedTuple):
    """One entry saying that it supersedes another."""

    source: str
    line: int
    reference: Reference

    def problem(self) -> Problem:
        """For one that leads nowhere."""
        cause = f"it supersedes {clip(self.reference.id, 200)}, which is nowhere"
        remedy = "Give the entry's id as `squadmem log` prints it now, or remove the line."
        return Problem(self.source.rpartition("#")[0], self.line, cause, remedy)


class Outlined(NamedTuple):
    """As much of an entry as it takes to recognise it."""

    path: str
    slug: str
    fingerprint: str
    was: str = ""  # Checksums of its former slugs.

    @property
    def id(self) -> str:
        return f"{self.path}#{self.slug}"


class _Survey(NamedTuple):
    """One Time. Paths are joined by NULs, since thousands of short strings are slow to load."""

    stamp: int | None  # Of its folders and ledgers on disk. None: it must not be kept.
    folders: str
    ledgers: str
    settled: list[tuple[str, str]]  # Each superseded id and its successor, where one ledger holds both.
    claims: list[Claim]  # The others, which have yet to be followed.


class _NotingWalk(Walk):
    """Notes each folder just before listing it, so that no later change goes unseen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.seen: list[Signature] = []

    def listing(self, folder: str) -> tuple[list[File], list[str]]:
        if folder != "times":
            self.seen += _signatures(self.workspace, [folder])
        return super().listing(folder)


def _signatures(workspace: Workspace, paths: Iterable[str]) -> list[Signature]:
    root, found = os.path.join(workspace.root, ""), []
    for path in paths:
        try:
            info = os.stat(root + path)
            found.append((path, info.st_size, info.st_mtime_ns, info.st_ctime_ns))
        except (OSError, ValueError):
            found.append((path, 0, 0, 0))
    return found


def _split(paths: str) -> list[str]:
    return paths.split("\0") if paths else []


class Ledgers:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._workspace = reader, reader.workspace
        self._surveys: dict[str, _Survey] | None = None
        self._planned: dict[str, bytes | None] = {}
        self._paths: set[str] | None = None
        self._outlines: dict[str, dict[str, str]] = {}  # By Time, then by ledger, one line an entry.
        self._unsaved: set[str | None] = set()  # The Times with new outlines, and None for the surveys.

    def __contains__(self, path: str) -> bool:
        if self._paths is None:
            self._paths = {path for survey in self._current().values() for path in _split(survey.ledgers)}
        return path in self._paths

    def settled(self) -> list[tuple[str, str]]:
        return [pair for survey in self._current().values() for pair in survey.settled]

    def claims(self) -> list[Claim]:
        return [claim for survey in self._current().values() for claim in survey.claims]

    def outline(self, path: str) -> list[Outlined]:
        return _parse_outline(path, self._outline_text(path))

    def named(self, path: str, slug: str) -> list[Outlined]:
        """The entry with this very slug, if any, without going through the ledger's others."""
        _, found, after = f"\n{self._outline_text(path)}".partition(f"\n{slug} ")
        return [Outlined(path, slug, *after.partition("\n")[0].split(" ", 1))] if found else []

    def _outline_text(self, path: str) -> str:
        name = time_of(path)
        return self._outlines_of(name, [path])[path] if name and path in self else ""

    def holding(self, part: str) -> list[Outlined]:
        """Every entry in the workspace that has this in its slug, its fingerprint or its former slugs."""
        if not part:
            return []
        return [
            entry
            for name, survey in self._current().items()
            for path, outline in self._outlines_of(name, _split(survey.ledgers)).items()
            if part in outline
            for entry in _parse_outline(path, outline)
            if part in entry.slug or part == entry.fingerprint or part in entry.was
        ]

    def _outlines_of(self, name: str, needed: list[str]) -> dict[str, str]:
        if name not in self._outlines:
            self._outlines[name] = self._kept_outlines(name)
        outlines = self._outlines[name]
        for path in needed:
            if path not in outlines:
                outlines[path] = _outline(self._reader.read(path).memories)
                self._unsaved.add(name)
        return outlines

    def catch_up(self) -> bool:
        """Take in the ledgers whose edits have been planned since. Gives whether there were any."""
        planned = {path: data for path, data in self._reader.planned.items() if kind_of(path) in LEDGER_KINDS}
        if planned == self._planned:
            return False
        changed = {time_of(path) for path, data in planned.items() if self._planned.get(path, False) != data}
        self._planned, self._paths = planned, None
        if self._surveys is not None:
            for name in filter(None, changed):
                self._surveys[name] = self._survey(name)
                self._outlines.pop(name, None)
        return True

    def save(self) -> None:
        """Reading alone never makes the local folder, and a read-only workspace keeps nothing."""
        unsaved, self._unsaved = self._unsaved, set()
        if not unsaved or not self._workspace.exists(LOCAL):
            return
        kept = {name: survey for name, survey in self._current().items() if survey.stamp is not None}
        with contextlib.suppress(OSError, SquadmemError):
            if None in unsaved:
                local.save(self._workspace, _SURVEYS, kept)
            for name in kept.keys() & unsaved & self._outlines.keys():
                outlines = {"stamp": kept[name].stamp, "ledgers": self._outlines[name]}
                local.save(self._workspace, _outlines_file(name), outlines)

    def _current(self) -> dict[str, _Survey]:
        self.catch_up()
        if self._surveys is None:
            walk = Walk(self._workspace)
            on_disk = walk.listing("times")[1] if walk.enters("times") else []
            planned = {name for path in self._planned if (name := time_of(path))}
            kept = local.load(self._workspace, _SURVEYS)
            self._surveys = {
                name: (name not in planned and self._kept_survey(kept.get(name))) or self._survey(name)
                for name in sorted({*on_disk, *planned})
            }
        return self._surveys

    def _stamp(self, signatures: list[Signature]) -> int:
        return zlib.crc32(marshal.dumps((FORMAT, self._reader.settings.date_order, signatures), 2))

    def _kept_survey(self, kept: Any) -> _Survey | None:
        with contextlib.suppress(*_DAMAGED):
            stamp, folders, ledgers, settled, claims = kept
            if (
                stamp == self._stamp(_signatures(self._workspace, _split(folders) + _split(ledgers)))
                and folders
            ):
                return _Survey(
                    stamp,
                    folders,
                    ledgers,
                    [(str(old), str(new)) for old, new in settled],
                    [
                        Claim(str(source), int(line), Reference(*map(str, old)))
                        for source, line, old in claims
                    ],
                )
        return None

    def _kept_outlines(self, name: str) -> dict[str, str]:
        stamp = self._current()[name].stamp
        kept = local.load(self._workspace, _outlines_file(name))
        if stamp is not None and kept.get("stamp") == stamp and isinstance(kept.get("ledgers"), dict):
            return {path: str(outline) for path, outline in kept["ledgers"].items()}
        return {}

    def _survey(self, name: str) -> _Survey:
        started, walk = time.time_ns(), _NotingWalk(self._workspace)
        on_disk = (
            f"{folder}/{file.name}"
            for _, listing in listings(walk, name)
            for folder, files in listing
            for file in files
        )
        planned = [path for path in self._planned if time_of(path) == name]
        ledgers = sorted({*planned, *(path for path in on_disk if _is_ledger_of(name, path))})
        signatures = walk.seen + _signatures(self._workspace, ledgers)
        settled, claims = list[tuple[str, str]](), list[Claim]()
        for path in ledgers:
            if may_supersede(self._reader.glimpse(path)):
                _sort_claims(self._reader.read(path).memories, settled, claims)
        stamp = None
        if not planned and all(is_settled(signature, started) for signature in signatures):
            stamp = self._stamp(signatures)
            self._unsaved.add(None)
        return _Survey(
            stamp, "\0".join(folder[0] for folder in walk.seen), "\0".join(ledgers), settled, claims
        )


def _outline(entries: list[Memory]) -> str:
    rows = ((entry.id[len(entry.path) + 1 :], entry.reference.fingerprint, *entry.was) for entry in entries)
    return "\n".join(map(" ".join, rows))


def _parse_outline(path: str, outline: str) -> list[Outlined]:
    return [Outlined(path, *line.split(" ", 2)) for line in outline.splitlines() if " " in line]


def _is_ledger_of(name: str, path: str) -> bool:
    return path.startswith(f"times/{name}/") and kind_of(path) in LEDGER_KINDS


def _outlines_file(name: str) -> str:
    return f"references/{zlib.crc32(os.fsencode(name)):08x}.json"


def _sort_claims(entries: list[Memory], settled: list[tuple[str, str]], claims: list[Claim]) -> None:
    """Most entries supersede one of their own ledger, just as it stands, and need no following."""
    by_id = {entry.id: entry for entry in entries}
    for entry in entries:
        for reference in entry.supersedes:
            old = by_id.get(reference.id)
            if old and old is not entry and reference.fingerprint in ("", old.reference.fingerprint):
                settled.append((old.id, entry.id))
            else:
                claims.append(Claim(entry.id, entry.line, reference))
