"""sync, nightly, schedule and merge-driver."""

import datetime as dt
import os
from pathlib import Path

from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import ACTOR, Arguments, Parser, Run, reports, workspace_of, writes
from squadmem.sync import driver, schedule
from squadmem.sync.nightly import nightly
from squadmem.sync.repo import require_repo
from squadmem.sync.round_trip import sync


def sync_command(parser: Parser) -> Run:
    parser.add_argument(
        "--setup",
        action="store_true",
        help="only make plain `git merge` and `git pull` merge by meaning in this clone",
    )
    writes(parser, text=True)
    reports(parser)

    def run(arguments: Arguments) -> None:
        workspace = workspace_of(arguments)
        if arguments.setup:
            if not arguments.dry_run:
                driver.set_up(require_repo(workspace))
            say(f"{'Dry run: ' * arguments.dry_run}git merges ledgers and STATE by meaning in this clone.")
            return
        report = sync(workspace, dt.date.today(), ACTOR, arguments.allow_secrets, arguments.dry_run)
        say(*report.notices, f"{'Dry run, nothing changed. It would have: ' * arguments.dry_run}{report}")
        if arguments.json:
            out_json(report._asdict())

    return run


def nightly_command(parser: Parser) -> Run:
    parser.add_argument("--decay", action="store_true", help="apply decay too, and commit what it moves")
    writes(parser)

    def run(arguments: Arguments) -> None:
        # On stdout, which the cron line discards: cron then mails failures only.
        said = nightly(
            workspace_of(arguments), dt.datetime.now().astimezone(), arguments.decay, arguments.dry_run
        )
        out(f"{'Dry run, nothing changed. It would have: ' * arguments.dry_run}{said}")

    return run


def schedule_command(parser: Parser) -> Run:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--install", action="store_true", help="put the lines in your crontab")
    action.add_argument("--remove", action="store_true", help="take them out again")
    writes(parser)

    def run(arguments: Arguments) -> None:
        workspace, now = workspace_of(arguments), dt.datetime.now().astimezone()
        if not (arguments.install or arguments.remove):
            out(
                (schedule.windows_commands if os.name == "nt" else schedule.cron_block)(
                    workspace, now
                ).rstrip()
            )
            return
        block = schedule.cron_block(workspace, now) if arguments.install else ""
        crontab = schedule.edit_crontab(workspace, block, arguments.dry_run)
        if arguments.dry_run:
            out(crontab.rstrip())
        else:
            say(
                "Installed: nightly at 03:00, and decay on Mondays at 02:00."
                if block
                else "This workspace is not in your crontab now."
            )

    return run


def merge_driver_command(parser: Parser) -> Run:
    for name in ("base", "ours", "theirs", "path"):
        parser.add_argument(name, metavar=name.upper())

    def run(arguments: Arguments) -> None:
        driver.drive(Path(arguments.base), Path(arguments.ours), Path(arguments.theirs), arguments.path)

    return run
