"""Work in another process, which may outlive the command, hook or app that starts it."""

import sys

from squadmem.workspace.root import Workspace


def command_for(workspace: Workspace, module: str) -> list[str]:
    return [sys.executable, "-P", "-X", "utf8", "-m", module, str(workspace.root)]


def detach(command: list[str]) -> None:
    import subprocess

    subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # A hidden console, which git then shares.
    )
