"""The git merge driver, through which a plain `git merge` or `git pull` merges by meaning too."""

import re
import shlex
from pathlib import Path

from squadmem.errors import SquadmemError
from squadmem.markdown import state
from squadmem.markdown.document import decode
from squadmem.sync.repo import Repo
from squadmem.sync.resolve import Sides, merge_file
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


def set_up(repo: Repo) -> None:
    """Register the driver in this clone's own git settings. No tracked file changes."""
    command = shlex.join(part.replace("\\", "/") for part in SELF).replace("%", "%%")
    git.run(repo.top, "config", "merge.squadmem.name", "squadmem: whole entries and sections")
    git.run(repo.top, "config", "merge.squadmem.driver", f"{command} merge-driver %O %A %B %P")
    prefix = re.sub(r"[\s\"\\*?\[\]#!]", "?", repo.prefix)
    any_case = [
        re.sub(r"[a-z](?=[^/]*$)", lambda match: f"[{match[0]}{match[0].upper()}]", name) for name in _FILES
    ]
    file = repo.git_path("info/attributes")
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


def drive(base: Path, ours: Path, theirs: Path, path: str) -> None:
    """Merge git's three temporary files into `ours`."""
    # The workspace may lie below the top of the repository.
    path = re.sub(rf"^(?:.*?/)??(?=times/|{STAMPER}/|{USAGE}/)", "", path, count=1)
    try:
        merged, lost = merge_file(path, Sides(base.read_bytes(), ours.read_bytes(), theirs.read_bytes()))
    except SquadmemError:
        # git's own markers show both sides. Without them the file would seem to be ours alone.
        labels = ("-L", "ours", "-L", "base", "-L", "theirs")
        git.ask(Path.cwd(), "merge-file", *labels, str(ours), str(base), str(theirs))
        raise SquadmemError(f"{path} cannot be merged by meaning. Resolve it by hand.") from None
    if lost:  # A driver writes one file only. The next close moves this section to the journal.
        document = decode(merged, path)
        kept = f"{state.bodies(document.text).get('replaced', '')}\n\n{lost}".strip()
        merged = document.encode(state.update(document.text, {"replaced": kept}, "en"))
    ours.write_bytes(merged or b"")


def put_in_git(workspace: Workspace) -> list[str]:
    """Start a repository if there is none, and set up the driver. Gives what the user should know."""
    notices = []
    try:
        if not git.top(workspace.root):
            git.run(workspace.root, "init", "-q")
            notices.append("It is a new git repository.")
        set_up(Repo(workspace, git.top(workspace.root) or workspace.root))
    except git.GitError as error:
        return [f"It is not set up for git: {error}"]
    return notices
