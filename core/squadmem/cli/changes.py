"""aggregate, undo, redo and history."""

from squadmem.cli.console import out, out_diff, out_json, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    carry_out,
    positive,
    reports,
    session_option,
    store_of,
    writes,
)
from squadmem.operations.aggregate import Aggregate
from squadmem.operations.undo import Undo
from squadmem.store.changes import Record
from squadmem.text import plural


def aggregate_command(parser: Parser) -> Run:
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if any L1 is out of date"
    )
    writes(parser)

    def run(arguments: Arguments) -> int:
        if not arguments.check:
            carry_out(Aggregate(), arguments)
            return 0
        stale = store_of(arguments).preview(Aggregate()).edits
        for edit in stale:
            say(f"{edit.path} is out of date. Run `squadmem aggregate`.")
        if not stale:
            say("Every L1 is up to date.")
        return 1 if stale else 0

    return run


def _number(parser: Parser, purpose: str) -> None:
    parser.add_argument("number", nargs="?", type=positive, metavar="N", help=purpose)


def undo_command(parser: Parser) -> Run:
    _number(parser, "from `history` (default: your own last change; repeat it to go further back)")
    writes(parser)
    session_option(parser)
    return lambda arguments: carry_out(Undo(arguments.number), arguments)


def redo_command(parser: Parser) -> Run:
    writes(parser)
    session_option(parser)
    return lambda arguments: carry_out(Undo(store_of(arguments).changes.to_redo()), arguments)


def history_command(parser: Parser) -> Run:
    _number(parser, "print that change's diff, with the text it replaced")
    reports(parser)

    def run(arguments: Arguments) -> None:
        changes = store_of(arguments).changes
        if arguments.number and arguments.json:
            change = changes.numbered(arguments.number)
            out_json({"number": arguments.number, "title": change.title, "diff": change.diff()})
        elif arguments.number:
            out_diff(changes.numbered(arguments.number).diff())
        elif arguments.json:
            out_json([record._asdict() | {"when": record.when.isoformat()} for record in changes.records()])
        else:
            _print_records(changes.records())

    return run


def _print_records(records: list[Record]) -> None:
    if not records:
        say("squadmem has changed nothing here yet.")
    for record in records:
        facts = f"{plural(len(record.paths), 'file')}, by {record.actor}"
        if record.kept:
            facts += ", kept for good"
        when = f"{record.when:%Y-%m-%d %H:%M}  "
        out((f"{record.number:4}  ", "cyan"), (when, "dim"), record.title, (f"  ({facts})", "dim"))
