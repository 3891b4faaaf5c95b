"""health and check."""

from squadmem.cli.console import out, out_json, say
from squadmem.cli.options import Arguments, Parser, Run, reports, store_of
from squadmem.store.health import Finding

_MOST_LISTED = 10


def _list(items: list[Finding]) -> None:
    for item in items[:_MOST_LISTED]:
        out(f"  {item.id}  ", (item.detail, "dim"))
    if len(items) > _MOST_LISTED:
        out(f"  … and {len(items) - _MOST_LISTED:,} more; --json lists them all.")


def health_command(parser: Parser) -> Run:
    reports(parser)

    def run(arguments: Arguments) -> None:
        report = store_of(arguments).health.report()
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
        problems, unwritten = store_of(arguments).health.check()
        if arguments.json:
            out_json([problem._asdict() for problem in problems])
        else:
            for path, line, cause, remedy in problems:
                out((f"{path}:{line}: ", "bold"), (f"{cause}. ", "yellow"), remedy)
        say(*unwritten)
        if not problems and not arguments.json:
            say("Every file reads cleanly.")
        return 1 if problems else 0

    return run
