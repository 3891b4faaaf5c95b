"""agents, hook, mcp and completion."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import (
    Arguments,
    Parser,
    Run,
    carry_out,
    read_input,
    reports,
    show_dry_run,
    store_if_any,
    store_of,
    writes,
)
from squadmem.clients import CLIENTS
from squadmem.errors import SquadmemError
from squadmem.linking.whereabouts import NO_SIGNS, SURE_SIGNS

if TYPE_CHECKING:
    from squadmem.store.wiring import Report

_ONLY_KNOWN = "answer only in your own workspaces and the repositories linked to them"


def agents_command(parser: Parser) -> Run:
    parser.add_argument("action", choices=("install", "uninstall", "status"))
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=", ".join(CLIENTS))
    parser.add_argument("--user", action="store_true", help="for every folder, in your own settings")
    reports(parser)
    writes(parser)

    def run(arguments: Arguments) -> int:
        if arguments.action != "status":
            if arguments.json:
                parser.error("--json applies only to status")
            (_wire_the_user if arguments.user else _wire_the_workspace)(arguments)
            return 0
        if arguments.agents or arguments.user or arguments.dry_run:
            parser.error("status reports on all wiring, and takes only --json")
        return _status(arguments)

    return run


def _wire_the_workspace(arguments: Arguments) -> None:
    from squadmem.operations.wire_agents import WireAgents

    carry_out(
        WireAgents(tuple(arguments.agents), arguments.action == "install"), arguments, store_of(arguments)
    )


def _wire_the_user(arguments: Arguments) -> None:
    from squadmem.store import wiring
    from squadmem.store.links import known_workspaces

    install, store = arguments.action == "install", store_if_any(arguments)
    applied = wiring.for_the_user(arguments.agents, install, arguments.dry_run)
    if arguments.dry_run:
        show_dry_run(applied.change)
        return
    say(applied.summary(most=30))
    if install:
        if store:
            store.links.adopt()
        known = ", ".join(known_workspaces())
        say(
            f"They answer in {known} and the repositories linked there."
            if known
            else "Next, link a repository."
        )


def _status(arguments: Arguments) -> int:
    from squadmem.store import wiring

    report = wiring.report(Path.cwd(), store_if_any(arguments))
    if arguments.json:
        out_json(report._asdict() | {"wired": [one._asdict() for one in report.wired]})
    else:
        _print_status(report)
    return int(report.is_broken)


def _print_status(report: "Report") -> None:
    if report.workspace:
        out(
            (report.folder, "bold"),
            f" gets the brief of {report.squad or 'Stamper'}, from {report.workspace}.",
        )
    else:
        out((report.folder, "bold"), " gets no brief. In a code repository, run `squadmem link TIME/SQUAD`.")
    for fault in report.broken:
        out((f"  broken: {fault}", "red"))
    if not report.wired:
        out("No agent is wired. Run `squadmem agents install --user`.")
    for one in report.wired:
        where = "every linked folder" if one.scope == "user" else str(report.workspace)
        out((CLIENTS[one.agent].name, "bold"), f", for {where}: {', '.join(one.has)}")
        runs = [f"{hook} last ran {when}" for hook, when in report.last_runs[one.agent].items()]
        for line in (runs or ["no hook has run yet"]) if "hooks" in one.has else ():
            out((f"  {line}", "dim"))
        if one.waiting:
            out((f"  It {one.waiting}.", "yellow"))
        for fault in one.broken:
            out((f"  broken: {fault}", "red"))


def hook_command(parser: Parser) -> Run:
    # Checked when it runs, since argparse would print more than one line.
    purpose = "session-start, session-end, prompt, tool, stop or context, with the agent's JSON on stdin"
    parser.add_argument("event", nargs="?", metavar="EVENT", help=purpose)
    parser.add_argument("--client", choices=CLIENTS, default="", help="answer as this one reads it")
    parser.add_argument("--user", action="store_true", help=_ONLY_KNOWN)

    def run(arguments: Arguments) -> int:
        from squadmem.agents.hook_input import EVENTS, Wiring, run_hook

        if arguments.event not in EVENTS:
            raise SquadmemError(f"The hook's event is one of {', '.join(EVENTS)}.")
        wiring = Wiring(arguments.client, arguments.user, arguments.root)
        return run_hook(arguments.event, lambda: b"" if sys.stdin.isatty() else read_input("-"), wiring)

    return run


def mcp_command(parser: Parser) -> Run:
    parser.add_argument("--user", action="store_true", help=_ONLY_KNOWN)
    parser.add_argument("--folder", metavar="DIR", help="where the agent works (default: the current folder)")

    def run(arguments: Arguments) -> None:
        from squadmem.agents.server import serve

        root = arguments.root and os.path.abspath(os.path.expanduser(arguments.root))
        if arguments.folder and os.path.isdir(arguments.folder):  # With no project open, Cursor gives none.
            os.chdir(arguments.folder)
        serve(root, NO_SIGNS if arguments.user else SURE_SIGNS)

    return run


def completion_command(parser: Parser) -> Run:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))

    def run(arguments: Arguments) -> None:
        from argcomplete.shell_integration import shellcode

        print(shellcode(["squadmem"], shell=arguments.shell))

    return run
