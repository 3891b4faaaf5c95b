"""Finding the command, and turning failures into exit codes. Only the command that runs is imported."""

import argparse
import gc
import importlib
import os
import re
import sys
from collections.abc import Sequence
from typing import Any

from squadmem import __version__
from squadmem.cli.console import say
from squadmem.encoding import use_utf8
from squadmem.errors import SecretError, SquadmemError, UsageError, explain

# Each command's module, what it does, and an example. The module has a function of the command's name,
# which adds its arguments to a parser and returns what runs it.
COMMANDS = {
    "init": ("workspace", "make a workspace", "init ~/memory --demo"),
    "new": ("workspace", "make a Time or a Squad", "new produto/loja/frontend"),
    "import": (
        "workspace",
        "bring in ADRs, a memory bank or notes",
        "import ~/code/shop --squad web --dry-run",
    ),
    "link": ("links", "link this code repository to a Squad", "link shop/web --root ~/memory"),
    "unlink": ("links", "take this folder's link away", "unlink --dry-run"),
    "tree": ("workspace", "list the Times and Squads", "tree --json"),
    "open": ("sessions", "print a Squad's brief", "open frontend --budget 8000"),
    "close": (
        "sessions",
        "close a session",
        'close frontend --journal "Shipped reset" --decision "One queue" "Cheaper to run"',
    ),
    "add": (
        "sessions",
        "record one thing now",
        'add gotcha "Cron runs in UTC" "Jobs fire 3 hours early" --squad workers',
    ),
    "log": ("reading", "list ledger entries, newest first", "log produto --deep --since 7d"),
    "show": ("reading", "print one memory", "show knowledge/facts/upload-limit.md"),
    "lookup": ("search", "search all memory", "lookup why did we drop the cart cookie kind:decision"),
    "meaning": ("meaning", "search by meaning too, with a model on this machine", "meaning on"),
    "aggregate": ("changes", "recompute every Time's L1", "aggregate --check"),
    "undo": ("changes", "take back your last change, or any by its number", "undo 12 --dry-run"),
    "redo": ("changes", "bring back what you last undid", "redo"),
    "history": ("changes", "list the changes, or print one", "history 12"),
    "decay": ("ageing", "preview decay, or apply it", "decay --preset conservador --apply"),
    "review": ("review", "list what waits for a person", "review --kind alike"),
    "edit": ("corrections", "correct a title or a text", 'edit upload-limit --title "Uploads stop at 20 MB"'),
    "move": ("corrections", "refile an entry, or rename or move a Squad", "move shop/web shop/storefront"),
    "retire": ("corrections", "take a memory or a Squad out of force", 'retire upload-limit --why "Lifted"'),
    "restore": ("corrections", "put it back in force, or a note back in full", "restore upload-limit"),
    "promote": (
        "corrections",
        "make repeated gotchas a rule",
        'promote ID ID ID --rule "Store times in UTC"',
    ),
    "pin": ("corrections", "exempt a note or an entry from ageing", "pin upload-limit"),
    "health": ("reports", "report on the memory", "health --json"),
    "check": ("reports", "list unreadable or doubtful files", "check"),
    "plan": (
        "plans",
        "make, resume and carry resumable plans",
        'plan checkpoint checkout --next-action "Add the retry test"',
    ),
    "sync": ("sync", "commit memory, merge the remote and push", "sync --dry-run"),
    "nightly": ("sync", "the unattended run", "nightly --decay"),
    "schedule": ("sync", "print or install the cron lines", "schedule --install"),
    "merge-driver": ("sync", "what git calls to merge by meaning", "merge-driver BASE OURS THEIRS PATH"),
    "agents": ("agents", "wire coding agents, or check their wiring", "agents install --user"),
    "hook": ("agents", "what an agent calls during its session", "hook session-start"),
    "mcp": ("agents", "serve memory over MCP, on stdio", "mcp"),
    "completion": ("agents", "print a shell's completion script", "completion zsh"),
}
ALIASES = {"abrir-squad": "open", "fechar-squad": "close"}
_ROOT_HELP = "the workspace (default: SQUADMEM_ROOT, else the linked or the nearest one)"
_EXAMPLES = """examples:
  squadmem init --demo          try it on a small company's memory
  squadmem open frontend        what an agent needs in order to continue
  squadmem lookup rate limit    have I been here before?
  squadmem COMMAND --help       a command's options

squadmem-tui opens the same memory full-screen."""


class _Once(argparse.Action):
    """argparse would keep only the last of a repeated option, and drop the other text in silence."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        found: argparse.Namespace,
        values: object,
        option: str | None = None,
    ) -> None:
        if option and getattr(found, self.dest, self.default) is not self.default and self.dest != "root":
            parser.error(f"{option} was given twice; give it once")
        setattr(found, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, formatter_class=argparse.RawDescriptionHelpFormatter)
        self.register("action", None, _Once)


def build_parser(names: Sequence[str]) -> argparse.ArgumentParser:
    """A parser for these commands, or one that only lists them all."""
    parser = _Parser(
        prog="squadmem",
        description="Markdown memory for coding agents.",
        epilog=_EXAMPLES,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"squadmem {__version__}")
    parser.add_argument("--root", metavar="DIR", help=_ROOT_HELP)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True, prog="squadmem")
    for name in names or COMMANDS:
        module, purpose, example = COMMANDS[name]
        command = commands.add_parser(
            name,
            aliases=[alias for alias, target in ALIASES.items() if target == name],
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog=f"example:\n  squadmem {example}",
        )
        command.add_argument("--root", metavar="DIR", default=argparse.SUPPRESS, help=_ROOT_HELP)
        if names:
            define = getattr(
                importlib.import_module(f"squadmem.cli.{module}"), name.replace("-", "_") + "_command"
            )
            command.set_defaults(run=define(command))
    return parser


def _command_in(words: list[str]) -> str:
    """The first word that is neither an option nor the value of --root."""
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and before != "--root":
            return ALIASES.get(word, word)
    return ""


def _run(name: str, words: list[str]) -> int:
    if name == "lookup":
        # `-word` excludes a word, and the space keeps argparse from taking it for an option.
        words = [f" {word}" if re.match(r"-(?!h$)[^-]", word) else word for word in words]
    if name == "agents":  # argparse takes no positional after an option that follows another positional.
        flags = ("--user", "--dry-run")
        words = sorted(words, key=flags.__contains__)
    arguments = build_parser([name] if name in COMMANDS else []).parse_args(words)
    code: int = arguments.run(arguments) or 0
    sys.stdout.flush()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    use_utf8()
    gc.set_threshold(100_000)  # Commands make many objects and almost no cycles.
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        argcomplete.autocomplete(build_parser(list(COMMANDS)), always_complete_options=False)
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    name = _command_in(words)
    try:
        return _run(name, words)
    except SystemExit as leaving:
        code = int(leaving.code or 0)
        return min(code, 1) if name == "hook" else code  # An agent gives 2 a meaning of its own.
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except (SquadmemError, OSError) as error:
        override = " If it is safe to share, pass --allow-secrets." if isinstance(error, SecretError) else ""
        say(f"squadmem: {explain(error)}{override}")
        return 2 if isinstance(error, UsageError) else 1
