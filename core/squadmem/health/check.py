"""Everything doubtful in the workspace: files, settings, and references that lead nowhere."""

import contextlib
import posixpath
from collections.abc import Iterator

from squadmem.errors import UnreadableError
from squadmem.ids import Ids
from squadmem.ids.links import Link, Named, WikiNames, linked_file, links_in
from squadmem.linking import links
from squadmem.markdown import blocks
from squadmem.model import Memory, Problem
from squadmem.plans.suite import owner_of, suites
from squadmem.review import verdicts
from squadmem.search import catalogue
from squadmem.search.index import Index
from squadmem.text import clip
from squadmem.workspace import settings
from squadmem.workspace.root import Workspace


def problems(index: Index, ids: Ids, notes: dict[str, catalogue.NoteRow]) -> list[Problem]:
    """Each with the line, the cause and the remedy."""
    return [
        *(
            Problem(settings.FILE, 1, f"{key!r} is not a setting", "Check its spelling.")
            for key in ids.reader.settings.unknown
        ),
        *_folders_not_read(index.workspace),
        *index.skipped,
        *catalogue.problems(index),
        *(
            Problem(
                row.path, 1, f"its original, {row.original}, is missing", "Bring that file back from git."
            )
            for row in notes.values()
            if row.original and row.original not in notes
        ),
        *(claim.problem() for claim in ids.supersessions().lost),
        *_plans_without_their_squad(ids),
        *_broken_links(index, ids),
        *_repositories_without_their_squad(ids),
        *(
            Problem(
                path, 1, "it cannot be read as a review's verdicts", "Bring it back from git, or delete it."
            )
            for path, keys in verdicts.shared(index.workspace).items()
            if not isinstance(keys, list)
        ),
    ]


def _repositories_without_their_squad(ids: Ids) -> Iterator[Problem]:
    remedy = "Delete this file, and run `squadmem link SQUAD` in the repository."
    for path, link in links.stored(str(ids.reader.workspace.root)).items():
        if not link:
            yield Problem(path, 1, "it cannot be read as a link", remedy)
        elif not ids.former_squad(link.squad, link.fingerprints):
            yield Problem(path, 1, f"{link.label} is linked to {link.squad}, which is gone", remedy)


def _folders_not_read(workspace: Workspace) -> Iterator[Problem]:
    for folder in workspace.settings.extra_folders:
        if not workspace.allows(folder) or folder.startswith(("~", "/")) or ".." in folder.split("/"):
            cause, remedy = "is no path inside the workspace", "Bring it in with `squadmem import`."
        elif not folder or folder == "." or not (workspace.root / folder).is_dir():
            cause, remedy = "names no folder in the workspace", "Correct it, or remove it."
        else:
            continue
        yield Problem(settings.FILE, 1, f"extra_folders has no effect for {folder!r}, which {cause}", remedy)


def unwritten_pages(index: Index, ids: Ids) -> list[Problem]:
    """Wiki links that lead nowhere. People link to pages that are yet to be written, so it is no fault."""
    links = [(memory, link) for memory, link in _links(index) if link.wiki]
    names = wiki_names(index, ids) if links else None
    lost = {target for target in {link.target for _, link in links} if names and not names.find(target)}
    remedy = "Write that note, or correct the link."
    return [
        _at(ids, memory.path, link.target, f"[[{clip(link.target, 200)}]] leads nowhere", remedy)
        for memory, link in links
        if link.target in lost
    ]


def wiki_names(index: Index, ids: Ids) -> WikiNames:
    return WikiNames(ids, [Named(heading.id, heading.title) for heading in catalogue.everything(index)])


def _links(index: Index) -> Iterator[tuple[Memory, Link]]:
    for memory in catalogue.that_may_link(index):
        yield from ((memory, link) for link in dict.fromkeys(links_in(memory.body)))


def _at(ids: Ids, path: str, needle: str, cause: str, remedy: str) -> Problem:
    text = ids.reader.glimpse(path)
    return Problem(path, blocks.line_of(text, max(0, text.find(needle))), cause, remedy)


def _plans_without_their_squad(ids: Ids) -> Iterator[Problem]:
    workspace = ids.reader.workspace
    for suite in suites(workspace):
        if suite.active and suite.progress.squad and not owner_of(suite, ids):
            cause = f"no one Squad is called {clip(suite.progress.squad, 200)!r}, so no brief gives this plan"
            remedy = "Write its Squad's name as `squadmem tree` prints it."
            yield _at(ids, workspace.file_in(suite.folder, "PROGRESS.md"), "**Squad", cause, remedy)


def _broken_links(index: Index, ids: Ids) -> Iterator[Problem]:
    for memory, link in _links(index):
        beside = posixpath.join(posixpath.dirname(memory.path), link.target)
        if link.wiki or not ids.reader.workspace.allows(beside):  # What lies outside is not ours to check.
            continue
        with contextlib.suppress(UnreadableError):
            if not linked_file(ids, memory.path, link.target):
                cause = f"its link to {clip(link.target, 200)} leads nowhere"
                yield _at(ids, memory.path, link.target, cause, "Correct the link, or remove it.")
