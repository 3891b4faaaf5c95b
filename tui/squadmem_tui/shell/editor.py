"""Opening a file at a line in the user's own editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

from textual.app import App

from squadmem.errors import SquadmemError

_PLUS_LINE = "vi vim nvim gvim nano pico emacs emacsclient micro kak joe mg gedit".split()


def command(file: str, line: int) -> list[str]:
    """`file` is absolute, so no editor takes it for an option."""
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    program, *options = (word.strip('"') for word in shlex.split(setting, posix=os.name != "nt"))
    found, name = shutil.which(program), Path(program).stem.lower()
    # Windows also looks in the current folder, which may be someone else's repository.
    if not found or not (os.path.isabs(found) or os.path.dirname(program)):
        raise SquadmemError(f"The editor {program!r} was not found. Set EDITOR to one that is installed.")
    if found.lower().endswith((".cmd", ".bat")) and set(file) & set('&|<>^%!"'):
        raise SquadmemError(
            "Windows would read part of this file's name as a command. Open it from the editor itself."
        )
    if name in ("code", "codium", "cursor"):
        return [found, *options, "--goto", f"{file}:{line}"]
    if name in ("hx", "subl", "zed"):
        return [found, *options, f"{file}:{line}"]
    if name in _PLUS_LINE:
        return [found, *options, f"+{line}", file]
    return [found, *options, file]


def edit(app: App[Any], file: str, line: int) -> None:
    arguments, failure = command(file, line), None
    with app.suspend():
        try:
            subprocess.run(arguments, check=False)
        except OSError as error:  # Raised inside the block, it would leave the screen dead.
            failure = error
    if failure:
        raise failure
