"""agents, hook, mcp and completion."""

import importlib.util
import sys

from squadmem.cli.console import out, say
from squadmem.cli.options import Arguments, Parser, Run, carry_out, read_input, writes
from squadmem.errors import NO_MCP, SquadmemError, explain
from squadmem.text import one_line


def agents_command(parser: Parser) -> Run:
    from squadmem.operations.wire_agents import AGENTS, WireAgents

    parser.add_argument("action", choices=("install", "uninstall"))
    parser.add_argument(
        "agents",
        nargs="*",
        metavar="AGENT",
        help="claude, codex or cursor (default: install for claude, uninstall for all)",
    )
    writes(parser)

    def run(arguments: Arguments) -> None:
        if set(arguments.agents) - set(AGENTS):
            parser.error(f"an agent is one of {', '.join(AGENTS)}")
        if arguments.action == "install":
            carry_out(WireAgents(tuple(arguments.agents or ["claude"])), arguments)
        else:
            carry_out(WireAgents(tuple(arguments.agents or AGENTS), install=False), arguments)

    return run


def hook_command(parser: Parser) -> Run:
    # Checked when it runs, since argparse would print more than one line.
    parser.add_argument(
        "event",
        nargs="?",
        metavar="EVENT",
        help="session-start or session-end, with the agent's JSON on standard input",
    )

    def run(arguments: Arguments) -> int:
        from squadmem.agents.hooks import run_hook

        try:
            text = run_hook(arguments.event, b"" if sys.stdin.isatty() else read_input("-"), arguments.root)
        except Exception as error:  # Whatever went wrong, the agent's session goes on.
            say(f"squadmem: {one_line(explain(error))}")
            return 1
        if text:
            out(text.rstrip())
        return 0

    return run


def mcp_command(parser: Parser) -> Run:
    def run(arguments: Arguments) -> None:
        if not importlib.util.find_spec("mcp"):
            raise SquadmemError(NO_MCP)
        from squadmem.agents.server import serve

        serve(arguments.root)

    return run


def completion_command(parser: Parser) -> Run:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"))

    def run(arguments: Arguments) -> None:
        from argcomplete.shell_integration import shellcode

        print(shellcode(["squadmem"], shell=arguments.shell))

    return run
