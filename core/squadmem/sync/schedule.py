"""The lines that run the nightly aggregation and the weekly decay, and our block of the crontab."""

import datetime as dt
import os
import re
import shlex
import shutil
import subprocess
import zlib
from pathlib import Path

import platformdirs

from squadmem.errors import SquadmemError
from squadmem.text import one_line, printable
from squadmem.workspace import git
from squadmem.workspace.root import SELF, Workspace

_CRON_LIMIT = 950  # Bytes. Vixie cron and its heirs take a command of 1,000.
_TASK_LIMIT = 250  # schtasks takes 261 characters.
_PROGRAM_SETTINGS = r"^(credential.*helper|filter\..*|gpg.*program|core\.sshcommand)$"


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
    commands = [shlex.join(command) for command in _commands(workspace)]
    path = _path_within(_CRON_LIMIT - len(os.fsencode(commands[1])), workspace)
    # cron reads % as a line end, and hands `\%` on as a plain %.
    daily, weekly = (f"PATH={path} {command} >/dev/null".replace("%", "\\%") for command in commands)
    name = _name(workspace)
    return f"# BEGIN {name}\n# {_zone(now)}\n0 3 * * * {daily}\n0 2 * * 1 {weekly}\n# END {name}\n"


def _path_within(size: int, workspace: Workspace) -> str:
    """The user's PATH, for git's helpers, filters and hooks. If it is too long, what git names stays."""
    listed = dict.fromkeys([*os.get_exec_path(), "/usr/bin", "/bin"])
    folders = [one for one in listed if os.path.isabs(one) and os.path.isdir(one) and one.isprintable()]
    named = git.ask(workspace.root, "config", "--get-regexp", _PROGRAM_SETTINGS) or ""
    words = {"git", "git-lfs", "ssh", "gpg", "sh", *re.findall(r"[\w.+-]+", named)}
    programs = (shutil.which(prefix + word) for word in words for prefix in ("", "git-credential-"))
    needed = {os.path.dirname(program) for program in programs if program}
    spare = [folder for folder in folders if os.path.normpath(folder) not in needed]
    while spare and len(os.fsencode(shlex.quote(":".join(folders)))) > size:
        folders.remove(spare.pop())
    return shlex.quote(":".join(folders))


def windows_commands(workspace: Workspace, now: dt.datetime) -> str:
    times = {"nightly": "/SC DAILY /ST 03:00", "decay": "/SC WEEKLY /D MON /ST 02:00"}
    lines = [f"REM For cmd.exe. {_zone(now)}\n"]
    for (task, when), command in zip(times.items(), _commands(workspace), strict=True):
        name = f"{_name(workspace)}-{task}"
        lines.append(f"schtasks /Create /F /TN {name} {when} /TR {_task(name, command)}\n")
    return "".join(lines)


def _task(name: str, command: list[str]) -> str:
    """A command that /TR would cut or alter goes into a batch file: it reads ' as " and expands %."""
    line = subprocess.list2cmdline(command)
    if len(line) > _TASK_LIMIT or re.search("['%]", line):
        file = Path(platformdirs.user_data_dir("squadmem", False), f"{name}.cmd")
        quoted = " ".join(f'"{word}"' for word in command).replace("%", "%%")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(f"@chcp 65001 >nul\r\n@{quoted}\r\n".encode())
        line = f'"{file}"'
    # To cmd.exe even an escaped quote ends the quoted part, and leaves any & after it bare.
    parts = line.split('"')
    parts[1::2] = [re.sub(r"[&|<>^()]", r"^\g<0>", part) for part in parts[1::2]]
    return '"' + '\\"'.join(parts) + '"'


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
