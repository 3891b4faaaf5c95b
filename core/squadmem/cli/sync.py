"""sync, nightly, schedule and merge-driver."""

from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import Arguments, Parser, Run, refuse_beside, reports, store_of, writes
from squadmem.model import Who
from squadmem.store.git import merge_files


def _outcome(said: object, dry_run: bool) -> str:
    return f"Dry run, nothing changed. It would have: {said}" if dry_run else str(said)


def sync_command(parser: Parser) -> Run:
    parser.add_argument(
        "--setup",
        action="store_true",
        help="only make plain `git merge` and `git pull` merge by meaning in this clone",
    )
    writes(parser, text=True)
    reports(parser)

    def run(arguments: Arguments) -> None:
        refuse_beside(parser, arguments, "--setup", "--json", "--allow-secrets")
        git = store_of(arguments).git
        if arguments.setup:
            git.set_up_driver(arguments.dry_run)
            verb = "Dry run: git would merge" if arguments.dry_run else "git merges"
            say(f"{verb} ledgers and STATE by meaning in this clone.")
            return
        report = git.sync(arguments.allow_secrets, arguments.dry_run)
        say(*report.notices, _outcome(report, arguments.dry_run))
        if arguments.json:
            out_json(report._asdict())

    return run


def nightly_command(parser: Parser) -> Run:
    parser.add_argument("--decay", action="store_true", help="apply decay too, and commit what it moves")
    writes(parser)

    def run(arguments: Arguments) -> None:
        said = store_of(arguments, Who("nightly")).git.nightly(arguments.decay, arguments.dry_run)
        out(_outcome(said, arguments.dry_run))  # The cron line discards stdout, so cron mails failures only.

    return run


def schedule_command(parser: Parser) -> Run:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--install", action="store_true", help="put the lines in your crontab")
    action.add_argument("--remove", action="store_true", help="take them out again")
    writes(parser)

    def run(arguments: Arguments) -> None:
        git = store_of(arguments).git
        if not (arguments.install or arguments.remove):
            out(git.schedule().rstrip())
            return
        crontab = git.edit_crontab(arguments.install, arguments.dry_run)
        if arguments.dry_run:
            out(crontab.rstrip())
        elif arguments.install:
            say("Installed: nightly at 03:00, and decay on Mondays at 02:00.")
        else:
            say("This workspace is not in your crontab now.")

    return run


def merge_driver_command(parser: Parser) -> Run:
    for name in ("base", "ours", "theirs", "path"):
        parser.add_argument(name, metavar=name.upper())
    return lambda arguments: merge_files(arguments.base, arguments.ours, arguments.theirs, arguments.path)
