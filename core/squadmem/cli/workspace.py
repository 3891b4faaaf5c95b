"""init, new, import and tree."""

import datetime as dt
import os

from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    caller,
    carry_out,
    reports,
    squad_argument,
    store_of,
    writes,
)
from squadmem.store import Store
from squadmem.store.browse import Glance
from squadmem.text import ago, clip, plural


def init_command(parser: Parser) -> Run:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="default: the current folder")
    parser.add_argument("--demo", action="store_true", help="fill it with a small company's memory")
    writes(parser)

    def run(arguments: Arguments) -> None:
        from squadmem.operations.make_demo import MakeDemo
        from squadmem.operations.make_workspace import MakeWorkspace
        from squadmem.store.demo import give_a_past

        folders = {
            os.path.realpath(os.path.expanduser(name)) for name in (arguments.folder, arguments.root) if name
        }
        if len(folders) > 1:
            parser.error("give the folder once, as DIR or with --root")
        store = Store.at(folders.pop() if folders else ".", caller(arguments))
        if arguments.dry_run:
            carry_out(MakeDemo(untidy=True) if arguments.demo else MakeWorkspace(), arguments, store)
            return
        if arguments.demo:
            store.apply(MakeDemo(untidy=True))
        say(f"The workspace is ready in {store.root}.", *store.make_workspace())
        if arguments.demo:
            give_a_past(store)
        if store.browse.tree().squads:
            say("Open it with `squadmem-tui`.")
        else:
            say("Make a Squad there with `squadmem new TIME/SQUAD`, or open `squadmem-tui`.")

    return run


def new_command(parser: Parser) -> Run:
    from squadmem.operations.new_squad import NewSquad

    parser.add_argument("name", metavar="SQUAD", help="TIME, or TIME/SQUAD at any depth")
    parser.add_argument("--purpose", default="", help="the first lines of its manual")
    writes(parser, text=True)
    return lambda arguments: carry_out(NewSquad(arguments.name, arguments.purpose), arguments)


def import_command(parser: Parser) -> Run:
    parser.add_argument("path", metavar="PATH", help="a repository, or a folder or file of Markdown")
    purpose = "where decisions, gotchas and STATE go (default: this folder's Squad, else imported/NAME)"
    squad_argument(parser, "--squad", purpose, default="")
    writes(parser, text=True)

    def run(arguments: Arguments) -> None:
        from squadmem.operations.import_memory import ImportMemory

        carry_out(ImportMemory(arguments.path, arguments.squad), arguments)

    return run


def tree_command(parser: Parser) -> Run:
    reports(parser)

    def run(arguments: Arguments) -> None:
        store = store_of(arguments)
        glances, problems = store.browse.glances()
        say(*problems)
        if not glances:
            say("There is no Squad yet. Make one with `squadmem new TIME/SQUAD`.")
        if arguments.json:
            out_json([glance.fields() for glance in glances])
            return
        width = max((len(glance.squad.name) for glance in glances), default=0)
        for glance in glances:
            _print_glance(glance, width, store.today)

    return run


def _print_glance(glance: Glance, width: int, today: dt.date) -> None:
    squad, state, marks = glance.squad, glance.state, []
    if state.retirement:
        marks.append("retired")
    if state.problems:
        marks.append(plural(len(state.problems), "problem"))
    if glance.left_open:
        marks.append("left open")
    when = ago(state.last_session, today) if state.last_session else ""
    style = "bold" if squad.is_time else ""
    if not (when or state.status or marks):
        out((squad.name, style))
        return
    flags = f"[{', '.join(marks)}] " if marks else ""
    out(
        (squad.name.ljust(width), style), (f"  {when:12}  ", "dim"), (flags, "yellow"), clip(state.status, 60)
    )
