"""Entries that cite a file or a name which their Squad's code had when they were written, and has lost."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from squadmem.cues import naming
from squadmem.ids import Ids
from squadmem.linking import links, machine
from squadmem.model import Memory
from squadmem.review.history import Removal, Repository
from squadmem.review.likeness import IN_FORCE
from squadmem.search import catalogue
from squadmem.search.index import Index
from squadmem.text import checksum, clip
from squadmem.workspace import git, local
from squadmem.workspace.layout import FOLDER_KINDS
from squadmem.workspace.root import repository_at

_CACHE = "review/citations.json"
_NAME = r"`(?:[\w.]+\.)?([A-Za-z_]\w*(?:[a-z0-9][A-Z]|[A-Za-z0-9]_)\w+)(?:\(\))?`"  # camelCase or snake_case.
_SPEAKS_OF_REMOVAL = r"(?i)\b(?:remov|delet|renam|renome|apag|replac|substitu|exclu|dropp|moved|movid)"


class Outdated(NamedTuple):
    memory: Memory
    cited: str
    text: str


def _folders(ids: Ids) -> dict[str, list[str]]:
    """Each checkout on this machine, with the Squads that are linked to it."""
    settings, found = machine.load(), dict[str, list[str]]()
    for link in filter(None, links.stored(str(ids.reader.workspace.root)).values()):
        if squad := ids.former_squad(link.squad, link.fingerprints):
            for top in settings.clones_of(link.repository)[:1]:
                found.setdefault(top, []).append(squad.name)
    return found


def _is_of(squad: str | None, linked: list[str]) -> bool:
    return any(f"{squad}/".startswith(f"{name}/") for name in linked)


def _candidates(index: Index) -> list[Memory]:
    may_cite = "instr(body, '`') OR instr(title, '`') OR path IN (SELECT path FROM cues)"
    return catalogue.memories(index, f"squad IS NOT NULL AND {IN_FORCE} AND ({may_cite}) ORDER BY path, line")


def _ends(path: str) -> Iterator[str]:
    parts = path.split("/")
    return ("/".join(parts[n:]) for n in range(len(parts)))


def _was_there_for(memory: Memory, removal: Removal, is_a_file: bool, repository: Repository) -> bool:
    """An entry of the same day, or of no day, may be the very record of the removal."""
    if memory.date and memory.date > removal.day:
        return False
    if memory.date in (None, removal.day) and re.search(_SPEAKS_OF_REMOVAL, f"{memory.title} {memory.body}"):
        return False
    return not memory.date or repository.had(removal, memory.date, is_a_file)


def _in(repository: Repository, memories: list[Memory]) -> Iterator[tuple[int, str, str]]:
    """Each by its text's checksum, with what it cites and what became of that."""
    files = {one.id: naming.files_in(one.title, one.body) for one in memories}
    names = {one.id: re.findall(_NAME, f"{one.title} {one.body}") for one in memories}
    there = {end for path in repository.files() for end in _ends(path)}
    missing = {path for cited in files.values() for path in cited} - there
    removals = list(repository.removed_files()) if missing else []
    gone = {end: one for one in reversed(removals) for end in _ends(one.what) if end in missing}
    gone |= repository.removed_names({name for cited in names.values() for name in cited})
    for memory in memories:
        for cited in dict.fromkeys((*files[memory.id], *names[memory.id])):
            if (one := gone.get(cited)) and _was_there_for(memory, one, cited in missing, repository):
                how = f"renamed to {one.renamed_to}" if one.renamed_to else "removed"
                yield (
                    memory.checksum,
                    cited,
                    f"{cited} was {how} in {one.commit} ({one.day}: {clip(one.subject, 80)})",
                )
                break


def find(index: Index, ids: Ids) -> list[Outdated]:
    """Git is asked again only when a checkout or its Squads' entries have changed."""
    workspace, folders = index.workspace, _folders(ids)
    own = (
        str(workspace.root) if repository_at(str(workspace.root)) else ""
    )  # Memory may live beside its code.
    everything = _candidates(index) if folders or own else []
    theirs = {
        top: [one for one in everything if _is_of(one.squad, squads)] for top, squads in folders.items()
    }
    if own:
        linked = [name for squads in folders.values() for name in squads]
        theirs.setdefault(own, []).extend(one for one in everything if not _is_of(one.squad, linked))
    kept, now, found = local.load(workspace, _CACHE), dict[str, object](), list[Outdated]()
    for top, memories in theirs.items():
        head = git.ask(Path(top), "rev-parse", "-q", "--verify", "HEAD") if memories else None
        stamp = checksum(f"{head} {[(one.checksum, one.date) for one in memories]}")
        with contextlib.suppress(
            git.GitError, TypeError, ValueError
        ):  # Too slow or damaged: nothing is said.
            repository = Repository(top, ("times", *FOLDER_KINDS, ".squadmem") if top == own else ())
            rows = now[stamp] = (
                kept[stamp] if stamp in kept else [*map(list, _in(repository, memories))] if head else []
            )
            said = {text: (str(cited), str(what)) for text, cited, what in rows}
            found += [Outdated(one, *said[one.checksum]) for one in memories if one.checksum in said]
    if now != kept:
        local.try_to_save(workspace, _CACHE, now)
    return list({one.memory.id: one for one in found}.values())
