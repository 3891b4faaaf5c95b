"""health and check."""

import datetime as dt

from squadmem.cli.console import out, out_json, progress_bar, say
from squadmem.cli.options import Arguments, Parser, Run, reports, workspace_of
from squadmem.health import Finding, check, health
from squadmem.search.index import Index

_MOST_LISTED = 10


def _list(items: list[Finding]) -> None:
    for item in items[:_MOST_LISTED]:
        out(f"  {item.id}  ", (item.detail, "dim"))
    if len(items) > _MOST_LISTED:
        out(f"  … and {len(items) - _MOST_LISTED:,} more; --json lists them all.")


def health_command(parser: Parser) -> Run:
    reports(parser)

    def run(arguments: Arguments) -> None:
        index = Index(workspace_of(arguments))
        index.refresh(progress_bar)
        report = health(index, dt.date.today())
        if arguments.json:
            out_json(report.fields())
            return
        for label, value in report.figures():
            out((f"{label:17}", "bold"), value)
        if report.most_used:
            out(("\nMost used", "bold"))
            _list(report.most_used)
        for alert in report.alerts:
            out((f"\n! {alert.title} ({len(alert.items):,}). ", "yellow"), alert.remedy)
            _list(alert.items)
        if not report.alerts:
            out(("\nNo alerts.", "green"))

    return run


def check_command(parser: Parser) -> Run:
    reports(parser)

    def run(arguments: Arguments) -> int:
        problems = check(Index(workspace_of(arguments)))
        if arguments.json:
            out_json([problem._asdict() for problem in problems])
        elif not problems:
            say("Every file reads cleanly.")
        for problem in () if arguments.json else problems:
            out(
                (f"{problem.path}:{problem.line}: ", "bold"), (f"{problem.cause}. ", "yellow"), problem.remedy
            )
        return int(bool(problems))

    return run
