"""`.squadmem/local/`: this clone's own state, which git never sees."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Iterable
from typing import Any

from squadmem.errors import SquadmemError, UnreadableError
from squadmem.workspace.root import LOCAL, Workspace

Record = dict[str, Any]
_WAIT_FOR_A_READER = 1.0  # Seconds.
CUES = "recall/cues"  # While it is there, it has what the index has, and squadmem has written nothing since.


def _private(real: str, flags: int) -> int:
    return os.open(real, flags, 0o600)


def place(workspace: Workspace, name: str) -> str:
    """Where a local file goes, with its folders made."""
    real = workspace.locate(f"{LOCAL}/{name}")
    if real != os.path.join(workspace.root, *f"{LOCAL}/{name}".split("/")):
        raise UnreadableError(
            f"{LOCAL}/{name}", "is behind a link", f"Remove the link; {LOCAL} is made again."
        )
    os.makedirs(os.path.dirname(real), exist_ok=True)
    ignore = os.path.join(workspace.root, LOCAL, ".gitignore")
    if not os.path.lexists(ignore) or not os.lstat(ignore).st_size:  # A full disk can leave it empty.
        with open(ignore, "wb") as file:
            file.write(b"*\n")
    return real


def once_free(step: Callable[[], object]) -> None:
    """Windows neither replaces nor removes a file that is open, even for the moment that a reader has it."""
    deadline = time.monotonic() + (_WAIT_FOR_A_READER if os.name == "nt" else 0)
    while time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            step()
            return
        time.sleep(0.01)
    step()


def write_new(real: str, data: bytes, mode: int | None = None) -> None:
    """Create a file and wait until it is on the disk."""
    with open(real, "xb") as file:
        if mode is not None:
            os.chmod(real, mode)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def save(workspace: Workspace, name: str, value: object) -> None:
    replace(workspace, name, json.dumps(value).encode())


def try_to_save(workspace: Workspace, name: str, value: object) -> None:
    """A read-only workspace can still be read."""
    with contextlib.suppress(OSError, SquadmemError):
        save(workspace, name, value)


def replace(workspace: Workspace, name: str, data: bytes) -> None:
    """All or nothing, for the user alone. It does not wait for the disk, so a key can afford it."""
    real = place(workspace, name)
    staged = f"{real}.{os.urandom(4).hex()}.tmp"
    try:
        with open(staged, "xb", opener=_private) as file:
            file.write(data)
        once_free(lambda: os.replace(staged, real))
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(staged)


def _as_lines(records: Iterable[Record]) -> bytes:
    return "".join(f"\n{json.dumps(record)}" for record in records).encode()  # None joins a half-written one.


def append(workspace: Workspace, name: str, records: Iterable[Record]) -> None:
    """To a log that any number of processes write at once. A read-only workspace keeps none."""
    with (
        contextlib.suppress(OSError, SquadmemError),
        open(place(workspace, name), "ab", 0, opener=_private) as log,
    ):
        log.write(_as_lines(records))


def rewrite(workspace: Workspace, name: str, records: Iterable[Record]) -> None:
    with contextlib.suppress(OSError, SquadmemError):
        replace(workspace, name, _as_lines(records))


def read(workspace: Workspace, name: str) -> bytes | None:
    try:
        return workspace.read_bytes(f"{LOCAL}/{name}")
    except UnreadableError:
        return None


def records(workspace: Workspace, name: str) -> list[Record]:
    """A log's, without any that is damaged."""
    return list(filter(None, map(parse_json, (read(workspace, name) or b"").splitlines())))


def load(workspace: Workspace, name: str) -> dict[str, Any]:
    return load_json(workspace, f"{LOCAL}/{name}")


def load_json(workspace: Workspace, path: str) -> dict[str, Any]:
    """One of our own JSON files. A missing or damaged one is empty."""
    try:
        return parse_json(workspace.read_bytes(path) or b"{}")
    except UnreadableError:
        return {}


def parse_json(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def forget(workspace: Workspace, name: str) -> None:
    if workspace.exists(f"{LOCAL}/{name}"):
        with contextlib.suppress(FileNotFoundError):
            once_free(lambda: os.unlink(place(workspace, name)))


def save_cues(workspace: Workspace, cues: bytes) -> None:
    with contextlib.suppress(OSError, SquadmemError):
        replace(workspace, CUES, cues)


def forget_cues(workspace: Workspace) -> None:
    with contextlib.suppress(OSError, SquadmemError):
        forget(workspace, CUES)


def take(workspace: Workspace, name: str) -> dict[str, Any] | None:
    """Load a file and remove it. Of several processes that try, one gets it."""
    value = load(workspace, name)
    try:
        os.unlink(workspace.locate(f"{LOCAL}/{name}"))
    except OSError:
        return None
    return value


def newest_first(workspace: Workspace, folder: str) -> list[str]:
    """The JSON files and logs in a local folder."""
    found = []
    for name in workspace.names(f"{LOCAL}/{folder}"):
        with contextlib.suppress(OSError, SquadmemError):
            changed = os.stat(workspace.locate(f"{LOCAL}/{folder}/{name}")).st_mtime_ns
            found.append((changed, f"{folder}/{name}"))
    return [name for _, name in sorted(found, reverse=True) if name.endswith((".json", ".jsonl"))]


def keep_newest(workspace: Workspace, folder: str, most: int) -> None:
    """Past twice `most` it forgets the older half, so that most calls only list the folder."""
    if len(workspace.names(f"{LOCAL}/{folder}")) > 2 * most:
        for old in newest_first(workspace, folder)[most:]:
            forget(workspace, old)
