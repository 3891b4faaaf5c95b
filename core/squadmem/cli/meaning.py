"""meaning."""

from functools import partial

from squadmem.cli.console import out, out_json, say, show_progress
from squadmem.cli.options import Arguments, Parser, Run, reports, store_if_any, writes
from squadmem.linking.whereabouts import ANY_SIGNS
from squadmem.store import meaning


def meaning_command(parser: Parser) -> Run:
    parser.add_argument(
        "action",
        choices=("on", "off", "status"),
        help=f"for this user. `on` needs the `meaning` extra, and fetches {meaning.DOWNLOAD_MB} MB once",
    )
    parser.add_argument(
        "--from", dest="source", metavar="DIR", help="a folder with the model's files, in place of its hub"
    )
    reports(parser)
    writes(parser)

    def run(arguments: Arguments) -> int:
        if arguments.source and arguments.action != "on":
            parser.error("--from applies only to on")
        if arguments.json and arguments.action != "status":
            parser.error("--json applies only to status")
        if arguments.dry_run and arguments.action == "status":
            parser.error("--dry-run applies only to on and off")
        if arguments.action == "status":
            return _status(arguments)
        (_on if arguments.action == "on" else _off)(arguments)
        return 0

    return run


def _on(arguments: Arguments) -> None:
    source = arguments.source or ""
    say(meaning.what_it_takes(source) or "The model is here already.")
    if arguments.dry_run:
        say("Dry run: nothing was fetched.")
        return
    store = store_if_any(arguments, ANY_SIGNS)
    meaning.turn_on(partial(show_progress, "MB"), source)
    if store:
        say("Preparing this workspace. You can search meanwhile, or stop it and it goes on later.")
        store.meaning.prepare(partial(show_progress, "entries"))
    say("Search by meaning is on.")


def _off(arguments: Arguments) -> None:
    if arguments.dry_run:
        say("Dry run: nothing was changed.")
    else:
        say(f"Search by meaning is off. To free the model's space, delete {meaning.turn_off()}.")


def _status(arguments: Arguments) -> int:
    store = store_if_any(arguments, ANY_SIGNS)
    status = store.meaning.status() if store else meaning.status()
    if arguments.json:
        out_json(status._asdict())
    elif not status.on:
        out("Search by meaning is off. `squadmem meaning on` turns it on.")
    else:
        out(f"Search by meaning is on, with {status.model} in {status.folder}.")
        if status.entries is not None:
            out(f"{status.ready:,} of this workspace's {status.entries:,} entries are ready.")
        if status.problem:
            out((status.problem, "red"))
    return int(bool(status.problem))
