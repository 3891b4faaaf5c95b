"""log and show."""

import datetime as dt

from squadmem import usage
from squadmem.cli.console import out, out_json, out_markdown, say
from squadmem.cli.options import Arguments, Parser, Run, positive, reports, squad_argument, workspace_of
from squadmem.model import LEDGER_KINDS
from squadmem.workspace.reader import Reader, successors
from squadmem.workspace.tree import find_squad, squads


def log_command(parser: Parser) -> Run:
    squad_argument(parser, "squad", "that Squad alone (default: all)", nargs="?")
    parser.add_argument("--kind", choices=LEDGER_KINDS, action="append")
    parser.add_argument("--limit", type=positive, metavar="N")
    reports(parser)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        reader = Reader(workspace)
        owners = [find_squad(workspace, arguments.squad)] if arguments.squad else squads(workspace)
        entries = reader.entries(owners, *dict.fromkeys(arguments.kind or LEDGER_KINDS))
        replaced = successors(entries)
        say(*reader.problems())
        if arguments.json:
            out_json([entry.fields() | {"body": entry.body} for entry in entries[: arguments.limit]])
            return
        for entry in entries[: arguments.limit]:
            mark = " (superseded)" if entry.id in replaced else ""
            out(
                (f"{entry.date or 'undated'!s:10}  {entry.kind:8}  ", "cyan"),
                (entry.title, "bold"),
                (mark, "yellow"),
                (f"\n{'':22}{entry.id}", "dim"),
            )

    return run


def show_command(parser: Parser) -> Run:
    parser.add_argument("id", metavar="ID", help="as log and lookup print it")
    parser.add_argument("--original", action="store_true", help="a shortened note's full text")
    parser.add_argument("--no-count", action="store_true", help="do not count this as an access")
    reports(parser)

    def run(arguments: Arguments) -> None:
        reader = Reader(workspace_of(arguments))
        memory = reader.memory(arguments.id)
        usage.count(reader.workspace, [] if arguments.no_count else [memory], dt.date.today())
        if original := reader.original(memory):
            memory = original if arguments.original else memory
            say(*([] if arguments.original else ["This note is shortened. --original prints its full text."]))
        if arguments.json:
            out_json(memory.fields() | {"body": memory.body})
        else:
            out_markdown(memory.markdown())

    return run
