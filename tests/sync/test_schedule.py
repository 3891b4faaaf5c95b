"""The cron lines, and our block of the crontab."""

import os
import shlex
import subprocess
import sys

import pytest

from clones import L1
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
