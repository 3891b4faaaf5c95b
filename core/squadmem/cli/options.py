"""The options that commands share, and the store that they work on."""

import argparse
import contextlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from squadmem import clients
from squadmem.cli.console import out_diff, progress_bar, say
from squadmem.errors import NoWorkspaceError, SquadmemError
from squadmem.linking.whereabouts import SURE_SIGNS, Signs
from squadmem.model import MAX_FILE, Who, agent_session
from squadmem.store import Store

if TYPE_CHECKING:
    from squadmem.store.changes import ChangeSet, Operation

Parser = argparse.ArgumentParser
Arguments = argparse.Namespace
Run = Callable[[Arguments], int | None]


def caller(arguments: Arguments) -> Who:
    """A person, or the agent whose shell this is."""
    session = getattr(arguments, "session", None) or agent_session()
    client = clients.in_this_shell()
    return Who("agent (command line)" if session or client else "command line", session, client=client)


def store_of(arguments: Arguments, who: Who | None = None) -> Store:
    return Store.find(arguments.root, who or caller(arguments), progress=progress_bar)


def store_if_any(arguments: Arguments, signs: Signs = SURE_SIGNS) -> Store | None:
    """For a command of the user's, which also works outside a workspace."""
    with contextlib.nullcontext() if arguments.root else contextlib.suppress(NoWorkspaceError):
        return Store.find(arguments.root, caller(arguments), signs, progress_bar)
    return None


def positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 10**12:
        raise argparse.ArgumentTypeError(f"{text.strip()!r} is not a whole number above zero")
    return int(text)


def reports(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def session_option(parser: Parser) -> None:
    parser.add_argument(
        "--session", metavar="ID", help="the agent session that is acting (default: this shell's)"
    )


def writes(parser: Parser, text: bool = False) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")
    if text:
        session_option(parser)
        parser.add_argument(
            "--allow-secrets", action="store_true", help="accept text that looks like a credential"
        )


def refuse_beside(parser: Parser, arguments: Arguments, option: str, *others: str) -> None:
    """An option that would be ignored is an error."""

    def given(name: str) -> bool:
        return bool(getattr(arguments, name.removeprefix("--").replace("-", "_")))

    if given(option) and (other := next(filter(given, others), None)):
        parser.error(f"{other} does not apply with {option}; leave one out")


def squad_argument(
    parser: Parser,
    name: str,
    purpose: str = "a name or a unique tail of one (default: this folder's Squad)",
    **options: Any,
) -> None:
    def names(prefix: str, parsed_args: Arguments, **_: object) -> list[str]:
        with contextlib.suppress(SquadmemError):
            found = [squad.name for squad in store_of(parsed_args).browse.tree().squads]
            return found + [name.rpartition("/")[2] for name in found] if prefix else found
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
    from squadmem import codec

    given = {key: value for key, value in flags.items() if value is not None}
    if not source:
        return given
    loaded = codec.parse(read_input(source), "The input" if source == "-" else source)
    if not isinstance(loaded, dict):
        return loaded
    if both := [key for key in given if key in loaded]:
        raise SquadmemError(f"{both[0]!r} is given both in the JSON and as an option. Give it once.")
    return loaded | given


def show_dry_run(change: "ChangeSet") -> None:
    if change.edits:
        out_diff(change.diff())
    say(*change.notices, "Dry run: nothing was written." if change.edits else "Nothing to change.")


def carry_out(
    operation: "Operation", arguments: Arguments, store: Store | None = None, undo_with: str = ""
) -> None:
    """Apply it and say what changed, or with --dry-run print its diff."""
    store, allow_secrets = store or store_of(arguments), getattr(arguments, "allow_secrets", False)
    if arguments.dry_run:
        show_dry_run(store.preview(operation, allow_secrets))
        return
    applied = store.apply(operation, allow_secrets)
    say(applied.summary())
    if applied.number:
        say(f"Take it back with `squadmem undo {applied.number}{undo_with}`.")
