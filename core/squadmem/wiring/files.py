"""Editing an agent's settings, and writing the files that are wholly ours."""

import copy
import json
import re
from collections.abc import Callable
from typing import Any

from squadmem import codec
from squadmem.changes.changeset import Planner
from squadmem.errors import SquadmemError
from squadmem.text import checksum

_MARK = re.compile(r"\n(?:<!--|#) squadmem:installed (\w+)(?: -->)?\s*\Z")
_LEFT_EMPTY: tuple[object, ...] = ({}, {"version": 1})  # Cursor's hooks need a version.


def _parsed(text: str, path: str) -> Any:
    if path.endswith(".toml"):
        import tomlkit

        try:
            return tomlkit.parse(text)
        except tomlkit.exceptions.TOMLKitError as error:
            raise SquadmemError(f"{path} is not valid TOML: {error}. Fix it first.") from None
    if re.search(r"(?m)^\s*(?:{\s*)?/[/*]", text):
        raise SquadmemError(
            f"{path} has comments, which squadmem would lose. Take them out, or name only the other agents."
        )
    return codec.parse(text.encode(), path) if text.strip() else {}


def looked_at(files: Planner, path: str, look: Callable[[Any], Any]) -> Any:
    """What `look` finds in the settings, or makes of them."""
    try:
        return look(_parsed(files.read(path), path))
    except (TypeError, AttributeError, KeyError):
        raise SquadmemError(f"{path} is not laid out as its agent documents it. Fix it first.") from None


def edit(files: Planner, path: str, change: Callable[[Any], None]) -> None:
    text = files.read(path)

    def changed(table: Any) -> str:
        before = copy.deepcopy(table)
        change(table)
        if table == before:
            return text
        if path.endswith(".toml"):
            written = str(table.as_string()).rstrip("\n")
            return written + "\n" if written else ""
        if table in _LEFT_EMPTY:
            return ""
        indent = re.search(r"^[ \t]+", text, re.MULTILINE)
        ending = "\n" if text.endswith("\n") or not text else ""
        return json.dumps(table, indent=indent[0] if indent else 2, ensure_ascii=text.isascii()) + ending

    if (new := looked_at(files, path, changed)) == text:
        return
    if new:
        files.write(path, new)
    elif (files.workspace.root / path).is_symlink():  # The link is the user's, so it stays.
        files.write(path, "" if path.endswith(".toml") else "{}\n")
    else:
        files.put(path, None)


def put_own(files: Planner, path: str, text: str | None) -> None:
    """Write it, or remove it, unless the user has written there."""
    old = files.read(path)
    mark = _MARK.search(old)
    if old.strip() and not (mark and mark[1] == checksum(old[: mark.start()])):
        files.notices.append(f"{path} holds your own text, so it stays as it is.")
    elif text is None:
        files.put(path, None)
    else:
        line = f"squadmem:installed {checksum(text)}"
        files.write(path, f"{text}\n<!-- {line} -->\n" if path.endswith(".md") else f"{text}\n# {line}\n")
