"""Carrying a suite to another machine as one zip."""

import io
import os
import stat
import zipfile
import zlib

from squadmem.errors import SquadmemError
from squadmem.model import MAX_FILE
from squadmem.plans.suite import Suite
from squadmem.workspace.layout import check_name
from squadmem.workspace.root import Workspace, is_a_link

MOST_FILES = 5000
_LITTER = ("__MACOSX", ".DS_Store", ".git")


def export(workspace: Workspace, suite: Suite) -> bytes:
    """The suite's own files. Links are left out, since what they lead to may be private."""
    packed, top = io.BytesIO(), workspace.locate(suite.folder)
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder, folders, files in os.walk(top):
            own = (name for name in folders if not is_a_link(os.path.join(folder, name)))
            folders[:] = sorted(name for name in own if name not in _LITTER)
            for name in sorted(files):
                real = os.path.join(folder, name)
                if name not in _LITTER and stat.S_ISREG(os.lstat(real).st_mode):
                    inner = os.path.relpath(real, top).replace(os.sep, "/")
                    archive.writestr(
                        f"{suite.name}/{inner}", workspace.read_bytes(f"{suite.folder}/{inner}") or b""
                    )
    return packed.getvalue()


def _members(data: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [info for info in archive.infolist() if not info.is_dir()]
            if len(members) > MOST_FILES or sum(info.file_size for info in members) > MAX_FILE:
                raise SquadmemError(
                    f"The zip holds more than {MOST_FILES:,} files or {MAX_FILE >> 20} MB, "
                    "which no plan does."
                )
            files = {}
            for info in members:
                name = info.filename.replace("\\", "/")
                if stat.S_ISLNK(info.external_attr >> 16):
                    raise SquadmemError(f"The zip holds a link, {name!r}. Export the plan again.")
                if not name.startswith("__MACOSX/") and not name.endswith(".DS_Store"):
                    with archive.open(info) as member:
                        files[name] = member.read(info.file_size)
            return files
    except (zipfile.BadZipFile, RuntimeError, EOFError, ValueError, zlib.error) as error:
        raise SquadmemError(
            f"That is not a readable zip ({error}). Make one with `squadmem plan export`."
        ) from None


def unpack(data: bytes) -> tuple[str, dict[str, bytes]]:
    """The suite's name, and its files by their path inside it."""
    files = _members(data)
    for path in files:
        for part in path.split("/"):
            visible = part if part.lower() == ".git" else part.removeprefix(".")
            check_name(visible, f"part of {path!r} in the zip")
    tops = {path.partition("/")[0] for path in files}
    inside = {path.partition("/")[2]: content for path, content in files.items()}
    if len(tops) != 1 or "progress.md" not in map(str.lower, inside):
        raise SquadmemError(
            "The zip must hold one folder with a PROGRESS.md in it. Make one with `squadmem plan export`."
        )
    return tops.pop(), inside
