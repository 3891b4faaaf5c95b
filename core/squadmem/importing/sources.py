"""Finding memory in a folder or a repository, and telling which tool's it is."""

import enum
import os
import posixpath
import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from squadmem.errors import SquadmemError
from squadmem.linking.checkout import read_small
from squadmem.model import MAX_FILE
from squadmem.workspace.layout import classify
from squadmem.workspace.root import Workspace, repository_at

MOST_FILES, MOST_FOLDERS = 5_000, 20_000
_BANKS = ("memory-bank", "memory_bank", "memorybank", "cline_docs", ".squad", ".ai-team", ".planning")
_HIDDEN_HOMES = (*_BANKS, ".claude", ".kilocode", ".roo", ".cline", ".clinerules", ".adr")
_OTHERS_CODE = ("node_modules", "vendor", "venv", "site-packages", "third_party", "__pycache__")
_ADR_FOLDER = r"(?i)(?:^|[._-])(?:adrs?|decisions?|decis[oõ]es|decision[_-]?records)$"
_ADR_FILE = r"(?i)(?:\w+[-_])?adr[-_ ]?(?:[a-z]+[-_])?\d|\d{3,}[-_ ]"
_MARKDOWN, _OTHER_PROSE = (".md", ".markdown", ".mdx"), (".adoc", ".asciidoc", ".rst", ".org")


class Kind(enum.Enum):
    ADRS = "ADRs"
    BANK = "a memory bank"
    AUTO_MEMORY = "Claude Code's memory"
    NOTES = "notes"


class Source(NamedTuple):
    kind: Kind
    folder: Path
    files: list[str]  # Inside the folder, with `/`.
    home: Path  # The repository that it lies in, or the folder that was named.

    def name_of(self, file: str = "") -> str:
        """The same in every clone of the source, and on every machine."""
        return posixpath.join(*self.folder.relative_to(self.home).parts, file)


class Found(NamedTuple):
    name: str  # Of the project.
    sources: list[Source]
    left_out: dict[str, list[str]]  # By the reason.


def find(given: str, workspace: Workspace) -> Found:
    place = Path(os.path.realpath(os.path.expanduser(given)))
    if not given.strip() or not place.exists():
        raise SquadmemError(f"There is no folder or file {given!r} to import.")
    left_out = defaultdict[str, list[str]](list)
    top = place if place.is_dir() else place.parent
    files = _markdown_in(top, workspace, left_out) if place == top else [place.name]
    repository = repository_at(str(top))
    is_a_tools = top.name.lower() in _BANKS or re.search(_ADR_FOLDER, top.name)
    home = Path(repository) if repository else top.parent if is_a_tools else top

    sources = [
        Source(kind, top / folder, names, home) for (kind, folder), names in _by_source(top, files).items()
    ]
    if place == top == home:
        sources = _of_a_project(top, sources, left_out)
    if repository:
        sources = [_without_ignored(source, top, left_out) for source in sources]
    _refuse_too_much(sources, given)
    is_claudes = top.name == "memory" and top.parent.parent.name == "projects"  # Its parent spells a path.
    name = top.parent.name.rpartition("-")[2] if is_claudes else home.name
    return Found(name, [source for source in sources if source.files], left_out)


def _of_a_project(top: Path, sources: list[Source], left_out: dict[str, list[str]]) -> list[Source]:
    """Where a project has a tool's memory, its other Markdown is documentation. In a vault it is notes."""
    claudes = _claude_codes_own(top)
    known = [source for source in sources if source.kind is not Kind.NOTES] + claudes
    if not known or not any((top / name).exists() for name in (".git", "README.md", *_BANKS)):
        return sources + claudes
    others = (file for source in sources if source.kind is Kind.NOTES for file in source.files)
    left_out["no tool's memory; name their folder to import them as notes"] += others
    return known


def _markdown_in(top: Path, workspace: Workspace, left_out: dict[str, list[str]]) -> list[str]:
    found = []
    for count, (folder, folders, names) in enumerate(os.walk(top)):
        if count > MOST_FOLDERS:
            raise SquadmemError(f"{top} has more than {MOST_FOLDERS:,} folders. Name one inside it.")
        folders[:] = sorted(
            n for n in folders if n in _HIDDEN_HOMES or not (n[0] == "." or n in _OTHERS_CODE)
        )
        if os.path.basename(folder) == ".claude":  # Its other folders hold prompts, and whole worktrees.
            folders[:] = [name for name in folders if "memory" in name or name == "projects"]
        for name in sorted(names):
            if name.lower().endswith(_MARKDOWN + _OTHER_PROSE):
                file = Path(folder, name)
                path = file.relative_to(top).as_posix()
                if classify(workspace.relative(file) or ""):
                    left_out["in this workspace already"].append(path)
                elif name[0] == "." or not name.lower().endswith(_MARKDOWN):
                    left_out["hidden, or not Markdown"].append(path)
                elif file.is_symlink() or not file.is_file():
                    left_out["links"].append(path)
                else:
                    found.append(path)
    return found


def _by_source(top: Path, files: list[str]) -> dict[tuple[Kind, str], list[str]]:
    """Each file under the outermost folder that a tool keeps."""
    beside = defaultdict[str, list[str]](list)
    for file in files:
        folder, name = posixpath.split(file)
        beside[folder].append(name)
    found = defaultdict[tuple[Kind, str], list[str]](list)
    for folder, names in beside.items():
        parts = folder.split("/") if folder else []
        above = ("/".join(parts[:n]) for n in range(len(parts) + 1))
        kinds = ((_kind_of(top / one, beside.get(one, [])), one) for one in above)
        kind, root = next(((kind, one) for kind, one in kinds if kind), (Kind.NOTES, ""))
        found[kind, root] += (posixpath.join(folder, name).removeprefix(root).lstrip("/") for name in names)
    return found


def _kind_of(folder: Path, names: list[str]) -> Kind | None:
    if folder.name.lower() in _BANKS or "activecontext.md" in map(str.lower, names):
        return Kind.BANK
    typed = any(re.match(r"(?:feedback|project|user|reference)[_-]", name) for name in names)
    if "MEMORY.md" in names and (typed or (folder.name == "memory" and ".claude" in folder.parts)):
        return Kind.AUTO_MEMORY
    records = [name for name in names if re.match(_ADR_FILE, name)]
    if names and re.search(_ADR_FOLDER, folder.name):
        return (
            Kind.ADRS
            if records or "adr" in folder.name.lower() or _reads_as_an_adr(folder / names[-1])
            else None
        )
    return (
        Kind.ADRS if 2 * len(records) >= len(names) > 0 and _reads_as_an_adr(folder / records[-1]) else None
    )


def _reads_as_an_adr(file: Path) -> bool:
    start = read_small(str(file))[:20_000]
    return all(re.search(rf"(?mi)^(?:#+ )?\W*{part}", start) for part in ("context", "decis(?:ion|[aã]o)"))


def _claude_codes_own(repository: Path) -> list[Source]:
    """It keeps a folder for each project, named after the project's path."""
    settings = Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))
    folder = settings / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repository)) / "memory"
    names = sorted(file.name for file in folder.glob("*.md") if file.is_file())
    return [Source(Kind.AUTO_MEMORY, folder, names, settings.parent)] if names else []


def _without_ignored(source: Source, named: Path, left_out: dict[str, list[str]]) -> Source:
    """What its own git keeps back is imported only if the user names it."""
    from squadmem.workspace import git

    if not source.folder.is_relative_to(named) or git.ignored(named, ["."]):
        return source
    ignored = git.ignored(source.folder, source.files)
    left_out["ignored by git; name their folder to import them"] += map(source.name_of, sorted(ignored))
    return source._replace(files=[file for file in source.files if file not in ignored])


def _refuse_too_much(sources: list[Source], given: str) -> None:
    files = [source.folder / file for source in sources for file in source.files]
    if len(files) > MOST_FILES or sum(file.stat().st_size for file in files) > MAX_FILE:
        raise SquadmemError(
            f"{given} holds more than {MOST_FILES:,} files or {MAX_FILE >> 20} MB. Name a part of it."
        )
