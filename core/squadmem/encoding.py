"""UTF-8 for file names, arguments and the standard streams, under any locale."""

import io
import os
import sys


def use_utf8() -> None:
    """Call first. Python fixes its file name encoding at start-up, so changing it means starting again."""
    if sys.getfilesystemencoding() != "utf-8":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
