"""The lines that run the nightly aggregation and the weekly decay, and our block of the crontab."""

import datetime as dt
import os
import re
import shlex
import shutil
import subprocess
import zlib

from squadmem.errors import SquadmemError
from squadmem.text import one_line, printable
from squadmem.workspace.root import SELF, Workspace


def _commands(workspace: Workspace) -> tuple[list[str], list[str]]:
    root = str(workspace.root)
    if "\n" in root or printable(root) != root:
        raise SquadmemError(
            "The workspace's path holds a control character, which no scheduler accepts. Rename it."
        )
    return [*SELF, "nightly", "--root", root], [*SELF, "nightly", "--decay", "--root", root]


def _name(workspace: Workspace) -> str:
    return f"squadmem-{zlib.crc32(os.fsencode(workspace.root)):08x}"


def _zone(now: dt.datetime) -> str:
    return f"Times are this machine's local time, now {now:%Z} (UTC{now:%z})."


def cron_block(workspace: Workspace, now: dt.datetime) -> str:
    git_folder = os.path.dirname(shutil.which("git") or "/usr/bin/git")
    path = ":".join(dict.fromkeys([git_folder, "/usr/bin", "/bin"]))
    # cron reads % as a line end, and hands `\%` on as a plain %.
    daily, weekly = (
        f"PATH={shlex.quote(path)} {shlex.join(command)} >/dev/null".replace("%", "\\%")
        for command in _commands(workspace)
    )
    name = _name(workspace)
    return f"# BEGIN {name}\n# {_zone(now)}\n0 3 * * * {daily}\n0 2 * * 1 {weekly}\n# END {name}\n"


def windows_commands(workspace: Workspace, now: dt.datetime) -> str:
    daily, weekly = (subprocess.list2cmdline(command).replace('"', '\\"') for command in _commands(workspace))
    name = _name(workspace)
    return (
        f"REM For cmd.exe. {_zone(now)}\n"
        f'schtasks /Create /F /TN {name}-nightly /SC DAILY /ST 03:00 /TR "{daily}"\n'
        f'schtasks /Create /F /TN {name}-decay /SC WEEKLY /D MON /ST 02:00 /TR "{weekly}"\n'
    )


def _crontab(argument: str, feed: bytes = b"") -> bytes:
    program = shutil.which("crontab")
    if not program:
        raise SquadmemError(
            "There is no crontab program here. Give the output of `squadmem schedule` to your scheduler."
        )
    done = subprocess.run([program, argument], input=feed, capture_output=True, check=False)
    # Any other failure to list must stop us, or the user's lines would be replaced by ours alone.
    if done.returncode and not (argument == "-l" and b"no crontab" in done.stderr.lower()):
        raise SquadmemError(
            f"crontab failed, and was not changed: {one_line(done.stderr.decode(errors='replace'))}"
        )
    return done.stdout


def edit_crontab(workspace: Workspace, block: str, dry_run: bool = False) -> str:
    """Replace this workspace's block, or remove it if `block` is empty. Gives the whole new crontab."""
    old = os.fsdecode(_crontab("-l"))
    name = _name(workspace)
    ours = re.search(rf"^# BEGIN {name}\n(?:(?!# BEGIN ).*\n)*?# END {name}$\n?", old, re.MULTILINE)
    start, end = ours.span() if ours else (len(old), len(old))
    before, after = old[:start], old[end:]
    if block and before and not before.endswith("\n"):
        before += "\n"
    new = before + block + after
    if new != old and not dry_run:
        _crontab("-", os.fsencode(new))
    return new
