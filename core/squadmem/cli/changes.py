"""aggregate, undo and history."""

from squadmem.changes import history
from squadmem.cli.console import out, out_diff, out_json, say
from squadmem.cli.options import Arguments, Parser, Run, positive, reports, workspace_of, write, writes
from squadmem.l1 import plan_aggregate
from squadmem.sessions.undo import plan_undo
from squadmem.text import plural


def aggregate_command(parser: Parser) -> Run:
    parser.add_argument(
        "--check", action="store_true", help="write nothing, and exit 1 if any L1 is out of date"
    )
    writes(parser)

    def run(arguments: Arguments) -> int:
        workspace = workspace_of(arguments)
        if arguments.check:
            stale = [
                f"{edit.path} is out of date. Run `squadmem aggregate`."
                for edit in plan_aggregate(workspace).edits
            ]
            say(*stale or ["Every L1 is up to date."])
            return int(bool(stale))
        write(arguments, workspace, lambda: plan_aggregate(workspace))
        return 0

    return run


def undo_command(parser: Parser) -> Run:
    parser.add_argument(
        "number",
        nargs="?",
        type=positive,
        metavar="N",
        help="from `history` (default: the last change, even an undo)",
    )
    writes(parser)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        write(arguments, workspace, lambda: plan_undo(workspace, arguments.number))

    return run


def history_command(parser: Parser) -> Run:
    parser.add_argument(
        "number",
        nargs="?",
        type=positive,
        metavar="N",
        help="print that change's diff, with the text it replaced",
    )
    reports(parser)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        if arguments.number:
            number, change = history.change_set(workspace, arguments.number)
            if arguments.json:
                out_json({"number": number, "title": change.title, "diff": change.diff()})
            else:
                out_diff(change.diff())
        elif arguments.json:
            out_json(
                [
                    record._asdict() | {"when": record.when.isoformat()}
                    for record in history.records(workspace)
                ]
            )
        else:
            records = history.records(workspace)
            say(*([] if records else ["squadmem has changed nothing here yet."]))
            for record in records:
                facts = (
                    f"{plural(len(record.paths), 'file')}, by {record.actor}{', kept for good' * record.kept}"
                )
                out(
                    (f"{record.number:4}  ", "cyan"),
                    (f"{record.when:%Y-%m-%d %H:%M}  ", "dim"),
                    record.title,
                    (f"  ({facts})", "dim"),
                )

    return run
