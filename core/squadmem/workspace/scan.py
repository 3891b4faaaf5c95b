"""Every memory file with its signature: the quick way to tell what changed."""

import marshal
from collections.abc import Iterator

from squadmem.workspace.layout import FOLDER_KINDS, PLAN_FOLDERS
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import listings
from squadmem.workspace.walk import File, Walk

# Name, size, modification time and change time. No program can set the last, so an edit
# that keeps the size and restores the mtime still shows, except on Windows, which has no change time.
Signature = tuple[str, int, int, int]


def pack(files: list[Signature]) -> bytes:
    """Packed, a whole folder compares at once."""
    return marshal.dumps(files, 2)  # Later versions encode object identity, which varies between runs.


def unpack(packed: bytes | None) -> list[Signature]:
    files: list[Signature] = marshal.loads(packed) if packed else []
    return files


def is_settled(file: Signature, scanned_at: int) -> bool:
    """A file changed within one tick of the disk's clock may change again unseen, so it is read again."""
    _, _, modified, changed = file
    is_coarse = changed % 10_000_000 == 0
    tick = 2_000_000_000 if is_coarse else 30_000_000
    latest = max(changed, min(modified, scanned_at + tick))
    return abs(scanned_at - latest) >= tick


def signatures(entries: list[File]) -> list[Signature]:
    files = []
    for entry in entries:
        try:
            info = entry.stat()
        except OSError:  # Gone, or a broken link: reading it says which.
            files.append((entry.name, 0, 0, 0))
        else:
            files.append((entry.name, info.st_size, info.st_mtime_ns, info.st_ctime_ns))
    return files


def plans_folder(workspace: Workspace) -> str:
    return next((folder for folder in PLAN_FOLDERS if workspace.exists(folder)), PLAN_FOLDERS[0])


def _folders(walk: Walk) -> Iterator[tuple[str, list[File]]]:
    for _, listing in listings(walk):
        yield from listing
    tops = [folder for folder in FOLDER_KINDS if folder not in PLAN_FOLDERS]
    for top in (*tops, plans_folder(walk.workspace), *walk.workspace.settings.extra_folders):
        if walk.enters(top):
            yield from walk.below(top)


def scan(walk: Walk) -> dict[str, bytes]:
    """The packed signatures of each folder that holds memory."""
    return {folder: pack(signatures(entries)) for folder, entries in _folders(walk) if entries}


def memory_paths(walk: Walk) -> list[str]:
    return sorted({f"{folder}/{entry.name}" for folder, entries in _folders(walk) for entry in entries})


def changed_bytes(now: dict[bytes, bytes], then: dict[bytes, bytes]) -> int:
    """About how much text is in the files that are new, changed or gone."""
    total = 0
    for folder in now.keys() | then.keys():
        if now.get(folder) != then.get(folder):
            differing = set(unpack(now.get(folder))) ^ set(unpack(then.get(folder)))
            total += sum({name: size for name, size, _, _ in sorted(differing)}.values())
    return total
