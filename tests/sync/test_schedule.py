"""The cron lines, and our block of the crontab."""

import datetime as dt
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from clones import L1
from squadmem.sync import schedule
from support import Space


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_schedule_edits_only_its_own_block_and_its_lines_run(tmp_path, monkeypatch):
    space = Space(tmp_path / "it's 100% mine")
    table = tmp_path / "table"
    space.ok("new", "shop/web")
    (space.root / L1).unlink()
    fake = tmp_path / "bin/crontab"
    fake.parent.mkdir()
    fake.write_text(
        f'#!/bin/sh\nif [ "$1" = -l ]; then cat {shlex.quote(str(table))}; '
        f"else cat > {shlex.quote(str(table))}; fi\n"
    )
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", f"{fake.parent}:{os.environ['PATH']}")
    assert "was not changed" in space.refused("schedule", "--install")
    assert not table.exists()
    table.write_text("1 2 3 4 5 mine\n")
    for _ in range(2):
        space.ok("schedule", "--install")
    assert table.read_text() == "1 2 3 4 5 mine\n" + space.ok("schedule")
    daily, weekly = (line for line in table.read_text().splitlines() if sys.executable in line)
    assert daily.startswith("0 3 * * * ")
    assert weekly.startswith("0 2 * * 1 ")
    assert "100\\%" in daily
    subprocess.run(["/bin/sh", "-c", daily[10:].replace("\\%", "%")], env={}, check=True)
    assert (space.root / L1).exists()
    space.ok("schedule", "--remove")
    assert table.read_text() == "1 2 3 4 5 mine\n"


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX PATH")
def test_cron_gets_the_users_path_and_of_a_long_one_what_git_names(space, tmp_path, monkeypatch):
    folders = [tmp_path / f"{n}{'x' * 80}" for n in range(30)]
    for folder in folders:
        folder.mkdir()
    helper = folders[-1] / "git-credential-vault"
    helper.touch(0o755)
    space.git("config", "--global", "credential.https://host.test.helper", "vault --quiet")
    monkeypatch.setenv("PATH", ":".join([".", *map(str, folders), os.environ["PATH"]]))
    line = space.ok("schedule").splitlines()[3]
    path = shlex.split(line)[5].removeprefix("PATH=").split(":")
    assert len(line) < 1000
    assert path[0] == str(folders[0])
    assert str(helper.parent) in path


def task_of(line):
    """What schtasks is given for /TR, once cmd.exe and then the program have read the line."""
    quoted, read = False, ""
    for piece in re.findall(r"\^.|.", line):
        assert quoted or piece not in "&|<>", line
        quoted ^= piece == '"'
        read += piece if quoted else piece[-1]
    return read.partition(' /TR "')[2][:-1].replace('\\"', '"')


@pytest.mark.parametrize(
    "name", ["R&D", "R & D (new)", "100%", "it's", "long " * (24 if os.name == "nt" else 45) + "name"]
)
def test_the_schtasks_lines_survive_any_path(tmp_path, monkeypatch, name):
    monkeypatch.setattr("platformdirs.user_data_dir", lambda *_: tmp_path / "A & B")
    workspace = Space(tmp_path / name).store.workspace()
    for line in schedule.windows_commands(workspace, dt.datetime.now()).splitlines()[1:]:
        task = task_of(line)
        assert len(task) <= 261
        assert not set(task) & set("'%")
        if task.endswith('.cmd"'):
            task = Path(task.strip('"')).read_text(encoding="utf-8").replace("%%", "%")
        assert task.rstrip().rstrip('"').endswith(str(workspace.root))
