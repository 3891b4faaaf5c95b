"""plan new, list, resume, checkpoint, export and import."""

import argparse
from collections.abc import Callable

from squadmem.cli.console import out, out_json, out_markdown, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    caller,
    carry_out,
    json_input,
    positive,
    read_input,
    reports,
    squad_argument,
    store_of,
    writes,
)
from squadmem.errors import NoWorkspaceError
from squadmem.store import Store
from squadmem.text import one_line

_TEXT_FIELDS = ("phase", "task", "task_status", "next_action", "blockers", "watch_items")


def plan_command(parser: Parser) -> Run:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    defined: dict[str, Callable[[Parser], Run]] = {
        "new": _new,
        "list": _list,
        "resume": _resume,
        "checkpoint": _checkpoint,
        "export": _export,
        "import": _import,
    }
    for name, define in defined.items():
        action = actions.add_parser(name, help=define.__doc__, description=define.__doc__)
        action.add_argument("--root", metavar="DIR", default=argparse.SUPPRESS, help="the workspace")
        action.set_defaults(action=define(action))
    return lambda arguments: arguments.action(arguments)


def _any_project(arguments: Arguments) -> Store:
    """A plan needs no workspace: the project's own folder becomes one."""
    try:
        return store_of(arguments)
    except NoWorkspaceError:
        if arguments.root:
            raise
        from squadmem.store.git import project_folder

        return Store.at(project_folder(), caller(arguments))


def _name(parser: Parser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: the only active plan")


def _sharing(parser: Parser) -> None:
    parser.add_argument(
        "--shared", action="store_true", help="share it through git; by default git ignores it"
    )
    writes(parser, text=True)


def _new(parser: Parser) -> Run:
    """Make a suite with its phases."""
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "--phase", action="append", default=[], metavar="TOPIC", help="repeat for each phase, in order"
    )
    squad_argument(parser, "--squad", "the Squad whose brief gives its next action")
    _sharing(parser)

    def run(arguments: Arguments) -> None:
        from squadmem.operations.new_plan import NewPlan

        operation = NewPlan(arguments.name, tuple(arguments.phase), arguments.squad or "", arguments.shared)
        carry_out(operation, arguments, _any_project(arguments))

    return run


def _list(parser: Parser) -> Run:
    """List the suites, with their progress and next action."""
    reports(parser)

    def run(arguments: Arguments) -> None:
        suites = _any_project(arguments).plans.all()
        say(*(suite.problem for suite in suites if suite.problem))
        if not suites:
            say("There is no plan yet. Make one with `squadmem plan new`.")
        if arguments.json:
            out_json([suite.fields() for suite in suites])
            return
        for suite in suites:
            done = f"  {suite.done}/{len(suite.progress.phases)}  "
            out((suite.name, "bold"), (done, "cyan"), one_line(suite.progress.fields["next_action"]))

    return run


def _resume(parser: Parser) -> Run:
    """Print the cold start: all that a new session needs in order to continue."""
    _name(parser)
    parser.add_argument(
        "--budget", type=positive, metavar="CHARS", help="the most characters to print (default: 40000)"
    )
    reports(parser)

    def run(arguments: Arguments) -> None:
        plans = store_of(arguments).plans
        text = plans.cold_start(arguments.name, arguments.budget)
        if arguments.json:
            suite = plans.named(arguments.name)
            out_json(suite.fields() | {"faults": plans.faults(suite), "text": text})
        else:
            out_markdown(text)

    return run


def _checkpoint(parser: Parser) -> Run:
    """Update the resumption contract. What is not given stays as it is."""
    _name(parser)
    parser.add_argument(
        "--from", dest="source", metavar="FILE", help="the checkpoint as JSON; - reads standard input"
    )
    for key in _TEXT_FIELDS:
        parser.add_argument("--" + key.replace("_", "-"), metavar="TEXT")
    parser.add_argument(
        "--convention", dest="conventions", action="append", metavar="TEXT", help="repeat; replaces the list"
    )
    parser.add_argument(
        "--critical-file",
        dest="critical_files",
        action="append",
        metavar="PATH",
        help="repeat; replaces the list",
    )
    parser.add_argument(
        "--decision",
        dest="decisions",
        action="append",
        metavar="TEXT",
        help="repeat; each gets the next number",
    )
    parser.add_argument(
        "--complete", nargs="?", const=True, metavar="PHASE", help="finish that phase, or the current one"
    )
    parser.add_argument("--report", metavar="TEXT", help="what the finished phase delivered")
    writes(parser, text=True)

    def run(arguments: Arguments) -> None:
        from squadmem import codec
        from squadmem.operations.checkpoint import Checkpoint, Standpoint

        values = json_input(arguments.source, {key: getattr(arguments, key) for key in Standpoint._fields})
        carry_out(
            Checkpoint(arguments.name or "", codec.load(Standpoint, values, "the checkpoint")), arguments
        )

    return run


def _export(parser: Parser) -> Run:
    """Pack a suite as one zip."""
    _name(parser)
    parser.add_argument("file", nargs="?", metavar="FILE", help="default: NAME.zip")
    writes(parser)

    def run(arguments: Arguments) -> None:
        file = store_of(arguments).plans.export(arguments.name, arguments.file, arguments.dry_run)
        say(
            f"{'Would write' if arguments.dry_run else 'Wrote'} {file}. "
            f"On the other machine: squadmem plan import {file.name}"
        )

    return run


def _import(parser: Parser) -> Run:
    """Unpack a suite. It never overwrites one."""
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--name", help="default: its name in the zip")
    _sharing(parser)

    def run(arguments: Arguments) -> None:
        from squadmem.operations.import_plan import ImportPlan

        operation = ImportPlan(read_input(arguments.file), arguments.name or "", arguments.shared)
        carry_out(operation, arguments, _any_project(arguments))

    return run
