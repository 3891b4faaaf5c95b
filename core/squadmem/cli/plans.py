"""plan new, list, resume, checkpoint, export and import."""

import argparse
import datetime as dt
from collections.abc import Callable
from pathlib import Path

from squadmem.cli.console import out, out_json, out_markdown, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    json_input,
    positive,
    read_input,
    reports,
    squad_argument,
    workspace_of,
    write,
    writes,
)
from squadmem.errors import NoWorkspaceError, SquadmemError
from squadmem.plans import checkpoint, resume, suite, transfer
from squadmem.text import one_line
from squadmem.workspace import git, local
from squadmem.workspace.root import Workspace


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


def _any_project(arguments: Arguments) -> Workspace:
    """A plan needs no workspace: the project's own folder becomes one."""
    try:
        return workspace_of(arguments)
    except NoWorkspaceError:
        if arguments.root:
            raise
        return Workspace(git.top(Path.cwd()) or Path.cwd())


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
        workspace, today = _any_project(arguments), dt.date.today()
        write(
            arguments,
            workspace,
            lambda: suite.plan_new(
                workspace, arguments.name, arguments.phase, today, arguments.squad, arguments.shared
            ),
        )

    return run


def _list(parser: Parser) -> Run:
    """List the suites, with their progress and next action."""
    reports(parser)

    def run(arguments: Arguments) -> None:
        found = suite.suites(_any_project(arguments))
        say(
            *(one.problem for one in found if one.problem),
            *([] if found else ["There is no plan yet. Make one with `squadmem plan new`."]),
        )
        if arguments.json:
            out_json([one.fields() for one in found])
        for one in () if arguments.json else found:
            out(
                (one.name, "bold"),
                (f"  {one.done}/{len(one.progress.phases)}  ", "cyan"),
                one_line(one.progress.fields["next_action"]),
            )

    return run


def _resume(parser: Parser) -> Run:
    """Print the cold start: all that a new session needs in order to continue."""
    _name(parser)
    parser.add_argument(
        "--budget", type=positive, metavar="CHARS", help="the most characters to print (default: 40000)"
    )
    reports(parser)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        found = suite.find_suite(workspace, arguments.name)
        text = resume.resume(workspace, found, arguments.budget)
        if arguments.json:
            out_json(found.fields() | {"faults": resume.faults(workspace, found), "text": text})
        else:
            out_markdown(text)

    return run


def _checkpoint(parser: Parser) -> Run:
    """Update the resumption contract. What is not given stays as it is."""
    _name(parser)
    parser.add_argument(
        "--from", dest="source", metavar="FILE", help="the checkpoint as JSON; - reads standard input"
    )
    for key in checkpoint.TEXT_KEYS:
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
        workspace = workspace_of(arguments)
        values = json_input(arguments.source, {key: getattr(arguments, key) for key in checkpoint.KEYS})
        write(
            arguments,
            workspace,
            lambda: checkpoint.plan_checkpoint(workspace, arguments.name, values, dt.date.today()),
        )

    return run


def _export(parser: Parser) -> Run:
    """Pack a suite as one zip."""
    _name(parser)
    parser.add_argument("file", nargs="?", metavar="FILE", help="default: NAME.zip")
    writes(parser)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        found = suite.find_suite(workspace, arguments.name)
        file, data = Path(arguments.file or f"{found.name}.zip"), transfer.export(workspace, found)
        if file.exists():
            raise SquadmemError(f"{file} exists already. Remove it, or name another file.")
        if not arguments.dry_run:
            local.write_new(str(file), data)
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
        workspace, data = _any_project(arguments), read_input(arguments.file)
        write(
            arguments,
            workspace,
            lambda: transfer.plan_import(workspace, data, arguments.name, arguments.shared),
        )

    return run
