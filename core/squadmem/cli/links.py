"""link and unlink."""

import contextlib
import os
import sys
from pathlib import Path

from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    caller,
    carry_out,
    refuse_beside,
    reports,
    squad_argument,
    store_of,
    writes,
)
from squadmem.errors import NoWorkspaceError, SecretError, SquadmemError, UnknownError
from squadmem.operations.link import Link, code_folder
from squadmem.operations.unlink import Unlink
from squadmem.store import Store
from squadmem.store.links import FIRST_WORKSPACE, known_workspaces, linked_workspace, lost_workspaces
from squadmem.text import printable, quoted


def link_command(parser: Parser) -> Run:
    squad_argument(parser, "squad", "the Squad (default: the one that the workspace has for it)", nargs="?")
    parser.add_argument("--list", action="store_true", help="list the workspace's links")
    parser.add_argument(
        "--yes", action="store_true", help="make what is missing, wire the agents and import, unasked"
    )
    reports(parser)
    writes(parser)

    def run(arguments: Arguments) -> None:
        refuse_beside(parser, arguments, "--list", "squad", "--yes", "--dry-run")
        if arguments.list:
            _list(_listed_workspace(arguments), arguments.json)
        elif arguments.json:
            parser.error("--json applies only with --list")
        else:
            _link(arguments, os.getcwd())

    return run


def unlink_command(parser: Parser) -> Run:
    writes(parser)

    def run(arguments: Arguments) -> None:
        store = store_of(arguments)  # Afterwards this folder no longer leads to it.
        carry_out(Unlink(os.getcwd()), arguments, store, undo_with=f" --root {quoted(str(store.root))}")

    return run


def _listed_workspace(arguments: Arguments) -> Store:
    """This folder's, or else the only one that the user has."""
    try:
        return store_of(arguments)
    except NoWorkspaceError:
        if arguments.root or len(known := known_workspaces()) != 1:
            raise
        return Store.at(known[0], caller(arguments))


def _list(store: Store, as_json: bool) -> None:
    listed = store.links.listed()
    if as_json:
        out_json([link._asdict() for link in listed])
        return
    if not listed:
        say("Nothing is linked. Run `squadmem link TIME/SQUAD` in a code repository.")
    width = max((len(link.squad) for link in listed), default=0)
    for link in listed:
        out(
            (link.squad.ljust(width), "bold"),
            f"  {link.label}  ",
            (", ".join(link.checkouts), "dim"),
            ("  (this Squad is gone)" if link.gone else "", "red"),
        )


def _agreed(question: str, arguments: Arguments) -> bool:
    """Without a terminal, only --yes agrees."""
    if arguments.yes or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return bool(arguments.yes)
    print(printable(f"{question} [Y/n] "), end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().lower() in ("\n", "y\n", "yes\n", "s\n", "sim\n")


def _link(arguments: Arguments, folder: str) -> None:
    code_folder(folder)  # Refused before anything is made.
    store = _workspace(arguments, folder)
    name = arguments.squad or store.squad_at(Path(folder))
    if not name:
        raise SquadmemError("Name the Squad, as in `squadmem link shop/web`.")
    carry_out(Link(folder, name, create=_is_to_be_made(store, name, arguments)), arguments, store)
    if arguments.dry_run:
        return
    store.links.adopt(folder)
    say(f"Commands here now work on {store.browse.squad(name).name}, in {store.root}.")
    _offer_wiring(arguments)
    _offer_import(store, folder, name, arguments)


def _workspace(arguments: Arguments, folder: str) -> Store:
    """Only the user names it. Whatever the repository holds that looks like one is passed over."""
    root = arguments.root or os.environ.get("SQUADMEM_ROOT") or linked_workspace(folder)
    known = [] if root else known_workspaces()
    if len(known) > 1:
        raise SquadmemError(f"Name the workspace with --root. You have {', '.join(known)}.")
    store = Store.at(os.path.expanduser(root or next(iter(known), FIRST_WORKSPACE)), caller(arguments))
    if (root or known) and store.root.is_dir():
        return store
    say(*lost_workspaces())
    question = f"{'Use' if store.root.exists() else 'Make'} {store.root} for your memory?"
    if not _agreed(question, arguments):
        raise SquadmemError(f"Name an existing workspace with --root, or pass --yes to use {store.root}.")
    if not arguments.dry_run:
        say(f"The workspace is ready in {store.root}.", *store.make_workspace())
    return store


def _is_to_be_made(store: Store, name: str, arguments: Arguments) -> bool:
    try:
        store.browse.squad(name)
    except UnknownError as error:
        if "/" not in name.strip("/"):
            raise SquadmemError(f"{error} To make one, name it as TIME/SQUAD.") from None
        if not _agreed(f"There is no Squad {name}. Make it?", arguments):
            raise SquadmemError(
                f"{error} Make it with `squadmem new {quoted(name)}`, or pass --yes."
            ) from None
        return True
    return False


def _offer_wiring(arguments: Arguments) -> None:
    from squadmem.store import wiring

    if wiring.is_wired_for_the_user():
        return
    if _agreed(
        "Wire Claude Code, Codex, Gemini CLI and any other agent found, in your own settings?", arguments
    ):
        try:
            say(wiring.for_the_user((), install=True).summary(most=30))
        except SquadmemError as error:  # The link is made all the same.
            say(f"No agent was wired. {error} Then run `squadmem agents install --user [AGENT…]`.")
    else:
        say("To wire your agents, run `squadmem agents install --user`.")


def _offer_import(store: Store, folder: str, squad: str, arguments: Arguments) -> None:
    from squadmem.operations.import_memory import ImportMemory

    operation, found = ImportMemory(folder, squad), []
    with contextlib.suppress(SquadmemError):  # Too large to look through.
        found = store.links.importable(folder)
    if not found or not store.preview(operation, allow_secrets=True).edits:
        return
    if _agreed(f"Import {', '.join(found)}?", arguments):
        try:
            carry_out(operation, arguments, store)
        except SecretError as error:  # The link is made all the same.
            say(f"Nothing was imported. {error} If it is safe, run `squadmem import . --allow-secrets`.")
    else:
        say(f"It has {', '.join(found)}. `squadmem import . --dry-run` shows what would come in.")
