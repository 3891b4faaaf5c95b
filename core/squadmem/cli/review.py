"""review."""

from squadmem.cli.console import out, out_json, progress_bar, say
from squadmem.cli.options import Arguments, Parser, Run, refuse_beside, reports, store_of
from squadmem.errors import unknown
from squadmem.store import Store
from squadmem.store.review import KINDS, Item
from squadmem.text import plural


def review_command(parser: Parser) -> Run:
    parser.add_argument("--kind", choices=KINDS, action="append", metavar="K", help=", ".join(KINDS))
    parser.add_argument(
        "--keep", nargs="+", metavar="KEY", help="settle these as they are, or dismiss a draft"
    )
    reports(parser)

    def run(arguments: Arguments) -> None:
        refuse_beside(parser, arguments, "--keep", "--json")
        store = store_of(arguments)
        waiting = store.review.waiting(arguments.kind or KINDS, progress_bar)
        if arguments.keep:
            _keep(store, waiting, arguments.keep)
        elif arguments.json:
            out_json([item.fields() for item in waiting])
        else:
            _print(waiting)

    return run


def _keep(store: Store, waiting: list[Item], keys: list[str]) -> None:
    by_key = {item.key: item for item in waiting}
    if missing := next((key for key in keys if key not in by_key), None):
        raise unknown("item", missing, list(by_key), "`squadmem review` prints their keys.")
    applied = store.review.keep([by_key[key] for key in keys])
    say(f"Settled {plural(len(keys), 'item')}.")
    if applied and applied.number:
        say(f"Take the shared verdicts back with `squadmem undo {applied.number}`.")


def _print(waiting: list[Item]) -> None:
    for item in waiting:
        out((f"{item.key:18}", "yellow"), item.text, (f"  {item.squad or ''}", "cyan"))
        for memory in item.memories:
            out((f"{'':18}{memory.id}", "dim"))
    say(
        f"{plural(len(waiting), 'item')} to review. Press r in squadmem-tui." if waiting else "Nothing waits."
    )
