"""The `squadmem-tui` command."""

import argparse
import contextlib
import gc
import os
import signal
import sys
from pathlib import Path

from squadmem import __version__
from squadmem.encoding import use_utf8
from squadmem.errors import NoWorkspaceError, SquadmemError, explain
from squadmem.model import Who
from squadmem.store import Store
from squadmem.text import printable


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "squadmem-tui",
        description="Read, close, search and age your agents' memory.",
        epilog="Press ? in the app for its keys.",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "root",
        nargs="?",
        metavar="ROOT",
        help="the workspace (default: SQUADMEM_ROOT, else the linked or the nearest one)",
    )
    where.add_argument("--demo", action="store_true", help="explore a throwaway workspace")
    parser.add_argument("--squad", metavar="NAME", help="start at this Squad")
    parser.add_argument("--version", action="version", version=f"squadmem {__version__}")
    return parser.parse_args()


def _start(arguments: argparse.Namespace, cleanup: contextlib.ExitStack) -> tuple[Path | None, str | None]:
    """The workspace and the Squad to open. With no workspace, the app offers to make one."""
    root, name = arguments.root, arguments.squad
    if arguments.demo:
        from squadmem.store.demo import throwaway_demo

        root, first = cleanup.enter_context(throwaway_demo())
        name = name or first
    try:
        store = Store.find(root and str(root), Who("script"))
    except NoWorkspaceError:
        if root:
            raise
        return None, None
    store.make_ready()
    if name:
        return store.root, store.browse.squad(name).name
    with contextlib.suppress(SquadmemError):  # A link that leads nowhere can be mended in the app.
        name = store.squad_at(Path.cwd())
    return store.root, name


def main() -> int:
    use_utf8()
    arguments = _arguments()
    gc.disable()  # Start-up makes only objects that stay. The app turns collection on after its first frame.
    with contextlib.ExitStack() as cleanup:
        try:
            root, squad = _start(arguments, cleanup)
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
        app = SquadmemApp(root, squad, cleanup)
        # Closing the terminal still removes the demo and remembers the place.
        for name in ("SIGHUP", "SIGTERM"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: sys.exit(1))
        app.run()
        return app.return_code or 0
