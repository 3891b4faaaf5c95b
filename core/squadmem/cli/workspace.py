"""init, new and tree."""

import datetime as dt
import os

from squadmem import overview
from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import Arguments, Parser, Run, reports, workspace_of, write, writes
from squadmem.markdown.dates import ago
from squadmem.sessions import scaffold
from squadmem.text import clip, plural
from squadmem.workspace.reader import Reader
from squadmem.workspace.root import Workspace
from squadmem.workspace.tree import squads


def init_command(parser: Parser) -> Run:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="default: the current folder")
    parser.add_argument("--demo", action="store_true", help="fill it with a small company's memory")
    writes(parser)

    def run(arguments: Arguments) -> None:
        from squadmem.demo import make_demo, plan_demo
        from squadmem.sync.driver import init_workspace

        workspace = Workspace(os.path.expanduser(arguments.folder or arguments.root or "."))
        if arguments.dry_run:
            write(
                arguments,
                workspace,
                lambda: (
                    plan_demo(workspace, dt.date.today()) if arguments.demo else scaffold.plan_init(workspace)
                ),
            )
            return
        if arguments.demo:
            make_demo(workspace, dt.date.today())
        say(f"The workspace is ready in {workspace.root}.", *init_workspace(workspace))
        say(
            "Open it with `squadmem-tui`."
            if squads(workspace)
            else "Make a Squad there with `squadmem new TIME/SQUAD`, or open `squadmem-tui`."
        )

    return run


def new_command(parser: Parser) -> Run:
    parser.add_argument("name", metavar="SQUAD", help="TIME, or TIME/SQUAD at any depth")
    parser.add_argument("--purpose", default="", help="the first lines of its manual")
    writes(parser, text=True)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        write(arguments, workspace, lambda: scaffold.plan_squad(workspace, arguments.name, arguments.purpose))

    return run


def tree_command(parser: Parser) -> Run:
    reports(parser)

    def run(arguments: Arguments) -> None:
        workspace, today = workspace_of(arguments), dt.date.today()
        reader = Reader(workspace)
        glances = overview.glances(reader, squads(workspace), today)
        say(
            *reader.problems(),
            *([] if glances else ["There is no Squad yet. Make one with `squadmem new TIME/SQUAD`."]),
        )
        if arguments.json:
            out_json([glance.fields() for glance in glances])
            return
        width = max((len(glance.squad.name) for glance in glances), default=0)
        for squad, state, _, left_open in glances:
            marks = [plural(len(state.problems), "problem")] * bool(state.problems) + [
                "left open"
            ] * left_open
            when = ago(state.last_session, today) if state.last_session else ""
            out(
                (
                    squad.name.ljust(width if when or state.status or marks else 0),
                    "bold" if squad.is_time else "",
                ),
                (f"  {when:12}  " if when or state.status else "", "dim"),
                (f"[{', '.join(marks)}] " if marks else "", "yellow"),
                clip(state.status, 60),
            )

    return run
