"""The `squadmem-tui` command."""

import argparse
import contextlib
import gc
import os
import signal
import sys
from pathlib import Path

from squadmem import __version__
from squadmem.changes.apply import recover
from squadmem.errors import NoWorkspaceError, SquadmemError, explain
from squadmem.text import printable
from squadmem.workspace.encoding import use_utf8
from squadmem.workspace.root import find_workspace
from squadmem.workspace.tree import find_squad, squad_at


def main() -> int:
    use_utf8()
    parser = argparse.ArgumentParser(
        "squadmem-tui",
        description="Read, close, search and age your agents' memory.",
        epilog="Press ? in the app for its keys.",
    )
    parser.add_argument(
        "root",
        nargs="?",
        metavar="ROOT",
        help="the workspace (default: SQUADMEM_ROOT, else the nearest one upwards)",
    )
    parser.add_argument("--squad", metavar="NAME", help="start at this Squad")
    parser.add_argument("--demo", action="store_true", help="explore a throwaway workspace")
    parser.add_argument("--version", action="version", version=f"squadmem {__version__}")
    arguments = parser.parse_args()

    gc.disable()  # Start-up makes only objects that stay. The app turns collection on after its first frame.
    with contextlib.ExitStack() as cleanup:
        try:
            workspace = None
            if arguments.demo:
                from squadmem.demo import throwaway

                workspace = cleanup.enter_context(throwaway())
            else:
                with contextlib.suppress(*([] if arguments.root else [NoWorkspaceError])):
                    workspace = find_workspace(arguments.root)
            squad = None
            if workspace:
                recover(workspace)
                _ = workspace.settings  # A broken settings file is better reported here than in a notice.
                name = arguments.squad or ("produto/loja/frontend" if arguments.demo else None)
                squad = find_squad(workspace, name) if name else squad_at(workspace, Path.cwd())
        except (SquadmemError, OSError) as error:
            print(printable(f"squadmem-tui: {explain(error)}"), file=sys.stderr)
            return 1
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            print("squadmem-tui: this needs a terminal. In a script, use `squadmem`.", file=sys.stderr)
            return 1

        os.environ.setdefault("TEXTUAL_FPS", "200")  # A frame then follows its key within 5 ms, not 16.
        from squadmem_tui.app import SquadmemApp

        # Indexing runs in a thread, and must hand the interpreter back to the screen quickly.
        sys.setswitchinterval(0.0005)
        app = SquadmemApp(workspace, squad and squad.name, cleanup)
        # Closing the terminal still removes the demo and remembers the place.
        for name in ("SIGHUP", "SIGTERM"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: sys.exit(1))
        app.run()
        return app.return_code or 0
