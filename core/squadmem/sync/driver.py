"""The git merge driver, through which a plain `git merge` or `git pull` merges by meaning too."""

import os
import re
import shlex
from pathlib import Path

from squadmem.errors import SquadmemError
from squadmem.sync.repo import Repo, find_repo
from squadmem.workspace import git
from squadmem.workspace.layout import STAMPER, USAGE
from squadmem.workspace.root import SELF, Workspace

_FILES = (
    "times/*/state.md",
    "times/**/memory/state.md",
    "times/**/memory/decisions.md",
    "times/**/memory/journal.md",
    "times/**/gotchas.md",
)
_KEY = "merge.squadmem.driver"
_LABELS = ("-L", "ours", "-L", "base", "-L", "theirs")
# A driver that merely fails leaves our side with no markers, and it then passes for the whole merge.
_ARGUMENTS = (
    " merge-driver %O %A %B %P"
    f" || {{ ! grep -q '^<<<<<<< ours' %A && git merge-file {' '.join(_LABELS)} %A %O %B; }}"
)


def set_up(repo: Repo) -> None:
    """Register the driver in this clone's own git settings. No tracked file changes."""
    command = shlex.join(part.replace("\\", "/") for part in SELF).replace("%", "%%")
    repo.git("config", "merge.squadmem.name", "squadmem: whole entries and sections")
    repo.git("config", _KEY, command + _ARGUMENTS)
    prefix = re.sub(r"[\s\"\\*?\[\]#!]", "?", repo.prefix)
    any_case = [
        re.sub(r"[a-z](?=[^/]*$)", lambda match: f"[{match[0]}{match[0].upper()}]", name) for name in _FILES
    ]
    file = repo.attributes
    old = file.read_bytes() if file.exists() else b""
    lines = [
        f"/{prefix}{pattern} merge=squadmem\n".encode()
        for pattern in (*any_case, f"{STAMPER}/MEMORY.md", f"{USAGE}/*.json")
    ]
    if new := [line for line in lines if line not in old]:
        file.parent.mkdir(exist_ok=True)
        if old and not old.endswith(b"\n"):
            old += b"\n"
        file.write_bytes(old + b"".join(new))


def repair(repo: Repo) -> None:
    """Register it again if its Python is gone, or it has no fallback. The user's own command stays."""
    registered = re.fullmatch(r"(.+) -P -m squadmem( merge-driver .*)", repo.setting(_KEY))
    if registered:
        python = registered[1].replace("'\"'\"'", "'").strip("'").replace("%%", "%")
        if registered[2] != _ARGUMENTS or not os.path.exists(python):
            set_up(repo)


def drive(base: Path, ours: Path, theirs: Path, path: str) -> None:
    """Merge git's three temporary files into `ours`. Git runs it at the top of the repository."""
    try:
        ours.write_bytes(_merged([base, ours, theirs], path))
    except SquadmemError:
        if git.ask(Path.cwd(), "merge-file", *_LABELS, str(ours), str(base), str(theirs)) is None:
            raise SquadmemError(f"{path} cannot be merged by meaning. Resolve it by hand.") from None


def _merged(files: list[Path], path: str) -> bytes:
    """Git hands over, and wants back, the stored form, which a filter may have made."""
    from squadmem.markdown import state
    from squadmem.markdown.document import decode
    from squadmem.sync import objects
    from squadmem.sync.resolve import merge_file
    from squadmem.sync.versions import Versions

    # The workspace may lie below the top of the repository.
    inner = re.sub(rf"^(?:.*?/)??(?=times/|{STAMPER}/|{USAGE}/)", "", path, count=1)
    workspace = Workspace(path.removesuffix(inner) or ".")
    repo = find_repo(workspace)
    if repo and not objects.filtered(repo, [path]):
        repo = None
    sides = [file.read_bytes() for file in files]
    if repo:
        blobs = (repo.git("hash-object", "-w", "--stdin", feed=data) for data in sides)
        sides = [data and objects.smudged(repo, path, blob) for data, blob in zip(sides, blobs, strict=True)]
    merged, lost = merge_file(workspace, inner, Versions(*sides))
    if lost:  # A driver writes one file only. The next close moves this section to the journal.
        document = decode(merged, path)
        kept = f"{state.bodies(document.text).get('replaced', '')}\n\n{lost}".strip()
        merged = document.encode(state.update(document.text, {"replaced": kept}, "en"))
    if repo:
        return git.run(repo.top, "cat-file", "blob", objects.store(repo, path, merged or b"").blob)
    return merged or b""


def put_in_git(workspace: Workspace) -> list[str]:
    """Start a repository if there is none, and set up the driver. Gives what the user should know."""
    try:
        repo = find_repo(workspace)
        if not repo:
            git.run(workspace.root, "init", "-q")
        set_up(repo or Repo(workspace))
    except SquadmemError as error:
        return [f"It is not set up for git: {error}"]
    return [] if repo else ["It is a new git repository."]
