"""What a push would send: its commits, their files, and any credential in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from squadmem.changes import secrets
from squadmem.errors import SecretError
from squadmem.sync.objects import smudged
from squadmem.sync.repo import Repo
from squadmem.workspace import git

# Plumbing, so that none of the user's settings for `git log` or `git diff` applies. Of a merge it shows
# only what neither parent had.
_EACH_COMMIT = ("-c", "core.quotePath=false", "diff-tree", "--stdin", "-r", "--root", "--cc")
_PATCH = ("-p", "-M", "--text", "--always", "--no-prefix", "--format=%x01%H%n%w(0,1,1)%B")


@dataclass
class _Piece:
    """A commit's message, or one hunk of its patch as it reads afterwards."""

    commit: str
    path: str = ""
    line: int = 1
    lines: list[bytes] = field(default_factory=list)
    added: list[bytes] = field(default_factory=list)


def first_that_is_not_memory(repo: Repo, revisions: Sequence[str]) -> str | None:
    feed = git.run(repo.top, "rev-list", *revisions)
    paths = git.names(git.run(repo.top, *_EACH_COMMIT, "--no-commit-id", "--name-only", "-z", feed=feed))
    return next((path for path in paths if not repo.is_memory(path)), None)


def refuse_credentials(repo: Repo, revisions: Sequence[str], published: str | None, pending: str) -> None:
    """One that `published` holds already blocks nothing. `pending` is the commit that is yet to be made."""
    if not (feed := git.run(repo.top, "rev-list", "--reverse", "--topo-order", *revisions)):
        return
    with git.output(repo.top, *_EACH_COMMIT, *_PATCH, feed=feed) as patches:
        for piece in _pieces(patches):
            for line, found in _credentials(repo, piece):
                if not (published and _holds(repo, published, found.secret)):
                    raise SecretError(_refusal(repo, piece, line, found.what, pending))


def _pieces(patches: Iterable[bytes]) -> Iterator[_Piece]:
    piece, path, parents = _Piece(""), "", 0
    for line in patches:
        if line.startswith((b"\x01", b"diff ", b"@@")):
            yield piece
            if hunk := re.match(rb"@(@+) .*?\+(\d+)", line):
                piece, parents = _Piece(piece.commit, path, int(hunk[2])), len(hunk[1])
            else:
                piece, parents = (
                    _Piece(line[1:].decode().strip() if line.startswith(b"\x01") else piece.commit),
                    0,
                )
        elif not parents and line.startswith(b"+++ "):
            path = line[4:].decode(errors="replace").rstrip("\t\n")
        elif (parents or line.startswith(b" ")) and not line[:parents].strip(b"+ "):
            piece.lines.append(line[parents:])
            if b" " not in line[:parents]:
                piece.added.append(line[parents:])
    yield piece


def _text(data: bytes) -> str:
    """Credentials are ASCII, which every encoding keeps as it is, or pads with NULs."""
    return data.replace(b"\0", b"").decode(errors="replace")


def _credentials(repo: Repo, piece: _Piece) -> Iterator[tuple[int, secrets.Found]]:
    """Those that the piece adds, each with its line."""
    text, added, old = _text(b"".join(piece.lines)), _text(b"".join(piece.added)), ""
    if "oid sha256:" in added and repo.is_memory(piece.path):  # LFS sends the text separately.
        new_blob, old_blob = repo.resolve(f"{piece.commit}:{piece.path}", f"{piece.commit}^:{piece.path}")
        text, old = (_text(smudged(repo, piece.path, blob)) if blob else "" for blob in (new_blob, old_blob))
        added = text
    for found in secrets.find(text) if added else ():
        if any(part in added and part not in old for part in found.secret.split()):
            yield piece.line + text.count("\n", 0, found.start), found


def _holds(repo: Repo, commit: str, secret: str) -> bool:
    try:
        repo.git(
            "grep", "-q", "-a", "-F", "-f", "-", commit, "--", feed=max(secret.split(), key=len).encode()
        )
    except git.GitError:
        return False
    return True


def _refusal(repo: Repo, piece: _Piece, line: int, what: str, pending: str) -> str:
    place = f"{piece.path}, line {line}," if piece.path else "its message"
    if piece.commit == pending:
        return f"{place} holds what looks like {what}. Memory gets pushed, so remove it."
    (parent,) = repo.resolve(piece.commit + "^")
    undo = f"git reset --soft {parent[:12]}" if parent else "git update-ref -d HEAD"
    return (
        f"In the unpushed commit {piece.commit[:12]}, {place} holds what looks like {what}. A later commit "
        f"would not take it out: run `{undo}`, which keeps your files, then remove it and sync again."
    )
