"""Running the user's own `git`, with argument lists, no prompts and a time limit."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from squadmem.errors import SquadmemError

TIMEOUT = 60
# A cloned folder may hold something shaped like a repository, whose settings would name programs to run.
_DISTRUST = ("-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false")
_QUIET = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class GitError(SquadmemError):
    def __init__(self, message: str, code: int = -1) -> None:
        super().__init__(message)
        self.code = code


def run(folder: Path, *arguments: str, feed: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    name = next(argument for argument in arguments if not argument.startswith("-"))
    # A session of its own has no terminal, so ssh cannot ask for a password either.
    with subprocess.Popen(
        [_program(), *_DISTRUST, *arguments],
        cwd=folder,
        env=_environment(env or {}),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            out, err = process.communicate(feed, TIMEOUT)
        except subprocess.TimeoutExpired:
            _terminate(process)
            raise GitError(f"git {name} gave no answer in {TIMEOUT} seconds. Check the network.") from None
    if process.returncode:
        raise GitError(f"git {name} failed: {_complaint(err or out)}", process.returncode)
    return out


def _program() -> str:
    program = shutil.which("git", path=os.environ.get("PATH") or os.defpath)
    if not program or not os.path.isabs(program):  # Windows also looks in the current folder.
        raise GitError("git is not installed, or not on the PATH. Install it and try again.")
    return program


def _environment(extra: Mapping[str, str]) -> dict[str, str]:
    own = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    return {**own, **_QUIET, **extra}


def _terminate(process: subprocess.Popen[bytes]) -> None:
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGTERM)  # ssh too; git removes its lock files on this signal.
    else:
        process.terminate()


def _complaint(output: bytes) -> str:
    """What git said, on one line and without its hints."""
    lines = output.decode(errors="replace").splitlines()
    return " ".join(line.strip() for line in lines if line.strip() and not line.startswith("hint:"))[:600]


def text(folder: Path, *arguments: str, env: Mapping[str, str] | None = None) -> str:
    return os.fsdecode(run(folder, *arguments, env=env)).removesuffix("\n")


def ask(folder: Path, *arguments: str) -> str | None:
    """The answer to a question that may have none."""
    try:
        return text(folder, *arguments)
    except GitError:
        return None


def joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]


def top(folder: Path) -> Path | None:
    found = ask(folder, "rev-parse", "--show-toplevel")
    return Path(found) if found else None


def ignored(folder: Path, paths: list[str]) -> set[str]:
    """The paths that git ignores, or would if this were a repository. If git cannot tell, all of them."""
    if not paths:
        return set()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            place = []
            if not top(folder):
                run(folder, "init", "--bare", "-q", scratch)
                place = [f"--git-dir={scratch}", f"--work-tree={folder}"]
            found = run(
                folder, *place, "check-ignore", "--stdin", "-z", feed=joined(f"./{path}" for path in paths)
            )
            return {name.removeprefix("./") for name in names(found)}
        except GitError as error:
            none_ignored = error.code == 1
            return set() if none_ignored else set(paths)
