"""Running the user's own `git`, with argument lists, no prompts and a time limit."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO

from squadmem.errors import SquadmemError
from squadmem.workspace.root import repository_at

SECONDS = 600  # A hook may build its tools first, and a push may be large.
# A cloned folder may hold something shaped like a repository, whose settings would name programs to run.
_DISTRUST = ("-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false")
_QUIET = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "LANGUAGE": "en",  # Unlike LC_ALL, it leaves the user's hooks their encoding.
}
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_LITERAL_PATHSPECS")


class GitError(SquadmemError):
    def __init__(self, message: str, code: int = -1, output: bytes = b"") -> None:
        super().__init__(message)
        self.code, self.output = code, output


@contextlib.contextmanager
def output(
    folder: Path, *arguments: str, feed: bytes = b"", env: Mapping[str, str] = {}, seconds: int = SECONDS
) -> Iterator[IO[bytes]]:
    """What git printed, in a file: it may be large, and a hook's background job would hold a pipe open."""
    name = next(argument for argument in arguments if not argument.startswith("-") and "=" not in argument)
    inherited = {key: value for key, value in os.environ.items() if key not in _INHERITED}
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        # A session of its own has no terminal, so ssh cannot ask for a password either.
        process = subprocess.Popen(
            [_program(), *_DISTRUST, *arguments],
            cwd=folder,
            env={**inherited, **_QUIET, **env},
            stdin=subprocess.PIPE,
            stdout=out,
            stderr=err,
            start_new_session=True,
        )
        if not _finishes(process, feed, seconds):
            raise GitError(f"git {name} gave no answer in {seconds} seconds.")
        out.seek(0)
        err.seek(0)
        if process.returncode:
            said = out.read()
            raise GitError(f"git {name} failed: {_complaint(err.read() or said)}", process.returncode, said)
        yield out


def _program() -> str:
    program = shutil.which("git", path=os.environ.get("PATH") or os.defpath)
    if not program or not os.path.isabs(program):  # Windows also looks in the current folder.
        raise GitError("git is not installed, or not on the PATH. Install it and try again.")
    return program


def _finishes(process: subprocess.Popen[bytes], feed: bytes, seconds: int) -> bool:
    """With a timeout of its own, `communicate` would poll, and make each short call twice as long."""
    timer = threading.Timer(seconds, _terminate, [process])
    timer.daemon = True
    started = time.monotonic()
    try:
        timer.start()  # It waits for its thread, and Ctrl-C may come meanwhile.
        process.communicate(feed)
    except KeyboardInterrupt:
        _terminate(process)
        process.wait()
        raise
    finally:
        timer.cancel()
    return time.monotonic() - started < seconds or not process.returncode


def _terminate(process: subprocess.Popen[bytes]) -> None:
    """Git, ssh and any hook. First as Ctrl-C would, on which a hook puts back the work that it stashed."""
    with contextlib.suppress(OSError):  # They have all gone.
        if not hasattr(os, "killpg"):
            process.terminate()
            return
        os.killpg(process.pid, signal.SIGINT)
        for _ in range(100):
            time.sleep(0.05)
            process.poll()
            os.killpg(process.pid, 0)
        os.killpg(process.pid, signal.SIGTERM)


def _complaint(said: bytes) -> str:
    """On one line and without git's hints. Of a hook's long report, the end says the most."""
    lines = said.decode(errors="replace").splitlines()
    line = " ".join(line.strip() for line in lines if line.strip() and not line.startswith("hint:"))
    return line[-900:] or "it gave no reason, so a hook may have refused."


def run(
    folder: Path, *arguments: str, feed: bytes = b"", env: Mapping[str, str] = {}, seconds: int = SECONDS
) -> bytes:
    with output(folder, *arguments, feed=feed, env=env, seconds=seconds) as out:
        return out.read()


def _decoded(said: bytes) -> str:
    """On Windows, `os.fsdecode` would refuse the diff of a file that is not UTF-8."""
    return said.decode(sys.getfilesystemencoding(), "surrogateescape")


def text(folder: Path, *arguments: str, feed: bytes = b"", env: Mapping[str, str] = {}) -> str:
    return _decoded(run(folder, *arguments, feed=feed, env=env)).removesuffix("\n")


def ask(folder: Path, *arguments: str) -> str | None:
    """The answer to a question that may have none."""
    try:
        return text(folder, *arguments)
    except GitError:
        return None


def user_name(folder: Path) -> str:
    return (folder.is_dir() and ask(folder, "config", "user.name")) or "a person"


def joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def names(said: bytes) -> list[str]:
    return [_decoded(name) for name in said.split(b"\0") if name]


def ignored(folder: Path, paths: Iterable[str]) -> set[str]:
    """The paths that git ignores. Where there is no repository that it will open, those that it would."""
    feed = joined(f"./{path}" for path in paths)
    if not feed:
        return set()
    try:
        matching = _matching(folder, feed)
        # Asked to leave out tracked files itself, git would compare every path with every file.
        return matching and matching.difference(names(run(folder, "ls-files", "-z")))
    except GitError:
        top = repository_at(str(folder)) or folder
        with tempfile.TemporaryDirectory() as scratch:
            run(folder, "init", "--bare", "-q", scratch)
            with contextlib.suppress(OSError):
                shutil.copyfile(Path(top, ".git/info/exclude"), Path(scratch, "info/exclude"))
            return _matching(folder, feed, f"--git-dir={scratch}", f"--work-tree={top}")


def _matching(folder: Path, feed: bytes, *place: str) -> set[str]:
    try:
        found = run(folder, *place, "check-ignore", "--no-index", "--stdin", "-z", feed=feed)
    except GitError as error:
        if error.code != 1:
            raise
        return set()
    return {name.removeprefix("./") for name in names(found)}
