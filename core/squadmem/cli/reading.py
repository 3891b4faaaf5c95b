"""log and show."""

from squadmem.cli.console import out, out_json, out_markdown, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    positive,
    refuse_beside,
    reports,
    squad_argument,
    store_of,
)
from squadmem.model import LEDGER_KINDS


def log_command(parser: Parser) -> Run:
    squad_argument(parser, "squad", "that Squad alone (default: all)", nargs="?")
    parser.add_argument("--kind", choices=LEDGER_KINDS, action="append")
    parser.add_argument("--deep", action="store_true", help="take in the Squads below it")
    parser.add_argument("--since", metavar="WHEN", help="a date, or days or weeks ago, such as 7d or 2w")
    parser.add_argument("--limit", type=positive, metavar="N")
    parser.add_argument("--markdown", action="store_true", help="print a report, by day")
    reports(parser)

    def run(arguments: Arguments) -> None:
        refuse_beside(parser, arguments, "--markdown", "--json")
        store, kinds = store_of(arguments), list(dict.fromkeys(arguments.kind or LEDGER_KINDS))
        since = store.since(arguments.since) if arguments.since else None
        log = store.ledgers.log(arguments.squad, kinds, arguments.deep, since)
        log = log._replace(entries=log.entries[: arguments.limit])
        say(*log.doubts)
        if arguments.json:
            out_json([entry.fields() for entry in log.entries])
            return
        if arguments.markdown:
            out_markdown(log.markdown())
            return
        for entry, superseded_by, *_ in log.entries:
            out(
                (f"{entry.date or 'undated'!s:10}  {entry.kind:8}  ", "cyan"),
                (entry.title, "bold"),
                (f" ({why})" if (why := "superseded" if superseded_by else entry.retired) else "", "yellow"),
                (f"\n{'':22}{entry.id}" + (f"  by {entry.by}" if entry.by else ""), "dim"),
            )

    return run


def show_command(parser: Parser) -> Run:
    parser.add_argument("id", metavar="ID", help="as log and lookup print it")
    parser.add_argument("--original", action="store_true", help="a shortened note's full text")
    parser.add_argument("--no-count", action="store_true", help="do not count this as an access")
    reports(parser)

    def run(arguments: Arguments) -> None:
        shown = store_of(arguments).show(arguments.id, count=not arguments.no_count)
        memory, notices = shown.read(arguments.original, "--original prints its full text.")
        say(*notices)
        if arguments.json:
            out_json(shown._replace(memory=memory).fields())
        else:
            out_markdown(memory.markdown())

    return run
