"""The options that commands share, and what each sets in motion."""

import argparse
import contextlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from squadmem.cli.console import out_diff, say
from squadmem.errors import SquadmemError
from squadmem.workspace.root import LOCAL, MAX_FILE, Workspace, find_workspace

if TYPE_CHECKING:
    from squadmem.changes.changeset import ChangeSet

Parser = argparse.ArgumentParser
Arguments = argparse.Namespace
Run = Callable[[Arguments], int | None]
ACTOR = "command line"


def workspace_of(arguments: Arguments) -> Workspace:
    workspace = find_workspace(arguments.root)
    if workspace.exists(f"{LOCAL}/pending"):
        from squadmem.changes.apply import recover

        recover(workspace)
    return workspace


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**12:
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a whole number above zero")
    return int(text)


def reports(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def writes(parser: Parser, text: bool = False) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")
    if text:
        parser.add_argument(
            "--allow-secrets", action="store_true", help="accept text that looks like a credential"
        )


def squad_argument(
    parser: Parser,
    name: str,
    purpose: str = "a name or a unique tail of one (default: this folder's Squad)",
    **options: Any,
) -> None:
    def names(prefix: str, parsed_args: Arguments, **_: object) -> list[str]:
        from squadmem.workspace.tree import squads

        with contextlib.suppress(SquadmemError):
            found = [squad.name for squad in squads(find_workspace(parsed_args.root))]
            return found + [name.rpartition("/")[2] for name in found if prefix]
        return []

    action = parser.add_argument(name, metavar="SQUAD", help=purpose, **options)
    action.completer = names  # type: ignore[attr-defined]


def read_input(source: str) -> bytes:
    """A file, or standard input for `-`."""
    with contextlib.nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file:
        data = file.read(MAX_FILE + 1)
    if len(data) > MAX_FILE:
        raise SquadmemError(f"The input is larger than {MAX_FILE >> 20} MB.")
    return data


def json_input(source: str | None, flags: dict[str, object]) -> object:
    """The JSON of `--from`, with the flags that were given added."""
    from squadmem.changes.request import load

    given = {key: value for key, value in flags.items() if value is not None}
    loaded = load(read_input(source), "The input" if source == "-" else source) if source else {}
    if both := [key for key in given if isinstance(loaded, dict) and key in loaded]:
        raise SquadmemError(f"{both[0]!r} is given both in the JSON and as an option. Give it once.")
    return loaded | given if isinstance(loaded, dict) else loaded


def write(arguments: Arguments, workspace: Workspace, plan: Callable[[], "ChangeSet"]) -> None:
    """Apply a plan, or with --dry-run print its diff."""
    from squadmem.changes import secrets
    from squadmem.changes.apply import commit

    allow = getattr(arguments, "allow_secrets", False)
    if arguments.dry_run:
        change = plan()
        secrets.refuse({} if allow else change.typed)
        if change.edits:
            out_diff(change.diff())
        say(*change.notices, "Dry run: nothing was written." if change.edits else "Nothing to change.")
    else:
        applied = commit(workspace, plan, ACTOR, allow)
        say(
            applied.summary(),
            *([f"Take it back with `squadmem undo {applied.number}`."] if applied.number else []),
        )
