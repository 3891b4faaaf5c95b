"""A program in a real pseudo-terminal, timed by what it writes. POSIX only."""

import contextlib
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>$ ]*[A-Za-z]")


class Terminal:
    def __init__(self, command, size=(140, 45)):
        self.leader, follower = pty.openpty()
        fcntl.ioctl(follower, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = os.environ | {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "COLUMNS": str(size[0]),
            "LINES": str(size[1]),
        }
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command, stdin=follower, stdout=follower, stderr=follower, env=env, start_new_session=True
        )
        os.close(follower)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.leader)

    def send(self, keys):
        self.started = time.perf_counter()
        os.write(self.leader, keys.encode())

    def until(self, *texts, timeout=120):
        """Seconds from the launch or the last key until all these texts have been written."""
        seen = b""
        while not all(text.encode() in _ESCAPES.sub(b"", seen) for text in texts):
            if not select.select([self.leader], [], [], timeout)[0]:
                raise TimeoutError(f"{texts} never appeared")
            seen = seen[-300_000:] + os.read(self.leader, 1 << 20)
        return time.perf_counter() - self.started

    def exit_code(self):
        """Wait for it to end. What it still writes is read, since it would wait for that."""
        with contextlib.suppress(OSError):
            while select.select([self.leader], [], [], 30)[0] and os.read(self.leader, 1 << 20):
                pass
        return self.process.wait(30)

    def quiet(self, pause=0.25):
        """Seconds from the last key until the last thing that it made the program draw."""
        last = self.started
        while select.select([self.leader], [], [], pause)[0]:
            os.read(self.leader, 1 << 20)
            last = time.perf_counter()
        return last - self.started

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def idle(self):
        """Wait for background work, such as indexing, to end."""
        before = -1
        tasks = Path(f"/proc/{self.process.pid}/task")
        while self.cpu_seconds() - before > 0.02 or any(
            file.read_text() for file in tasks.glob("*/children")
        ):
            before = self.cpu_seconds()
            self.quiet(0.6)

    def megabytes(self, field="VmHWM"):
        return (
            int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1])
            / 1024
        )
