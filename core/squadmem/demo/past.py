"""The demo's past that no Markdown holds: some code in git, and a session that did not close."""

import contextlib
import datetime as dt

from squadmem.demo import FIRST_SQUAD
from squadmem.workspace import git
from squadmem.workspace.root import Workspace

STEPS = (
    ("squad", FIRST_SQUAD),
    ("asked", "Keep the Pix code when the page reloads."),
    ("changed", "src/pay/pix.ts"),
    ("said", "The code now survives a reload. It does not yet survive closing the tab."),
    ("ended", ""),
)
_COMMITS = (
    (60, "Add the cart's totals", "M 644 inline src/cart/totals.ts\ndata 0\n"),
    (9, "Take totals from the pricing API", "D src/cart/totals.ts\n"),
)


def make_history(workspace: Workspace, now: dt.datetime) -> None:
    """Only in a repository of its own that has no commit. Without git there is none."""
    with contextlib.suppress(git.GitError):
        if not (workspace.root / ".git").is_dir() or git.ask(workspace.root, "rev-list", "-1", "--all"):
            return
        branch = git.text(workspace.root, "symbolic-ref", "HEAD")
        stream = "".join(
            f"commit {branch}\n"
            f"committer Demo <demo@example.test> {int(now.timestamp()) - days * 86_400} +0000\n"
            f"data {len(subject)}\n{subject}\n{change}\n"
            for days, subject, change in _COMMITS
        )
        git.run(workspace.root, "fast-import", "--quiet", feed=stream.encode())
